package dev.windrow.rewrite.read;

import static dev.windrow.rewrite.read.StoredKeyIndex.FILTER;
import static dev.windrow.rewrite.read.StoredKeyIndex.FILTER_TYPE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.storage.Storage;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells from a footer's key range and bloom filter that a file holds none of some record keys. */
public final class KeyProbe {
  private static final String MIN = "hoodie_min_record_key";
  private static final String MAX = "hoodie_max_record_key";

  /**
   * A footer with Hudi's default filter. One request for it all is cheaper than two for its ends.
   */
  private static final int USUAL_FOOTER_BYTES = 512 << 10;

  private final List<String> keys;
  private final List<byte[]> encoded;
  private final boolean ordersAlike;

  /** The probe is thread-safe. */
  public KeyProbe(Collection<String> keys) {
    this.keys = keys.stream().sorted().toList();
    this.encoded = this.keys.stream().map(key -> key.getBytes(UTF_8)).toList();
    this.ordersAlike = keys.stream().allMatch(KeyProbe::ordersAlike);
  }

  /** Is false only if the file has none of the keys. It reads the key range before the filter. */
  public boolean mayMatch(Storage storage, String path) {
    Map<String, String> range =
        FooterReader.read(storage, path, Set.of(MIN, MAX)::contains, USUAL_FOOTER_BYTES).entries();
    List<byte[]> candidates = within(range.getOrDefault(MIN, ""), range.getOrDefault(MAX, ""));
    if (candidates.isEmpty()) {
      return false;
    }
    Map<String, String> entries =
        FooterReader.read(storage, path, Set.of(FILTER, FILTER_TYPE)::contains).entries();
    return StoredBloomFilter.parse(
            entries.getOrDefault(FILTER, "").getBytes(UTF_8),
            entries.getOrDefault(FILTER_TYPE, "SIMPLE"))
        .map(filter -> candidates.stream().anyMatch(filter::mayContain))
        .orElse(true);
  }

  private List<byte[]> within(String min, String max) {
    if (max.isEmpty() || min.compareTo(max) > 0 || !ordersAlike || !ordersAlike(min + max)) {
      return encoded;
    }
    int first = Collections.binarySearch(keys, min);
    int last = Collections.binarySearch(keys, max);
    return encoded.subList(first < 0 ? -first - 1 : first, last < 0 ? -last - 1 : last + 1);
  }

  /** Hudi's writers order keys by UTF-16 or by UTF-8, which disagree from the surrogates up. */
  static boolean ordersAlike(String key) {
    for (int i = 0; i < key.length(); i++) {
      if (key.charAt(i) >= Character.MIN_SURROGATE) {
        return false;
      }
    }
    return true;
  }
}

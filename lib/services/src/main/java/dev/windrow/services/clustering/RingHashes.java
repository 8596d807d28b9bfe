package dev.windrow.services.clustering;

import dev.windrow.table.Table;
import dev.windrow.table.bucket.BucketSettings;
import dev.windrow.table.bucket.KeyHash;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.metadata.FileGroupId;
import java.util.Optional;
import java.util.function.Function;

/**
 * The ways in which a table's writers may hash their keys. A split by the wrong one would put rows
 * where writers do not look for them.
 *
 * @param buckets how many the partition has before the split
 */
record RingHashes(Table table, int buckets) {
  /** Tries each hash until one puts all keys where they are stored, and gives what it came to. */
  <T> T firstThatFits(FileGroupId group, Function<KeyHash, Optional<T>> attempt) {
    boolean isOpen =
        table.properties().keyFields().size() > 1
            && table.settings().get(BucketSettings.HASH_FIELDS).isEmpty();
    if (buckets == 1 && isOpen) {
      throw refusal(
          "a key of several columns, and in %s a lone bucket that cannot show which are hashed"
              .formatted(group));
    }
    for (KeyHash hash : KeyHash.candidates(table)) {
      Optional<T> result = attempt.apply(hash);
      if (result.isPresent()) {
        return result.get();
      }
    }
    throw refusal("keys in %s that Windrow would hash to another bucket".formatted(group));
  }

  private RefusalException refusal(String found) {
    return RefusalException.cannot(
        "split the buckets of",
        table.location(),
        found,
        "Set %s as its writers do.".formatted(BucketSettings.HASH_FIELDS.key()));
  }
}

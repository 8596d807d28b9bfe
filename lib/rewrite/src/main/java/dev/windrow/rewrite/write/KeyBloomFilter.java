package dev.windrow.rewrite.write;

import dev.windrow.rewrite.column.HeapSpan;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hudi's bloom filter over record keys, bit for bit as Hudi would fill it. */
final class KeyBloomFilter {
  private static final int FORMAT_VERSION = -1;
  private static final byte MURMUR = 1;
  private static final int HEADER_BYTES = 13;
  private static final int LANES = 256;
  private static final int MAX_LANE_KEY_BYTES = 256;

  private final BloomOptions options;
  private final int bits;
  private final int hashes;
  private final long capacity;
  private final int rowBytes;
  private final @Nullable BatchKeyHasher[] lanesByLength =
      new BatchKeyHasher[MAX_LANE_KEY_BYTES + 1];
  private byte[] rows = new byte[0];
  private final Map<Integer, long[]> joined = new HashMap<>();
  private int rowCount;
  private long keys;

  KeyBloomFilter(BloomOptions options) {
    this.options = options;
    this.bits = options.bitsPerRow();
    this.hashes = options.hashes();
    this.rowBytes = (bits + 7) / 8;
    this.capacity = (long) options.maxRows() * options.entries();
    addRow();
  }

  void add(byte[] heap, long key) {
    int length = HeapSpan.length(key);
    BatchKeyHasher lanes =
        length > MAX_LANE_KEY_BYTES ? new BatchKeyHasher(length, 1) : lanesByLength[length];
    if (lanes == null) {
      lanes = new BatchKeyHasher(length, LANES);
      lanesByLength[length] = lanes;
    }
    if (lanes.add(heap, HeapSpan.offset(key), nextRow() * rowBytes * 8)) {
      lanes.drainTo(rows, bits, hashes);
    }
  }

  /** Sizes a filter that gets no key but through {@link #join}. */
  void growTo(long count) {
    keys = count;
    while (rowCount < options.rowsFor(count)) {
      addRow();
    }
  }

  /** Sets the bits that another filter's row has. Row numbers wrap around. */
  void join(int row, long[] other) {
    long[] words = joined.computeIfAbsent(row % rowCount, first -> new long[other.length]);
    for (int word = 0; word < words.length; word++) {
      words[word] |= other[word];
    }
  }

  /** The filter's rows fill one after the other. When all are full, keys go to them in turn. */
  private int nextRow() {
    long key = keys++;
    if (key >= capacity) {
      return (int) (Math.max(0, key - capacity - 1) % rowCount);
    }
    if (key == (long) rowCount * options.entries()) {
      addRow();
    }
    return rowCount - 1;
  }

  private void addRow() {
    rows = Arrays.copyOf(rows, ++rowCount * rowBytes);
  }

  long footerBytes() {
    return rows.length * 4L / 3;
  }

  void addTo(Map<String, String> footer) {
    for (BatchKeyHasher lanes : lanesByLength) {
      if (lanes != null) {
        lanes.drainTo(rows, bits, hashes);
      }
    }
    joined.forEach(
        (row, words) -> {
          ByteBuffer bytes =
              ByteBuffer.allocate(words.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
          bytes.asLongBuffer().put(words);
          bytes.get(rows, row * rowBytes, rowBytes);
        });
    boolean dynamic = options.type() == BloomOptions.FilterType.DYNAMIC_V0;
    int preamble = dynamic ? HEADER_BYTES + 3 * Integer.BYTES : 0;
    ByteBuffer out = ByteBuffer.allocate(preamble + rowCount * (HEADER_BYTES + rowBytes));
    if (dynamic) {
      long keysInLastRow = keys - (rowCount - 1L) * options.entries();
      header(out).putInt(options.entries()).putInt((int) keysInLastRow).putInt(rowCount);
      footer.put("hoodie_bloom_filter_type_code", options.type().name());
    }
    for (int row = 0; row < rowCount; row++) {
      header(out).put(rows, row * rowBytes, rowBytes);
    }
    footer.put("org.apache.hudi.bloomfilter", Base64.getEncoder().encodeToString(out.array()));
  }

  private ByteBuffer header(ByteBuffer out) {
    return out.putInt(FORMAT_VERSION).putInt(hashes).put(MURMUR).putInt(bits);
  }
}

package dev.windrow.rewrite.read;

import dev.windrow.rewrite.column.Bytes;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** Hudi's bloom filter as a footer stores it. */
final class StoredBloomFilter {
  private static final int FORMAT_VERSION = -1;
  private static final byte MURMUR = 1;
  private static final int MULTIPLIER = 0x5bd1e995;
  private static final int MAX_HASHES = 1024;

  private record Row(int hashes, int bits, int start) {}

  private final byte[] bytes;
  private final List<Row> rows;

  private StoredBloomFilter(byte[] bytes, List<Row> rows) {
    this.bytes = bytes;
    this.rows = rows;
  }

  /** Returns empty for a filter that is absent, damaged or of another kind: it rules out no key. */
  static Optional<StoredBloomFilter> parse(byte[] base64, String type) {
    try {
      ByteBuffer in = ByteBuffer.wrap(Base64.getDecoder().decode(base64));
      int count = 1;
      if (type.equals("DYNAMIC_V0")) {
        header(in);
        count = in.position(in.position() + 2 * Integer.BYTES).getInt();
      }
      List<Row> rows = new ArrayList<>();
      while (rows.size() < count) {
        Row row = header(in);
        rows.add(row);
        in.position(row.start + (row.bits + 7) / 8);
      }
      return rows.isEmpty() || in.hasRemaining()
          ? Optional.empty()
          : Optional.of(new StoredBloomFilter(in.array(), rows));
    } catch (IllegalArgumentException | BufferUnderflowException unusable) {
      return Optional.empty();
    }
  }

  private static Row header(ByteBuffer in) {
    int version = in.getInt();
    int hashes = in.getInt();
    byte function = in.get();
    int bits = in.getInt();
    if (version != FORMAT_VERSION || function != MURMUR || bits <= 0 || hashes > MAX_HASHES) {
      throw new IllegalArgumentException("not a Murmur filter");
    }
    return new Row(hashes, bits, in.position());
  }

  /** The bits of each row, if all have this size and number of hashes. */
  Optional<List<long[]>> rowsOfShape(int bits, int hashes) {
    return rows.stream().allMatch(row -> row.bits == bits && row.hashes == hashes)
        ? Optional.of(rows.stream().map(this::wordsOf).toList())
        : Optional.empty();
  }

  private long[] wordsOf(Row row) {
    int length = (row.bits + 7) / 8;
    int whole = length / Long.BYTES;
    long[] words = new long[whole + 1];
    ByteBuffer.wrap(bytes, row.start, length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(words, 0, whole);
    words[whole] =
        Long.reverseBytes(Bytes.prefix(bytes, row.start + whole * Long.BYTES, length % Long.BYTES));
    return words;
  }

  boolean mayContain(byte[] key) {
    for (Row row : rows) {
      if (mayContain(row, key)) {
        return true;
      }
    }
    return false;
  }

  private boolean mayContain(Row row, byte[] key) {
    int hash = 0;
    for (int round = 0; round < row.hashes; round++) {
      hash = murmur(key, hash);
      int bit = Math.abs(hash % row.bits);
      if ((bytes[row.start + (bit >>> 3)] >> (bit & 7) & 1) == 0) {
        return false;
      }
    }
    return true;
  }

  /** Hadoop's Murmur, which takes the last bytes signed and from the end. */
  private static int murmur(byte[] key, int seed) {
    int hash = seed ^ key.length;
    int tail = key.length % Integer.BYTES;
    for (int at = 0; at < key.length - tail; at += Integer.BYTES) {
      int word = Bytes.getInt(key, at) * MULTIPLIER;
      hash = hash * MULTIPLIER ^ (word ^ word >>> 24) * MULTIPLIER;
    }
    for (int back = 0; back < tail; back++) {
      hash ^= key[key.length - 1 - back] << (8 * back);
    }
    hash *= tail == 0 ? 1 : MULTIPLIER;
    hash = (hash ^ hash >>> 13) * MULTIPLIER;
    return hash ^ hash >>> 15;
  }
}

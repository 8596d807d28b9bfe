package dev.windrow.rewrite.write;

import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.ColumnShape;
import dev.windrow.rewrite.column.DictionaryIds;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.schema.LeafColumn;
import java.util.Arrays;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** The distinct values of a column chunk, numbered in the order of their first appearance. */
public final class ValueDictionary {
  private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;
  private static final int FIRST_CAPACITY = 64;
  private static final int RECENT_BITS = 8;

  private final PrimitiveTypeName type;
  private final ColumnShape shape;
  private final Bytes heap;
  private long[] values = new long[FIRST_CAPACITY];
  private int[] hashes = new int[FIRST_CAPACITY];

  /** An open-addressed table of ids plus one, at most a quarter full. */
  private int[] slots = new int[4 * FIRST_CAPACITY];

  /** For each hash of a span, the index in the batch at which that span was last seen. */
  private final int[] recent = new int[1 << RECENT_BITS];

  /** For each id of the input's dictionary that has been seen, the id here plus one. */
  private int[] remapped = new int[0];

  private Object remappedDictionary = new Object();
  private int size;
  private long plainBytes;

  ValueDictionary(LeafColumn leaf) {
    this(leaf, new Bytes());
  }

  /** A dictionary that adds its strings to a heap of the caller's. */
  public ValueDictionary(LeafColumn leaf, Bytes heap) {
    this.heap = heap;
    this.type = leaf.physical();
    this.shape = leaf.shape();
  }

  public int size() {
    return size;
  }

  public long plainBytes() {
    return plainBytes;
  }

  /** Writes the id of each value of a range to {@code ids}, adding the values that are new. */
  public void encode(ColumnBatch batch, int from, int to, int[] ids, int firstId) {
    if (batch.ids != null) {
      remap(batch, batch.ids, from, to, ids, firstId - from);
    } else if (shape.binary()) {
      encodeStrings(batch.heap.array, batch.values, from, to, ids, firstId - from);
    } else {
      encodeNumbers(batch.values, from, to, ids, firstId - from);
    }
  }

  /** Every value, at the place of its id and without levels. */
  public ColumnBatch values() {
    ColumnBatch all = new ColumnBatch(shape, heap);
    all.values = values;
    all.valueCount = size;
    return all;
  }

  private void remap(
      ColumnBatch batch, DictionaryIds input, int from, int to, int[] ids, int shift) {
    if (!input.dictionary().equals(remappedDictionary)) {
      remappedDictionary = input.dictionary();
      remapped = new int[input.size()];
    }
    int[] stored = input.ids();
    int[] known = remapped;
    for (int i = from; i < to; i++) {
      int id = known[stored[i]] - 1;
      if (id < 0) {
        id =
            shape.binary()
                ? idOfString(batch.heap.array, batch.values[i])
                : idOfNumber(batch.values[i]);
        known[stored[i]] = id + 1;
      }
      ids[i + shift] = id;
    }
  }

  private void encodeNumbers(long[] input, int from, int to, int[] ids, int shift) {
    for (int i = from; i < to; i++) {
      ids[i + shift] = idOfNumber(input[i]);
    }
  }

  /** Strings from an input's dictionary repeat as the same span, so each is hashed only once. */
  private void encodeStrings(byte[] strings, long[] spans, int from, int to, int[] ids, int shift) {
    for (int i = from; i < to; i++) {
      long span = spans[i];
      int slot = (int) ((span * GOLDEN_RATIO) >>> (Long.SIZE - RECENT_BITS));
      int earlier = recent[slot];
      boolean isRepeat = earlier >= from && earlier < i && spans[earlier] == span;
      ids[i + shift] = isRepeat ? ids[earlier + shift] : idOfString(strings, span);
      recent[slot] = isRepeat ? earlier : i;
    }
  }

  /** The values that some ids stand for, each once and without levels. */
  ColumnBatch distinctValuesOf(int[] ids, int count) {
    boolean[] used = new boolean[size];
    for (int i = 0; i < count; i++) {
      used[ids[i]] = true;
    }
    ColumnBatch distinct = new ColumnBatch(shape, heap);
    distinct.reserve(Math.min(size, count));
    for (int id = 0; id < size; id++) {
      if (used[id]) {
        distinct.addValue(values[id]);
      }
    }
    return distinct;
  }

  void writeAll(Bytes out) {
    PlainEncoder.encode(type, values, 0, size, heap.array, out);
  }

  /** The size of some ids' values in the PLAIN encoding. */
  long plainBytesOf(int[] ids, int count) {
    long total = 0;
    for (int i = 0; i < count; i++) {
      total += PlainEncoder.sizeOf(type, values[ids[i]]);
    }
    return total;
  }

  void writeValuesOf(int[] ids, int count, Bytes out) {
    long[] decoded = new long[count];
    for (int i = 0; i < count; i++) {
      decoded[i] = values[ids[i]];
    }
    PlainEncoder.encode(type, decoded, 0, count, heap.array, out);
  }

  private int idOfNumber(long value) {
    int hash = (int) (mix(value) >>> 32);
    for (int slot = hash; ; slot++) {
      int id = slots[slot & (slots.length - 1)] - 1;
      if (id < 0) {
        return add(value, hash);
      }
      if (values[id] == value) {
        return id;
      }
    }
  }

  private int idOfString(byte[] strings, long span) {
    int offset = HeapSpan.offset(span);
    int end = HeapSpan.end(span);
    int hash = hash(strings, offset, end);
    for (int slot = hash; ; slot++) {
      int id = slots[slot & (slots.length - 1)] - 1;
      if (id < 0) {
        long stored = HeapSpan.of(heap.size, end - offset);
        heap.add(strings, offset, end - offset);
        return add(stored, hash);
      }
      if (hashes[id] == hash && isStoredAs(values[id], strings, offset, end - offset)) {
        return id;
      }
    }
  }

  /** Most dictionary strings are too short to repay a call of {@link Arrays#equals}. */
  private boolean isStoredAs(long stored, byte[] strings, int offset, int length) {
    if (HeapSpan.length(stored) != length) {
      return false;
    }
    int start = HeapSpan.offset(stored);
    int at = 0;
    for (; at + Long.BYTES < length; at += Long.BYTES) {
      if (Bytes.getLong(strings, offset + at) != Bytes.getLong(heap.array, start + at)) {
        return false;
      }
    }
    return Bytes.prefix(strings, offset + at, length - at)
        == Bytes.prefix(heap.array, start + at, length - at);
  }

  private int add(long value, int hash) {
    if (size == values.length) {
      values = Arrays.copyOf(values, 2 * size);
      hashes = Arrays.copyOf(hashes, 2 * size);
      slots = new int[8 * size];
      for (int id = 0; id < size; id++) {
        place(id);
      }
    }
    values[size] = value;
    hashes[size] = hash;
    place(size);
    plainBytes += PlainEncoder.sizeOf(type, value);
    return size++;
  }

  private void place(int id) {
    int slot = hashes[id];
    while (slots[slot & (slots.length - 1)] != 0) {
      slot++;
    }
    slots[slot & (slots.length - 1)] = id + 1;
  }

  private static int hash(byte[] bytes, int from, int to) {
    long hash = (long) to - from;
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      hash = mix(hash ^ Bytes.getLong(bytes, at));
    }
    return (int) (mix(hash ^ Long.reverseBytes(Bytes.prefix(bytes, at, to - at))) >>> 32);
  }

  private static long mix(long value) {
    long product = value * GOLDEN_RATIO;
    return (product ^ product >>> 32) * GOLDEN_RATIO;
  }
}

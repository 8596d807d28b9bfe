package dev.windrow.rewrite.write;

import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.HeapSpan;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Writes the PLAIN encoding. */
final class PlainEncoder {
  private PlainEncoder() {}

  /** Appends values. Booleans take a byte each until {@link #packBooleans}. */
  static void encode(
      PrimitiveTypeName type, long[] values, int from, int to, byte[] heap, Bytes out) {
    int count = to - from;
    switch (type) {
      case BOOLEAN -> {
        byte[] bytes = out.reserve(count);
        for (int i = 0; i < count; i++) {
          bytes[out.size + i] = (byte) values[from + i];
        }
        out.size += count;
      }
      case INT32, FLOAT -> {
        byte[] bytes = out.reserve((long) count * Integer.BYTES);
        for (int i = 0; i < count; i++) {
          Bytes.putInt(bytes, out.size + i * Integer.BYTES, (int) values[from + i]);
        }
        out.size += count * Integer.BYTES;
      }
      case INT64, DOUBLE -> {
        byte[] bytes = out.reserve((long) count * Long.BYTES);
        ByteBuffer.wrap(bytes, out.size, count * Long.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .asLongBuffer()
            .put(values, from, count);
        out.size += count * Long.BYTES;
      }
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 ->
          strings(type == PrimitiveTypeName.BINARY, values, from, to, heap, out);
    }
  }

  private static void strings(
      boolean withLengths, long[] values, int from, int to, byte[] heap, Bytes out) {
    int header = withLengths ? Integer.BYTES : 0;
    long total = 0;
    for (int i = from; i < to; i++) {
      total += header + HeapSpan.length(values[i]);
    }
    byte[] bytes = out.reserve(total);
    int at = out.size;
    for (int i = from; i < to; i++) {
      int length = HeapSpan.length(values[i]);
      if (withLengths) {
        Bytes.putInt(bytes, at, length);
      }
      System.arraycopy(heap, HeapSpan.offset(values[i]), bytes, at + header, length);
      at += header + length;
    }
    out.size = at;
  }

  /** The size of a value's encoding, with booleans as bytes. */
  static int sizeOf(PrimitiveTypeName type, long value) {
    return switch (type) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case BINARY -> Integer.BYTES + HeapSpan.length(value);
      case FIXED_LEN_BYTE_ARRAY, INT96 -> HeapSpan.length(value);
    };
  }

  static void packBooleans(Bytes booleans, Bytes out) {
    for (int first = 0; first < booleans.size; first += 8) {
      int bits = 0;
      for (int i = first; i < Math.min(first + 8, booleans.size); i++) {
        bits |= booleans.array[i] << (i - first);
      }
      out.add(bits);
    }
  }
}

package dev.windrow.rewrite.read;

import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.HeapSpan;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Decodes the PLAIN encoding. */
final class PlainDecoder {
  private PlainDecoder() {}

  /** Decodes into {@code values} from {@code first} on. Strings are copied to {@code heap}. */
  static void decode(
      PrimitiveType type, Bytes page, int offset, int count, long[] values, int first, Bytes heap)
      throws IOException {
    byte[] in = page.array;
    int available = page.size - offset;
    switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> {
        require((count + 7L) / 8, available);
        for (int i = 0; i < count; i++) {
          values[first + i] = (in[offset + (i >>> 3)] >> (i & 7)) & 1L;
        }
      }
      case INT32, FLOAT -> {
        require((long) count * Integer.BYTES, available);
        for (int i = 0; i < count; i++) {
          values[first + i] = Bytes.getInt(in, offset + i * Integer.BYTES);
        }
      }
      case INT64, DOUBLE -> {
        require((long) count * Long.BYTES, available);
        ByteBuffer.wrap(in, offset, count * Long.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .asLongBuffer()
            .get(values, first, count);
      }
      case FIXED_LEN_BYTE_ARRAY, INT96 -> {
        int width =
            type.getPrimitiveTypeName() == PrimitiveTypeName.INT96 ? 12 : type.getTypeLength();
        require((long) count * width, available);
        for (int i = 0; i < count; i++) {
          values[first + i] = HeapSpan.of(heap.size + i * width, width);
        }
        heap.add(in, offset, count * width);
      }
      case BINARY -> {
        int used = 0;
        for (int i = 0; i < count; i++) {
          long length = Integer.toUnsignedLong(Bytes.getInt(in, offset + used));
          used += Integer.BYTES;
          require(used + length, available);
          values[first + i] = HeapSpan.of(heap.size + used, (int) length);
          used += (int) length;
        }
        heap.add(in, offset, used);
      }
    }
  }

  private static void require(long needed, int available) throws IOException {
    if (needed > available) {
      throw new EOFException("a page's values end early");
    }
  }
}

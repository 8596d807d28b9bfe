package dev.windrow.rewrite.column;

import dev.windrow.table.WindrowException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing byte array that hot loops may write directly, and little-endian access to arrays. */
public final class Bytes {
  /** The most elements that one of the engine's arrays holds. */
  public static final int MAX_LENGTH = Integer.MAX_VALUE - 16;

  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  public byte[] array = new byte[0];
  public int size;

  /** Makes room for {@code more} bytes after {@link #size}, and returns the array. */
  public byte[] reserve(long more) {
    if (size + more > array.length) {
      array = Arrays.copyOf(array, grown(array.length, size + more));
    }
    return array;
  }

  public void add(int oneByte) {
    reserve(1)[size++] = (byte) oneByte;
  }

  public void addInt(int value) {
    putInt(reserve(Integer.BYTES), size, value);
    size += Integer.BYTES;
  }

  public void add(byte[] source, int offset, int length) {
    System.arraycopy(source, offset, reserve(length), size, length);
    size += length;
  }

  public byte[] toArray() {
    return Arrays.copyOf(array, size);
  }

  /** The next capacity of an array that must hold {@code needed} elements. */
  public static int grown(int capacity, long needed) {
    if (needed > MAX_LENGTH) {
      throw new WindrowException("A batch of one column exceeds the limit of 2 GiB.");
    }
    return (int) Math.min(MAX_LENGTH, Math.max(needed, capacity + (long) capacity / 2));
  }

  public static int getInt(byte[] bytes, int offset) {
    return (int) INT.get(bytes, offset);
  }

  public static long getLong(byte[] bytes, int offset) {
    return (long) LONG.get(bytes, offset);
  }

  public static void putInt(byte[] bytes, int offset, int value) {
    INT.set(bytes, offset, value);
  }

  public static void putLong(byte[] bytes, int offset, long value) {
    LONG.set(bytes, offset, value);
  }

  /** The first eight bytes of a string, padded with zeros, as a number that orders unsigned. */
  public static long prefix(byte[] bytes, int offset, int length) {
    if (length > 0 && offset <= bytes.length - Long.BYTES) {
      long word = Long.reverseBytes(getLong(bytes, offset));
      return length >= Long.BYTES ? word : word & ~(-1L >>> (8 * length));
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (bytes[offset + i] & 0xFFL) << (56 - 8 * i);
    }
    return word;
  }
}

package dev.windrow.rewrite.codec;

import dev.windrow.rewrite.column.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;

/** Parquet's hybrid of runs and bit-packed groups of eight, for levels and dictionary ids. */
public final class RleBitPacking {
  private static final int GROUP = 8;

  /** A shorter run saves too little to pay for breaking up the packed groups. */
  private static final int MIN_RUN = 16;

  private RleBitPacking() {}

  public static int bitWidth(int maxValue) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(maxValue);
  }

  /** Encodes levels, which are most often one run. */
  public static void encode(Bytes levels, int width, Bytes out) {
    int count = levels.size;
    if (Arrays.equals(levels.array, 0, count - 1, levels.array, 1, count)) {
      addVarint(count << 1, out);
      out.add(levels.array[0]);
      return;
    }
    int[] values = new int[count];
    for (int i = 0; i < count; i++) {
      values[i] = levels.array[i];
    }
    encode(values, count, width, out);
  }

  public static void encode(int[] values, int count, int width, Bytes out) {
    int packFrom = 0;
    int at = 0;
    while (at < count) {
      int runEnd = at + 1;
      while (runEnd < count && values[runEnd] == values[at]) {
        runEnd++;
      }
      if (runEnd - at >= MIN_RUN || width == 0) {
        pack(values, packFrom, at, width, out);
        addVarint((runEnd - at) << 1, out);
        for (int shift = 0; shift < width; shift += 8) {
          out.add(values[at] >>> shift);
        }
        at = runEnd;
        packFrom = runEnd;
      } else {
        at += GROUP;
      }
    }
    pack(values, packFrom, count, width, out);
  }

  private static void pack(int[] values, int from, int to, int width, Bytes out) {
    if (from == to) {
      return;
    }
    int groups = (to - from + GROUP - 1) / GROUP;
    addVarint(groups << 1 | 1, out);
    int end = out.size + groups * width;
    byte[] bytes = out.reserve((long) groups * width + Integer.BYTES);
    int at = out.size;
    long pending = 0;
    int bits = 0;
    for (int i = from; i < to; i++) {
      pending |= (long) values[i] << bits;
      bits += width;
      if (bits >= Integer.SIZE) {
        Bytes.putInt(bytes, at, (int) pending);
        at += Integer.BYTES;
        pending >>>= Integer.SIZE;
        bits -= Integer.SIZE;
      }
    }
    for (; at < end; pending >>>= 8) {
      bytes[at++] = (byte) pending;
    }
    out.size = end;
  }

  private static void addVarint(int value, Bytes out) {
    int rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      out.add(rest | 0x80);
    }
    out.add(rest);
  }

  /** Whether encoded levels start with one run of {@code count} times {@code level}. */
  public static boolean isOneRun(byte[] in, int from, int to, int count, int level) {
    int at = from;
    for (long header = (long) count << 1; header > 0; header >>>= 7) {
      if (at == to || in[at++] != (byte) (header >= 0x80 ? header | 0x80 : header)) {
        return false;
      }
    }
    return at < to && in[at] == level;
  }

  /** Decodes {@code count} values from the bytes between {@code from} and {@code to}. */
  public static void decode(byte[] in, int from, int to, int width, int[] values, int count)
      throws IOException {
    decode(in, from, to, width, values, 0, count);
  }

  /** The same into a later part of the array. */
  public static void decode(
      byte[] in, int from, int to, int width, int[] values, int first, int count)
      throws IOException {
    if (width < 0 || width > Integer.SIZE) {
      throw new IOException("a page has the bit width " + width);
    }
    int at = from;
    for (int done = 0; done < count; ) {
      long header = 0;
      int shift = 0;
      do {
        requireBytes(shift < 35 && at < to);
        header |= (in[at] & 0x7FL) << shift;
        shift += 7;
      } while (in[at++] < 0);
      long length = header >>> 1;
      if ((header & 1) == 0) {
        int value = 0;
        for (int bit = 0; bit < width; bit += 8) {
          requireBytes(at < to);
          value |= (in[at++] & 0xFF) << bit;
        }
        int taken = (int) Math.min(length, count - done);
        Arrays.fill(values, first + done, first + done + taken, value);
        done += taken;
      } else {
        int taken = (int) Math.min(length * GROUP, count - done);
        // Some writers leave out the padding of the last group.
        long bytes = ((long) taken * width + 7) / 8;
        requireBytes(bytes <= to - at);
        unpack(in, at, width, values, first + done, taken);
        at += (int) bytes;
        done += taken;
      }
    }
  }

  private static void unpack(byte[] in, int from, int width, int[] values, int first, int count) {
    long mask = (1L << width) - 1;
    long bit = 0;
    for (int i = 0; i < count; i++, bit += width) {
      int at = from + (int) (bit >>> 3);
      long word =
          at <= in.length - Long.BYTES
              ? Bytes.getLong(in, at)
              : Long.reverseBytes(Bytes.prefix(in, at, in.length - at));
      values[first + i] = (int) (word >>> (bit & 7) & mask);
    }
  }

  private static void requireBytes(boolean present) throws IOException {
    if (!present) {
      throw new EOFException("a page's levels or dictionary ids end early");
    }
  }
}

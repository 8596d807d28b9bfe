package dev.windrow.rewrite.codec;

import dev.windrow.rewrite.column.Bytes;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** The page compressions that the engine reads and writes. All are thread-safe. */
public enum Codec {
  UNCOMPRESSED,
  SNAPPY,
  GZIP,
  ZSTD,
  LZ4,
  LZ4_RAW;

  public static Optional<Codec> of(CompressionCodec stored) {
    return Arrays.stream(values()).filter(codec -> codec.name().equals(stored.name())).findFirst();
  }

  public CompressionCodecName parquetName() {
    return CompressionCodecName.valueOf(name());
  }

  /** Replaces the content of {@code target} with the compressed form of {@code source}. */
  public void compress(Bytes source, Bytes target) {
    compress(source, target, ZstdEffort.DEFAULT);
  }

  void compress(Bytes source, Bytes target, ZstdEffort effort) {
    byte[] in = source.array;
    int length = source.size;
    target.size = 0;
    // Snappy has the worst bound of these codecs: a sixth more, plus 32 bytes.
    byte[] out = target.reserve(length + length / 6L + 128);
    try {
      target.size =
          switch (this) {
            case UNCOMPRESSED -> copy(in, 0, length, out, 0);
            case SNAPPY -> Snappy.FASTEST.compress(in, length, out);
            case GZIP -> Gzip.FASTEST.compress(in, length, out);
            case ZSTD -> Zstd.FASTEST.compress(in, length, out, effort);
            case LZ4 -> Lz4.compressFramed(in, length, out);
            case LZ4_RAW -> Lz4.compress(in, 0, length, out, 0);
          };
    } catch (IOException failure) {
      throw new IllegalStateException("Cannot compress a page with " + this, failure);
    }
  }

  /**
   * Appends exactly {@code expected} decompressed bytes to {@code target}.
   *
   * @throws IOException or an unchecked exception if the bytes are damaged
   */
  public void decompress(byte[] in, int offset, int length, Bytes target, int expected)
      throws IOException {
    if (expected == 0) {
      return;
    }
    byte[] out = target.reserve(expected);
    int at = target.size;
    int actual =
        switch (this) {
          case UNCOMPRESSED -> length == expected ? copy(in, offset, length, out, at) : length;
          case SNAPPY -> Snappy.FASTEST.decompress(in, offset, length, out, at, expected);
          case GZIP -> Gzip.FASTEST.decompress(in, offset, length, out, at, expected);
          case ZSTD -> Zstd.FASTEST.decompress(in, offset, length, out, at, expected);
          case LZ4 -> Lz4.decompressFramedOrBare(in, offset, length, out, at, expected);
          case LZ4_RAW -> Lz4.decompress(in, offset, length, out, at, expected);
        };
    if (actual != expected) {
      throw new IOException("a page holds %d bytes instead of %d".formatted(actual, expected));
    }
    target.size += expected;
  }

  private static int copy(byte[] in, int offset, int length, byte[] out, int at) {
    System.arraycopy(in, offset, out, at, length);
    return length;
  }
}

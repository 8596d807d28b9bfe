package dev.windrow.rewrite.codec;

import io.airlift.compress.zstd.ZstdCompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.IOException;

/** The two implementations of Zstandard. */
enum Zstd implements Compression {
  NATIVE {
    @Override
    public int compress(byte[] in, int length, byte[] out) throws IOException {
      return checked(
          com.github.luben.zstd.Zstd.compressByteArray(out, 0, out.length, in, 0, length, LEVEL));
    }

    @Override
    public int decompress(byte[] in, int offset, int length, byte[] out, int at, int limit)
        throws IOException {
      return checked(
          com.github.luben.zstd.Zstd.decompressByteArray(out, at, limit, in, offset, length));
    }
  },
  JAVA {
    @Override
    public int compress(byte[] in, int length, byte[] out) {
      return new ZstdCompressor().compress(in, 0, length, out, 0, out.length);
    }

    @Override
    public int decompress(byte[] in, int offset, int length, byte[] out, int at, int limit) {
      return new ZstdDecompressor().decompress(in, offset, length, out, at, limit);
    }
  };

  private static final int LEVEL = 3;

  static final Compression FASTEST = Compression.firstThatLoads("zstd", NATIVE, JAVA);

  private static int checked(long result) throws IOException {
    if (com.github.luben.zstd.Zstd.isError(result)) {
      throw new IOException(com.github.luben.zstd.Zstd.getErrorName(result));
    }
    return (int) result;
  }
}

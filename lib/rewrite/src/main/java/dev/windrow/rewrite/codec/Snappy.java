package dev.windrow.rewrite.codec;

import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.IOException;

/** The two implementations of Snappy. */
enum Snappy implements Compression {
  NATIVE {
    @Override
    public int compress(byte[] in, int length, byte[] out) throws IOException {
      return org.xerial.snappy.Snappy.compress(in, 0, length, out, 0);
    }

    @Override
    public int decompress(byte[] in, int offset, int length, byte[] out, int at, int limit)
        throws IOException {
      // The native code writes as much as the stream announces, whatever the array holds.
      int announced = org.xerial.snappy.Snappy.uncompressedLength(in, offset, length);
      return announced == limit
          ? org.xerial.snappy.Snappy.uncompress(in, offset, length, out, at)
          : announced;
    }
  },
  JAVA {
    @Override
    public int compress(byte[] in, int length, byte[] out) {
      return new SnappyCompressor().compress(in, 0, length, out, 0, out.length);
    }

    @Override
    public int decompress(byte[] in, int offset, int length, byte[] out, int at, int limit) {
      return new SnappyDecompressor().decompress(in, offset, length, out, at, limit);
    }
  };

  static final Compression FASTEST = Compression.firstThatLoads("snappy", NATIVE, JAVA);
}

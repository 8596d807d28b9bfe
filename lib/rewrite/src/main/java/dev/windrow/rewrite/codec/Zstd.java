package dev.windrow.rewrite.codec;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import io.airlift.compress.zstd.ZstdCompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The two implementations of Zstandard. */
enum Zstd implements Compression {
  NATIVE {
    @Override
    public int compress(byte[] in, int length, byte[] out) {
      return compress(in, length, out, ZstdEffort.DEFAULT);
    }

    @Override
    public int compress(byte[] in, int length, byte[] out, ZstdEffort effort) {
      ZstdCompressCtx context =
          Objects.requireNonNullElseGet(COMPRESSORS.poll(), ZstdCompressCtx::new);
      try {
        return effort.applyTo(context).compressByteArray(out, 0, out.length, in, 0, length);
      } finally {
        COMPRESSORS.push(context);
      }
    }

    @Override
    public int decompress(byte[] in, int offset, int length, byte[] out, int at, int limit) {
      ZstdDecompressCtx context =
          Objects.requireNonNullElseGet(DECOMPRESSORS.poll(), ZstdDecompressCtx::new);
      try {
        return context.decompressByteArray(out, at, limit, in, offset, length);
      } finally {
        DECOMPRESSORS.push(context);
      }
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

  // Nothing frees a context when its thread ends, so threads share them.
  private static final Deque<ZstdCompressCtx> COMPRESSORS = new ConcurrentLinkedDeque<>();
  private static final Deque<ZstdDecompressCtx> DECOMPRESSORS = new ConcurrentLinkedDeque<>();

  static final Compression FASTEST = Compression.firstThatLoads("zstd", NATIVE, JAVA);
}

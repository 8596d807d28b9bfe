package dev.windrow.rewrite.codec;

import java.io.IOException;
import org.slf4j.LoggerFactory;
import org.xerial.snappy.SnappyError;

/** One implementation of a codec. Thread-safe. */
interface Compression {
  /** Returns the compressed size. */
  int compress(byte[] in, int length, byte[] out) throws IOException;

  /** The same with a chosen effort, which only native Zstandard heeds. */
  default int compress(byte[] in, int length, byte[] out, ZstdEffort effort) throws IOException {
    return compress(in, length, out);
  }

  /** Returns the decompressed size. */
  int decompress(byte[] in, int offset, int length, byte[] out, int at, int limit)
      throws IOException;

  /** Prefers the native library, which a platform may lack or be unable to unpack. */
  static Compression firstThatLoads(String codec, Compression library, Compression portable) {
    try {
      library.compress(new byte[1], 1, new byte[128]);
      return library;
    } catch (LinkageError | SnappyError | IOException | RuntimeException unavailable) {
      LoggerFactory.getLogger(Compression.class)
          .warn(
              "Using a slower {}, because its native library did not load: {}",
              codec,
              unavailable.toString());
      return portable;
    }
  }
}

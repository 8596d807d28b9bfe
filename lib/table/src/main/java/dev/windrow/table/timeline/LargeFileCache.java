package dev.windrow.table.timeline;

import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Keeps the decoded content of large timeline files for the whole process, as long as memory lasts.
 * Decoding a plan of 20,000 groups takes a tenth of a small heap, and every service does so at each
 * look, so such files are also decoded one at a time. Thread-safe.
 */
final class LargeFileCache<T> {
  private static final long LARGE_BYTES = 256 << 10;
  private static final int MOST_FILES = 64;
  private static final Object DECODING = new Object();

  /** The entry has the size and modification time, so a file that is replaced is read again. */
  private record Key(String folder, TimelineEntry entry) {}

  private final Map<Key, SoftReference<T>> contents = new ConcurrentHashMap<>();

  /**
   * The content of one file.
   *
   * @param read fetches the file's bytes, and passes them to the decoder that it is given
   */
  T get(
      String folder,
      TimelineEntry entry,
      Function<byte[], T> decoder,
      Function<Function<byte[], T>, T> read) {
    if (entry.bytes() < LARGE_BYTES) {
      return read.apply(decoder);
    }
    Key key = new Key(folder, entry);
    return find(key).orElseGet(() -> read.apply(bytes -> decodeOnce(key, bytes, decoder)));
  }

  private T decodeOnce(Key key, byte[] bytes, Function<byte[], T> decoder) {
    synchronized (DECODING) {
      T content = find(key).orElseGet(() -> decoder.apply(bytes));
      if (contents.size() >= MOST_FILES) {
        contents.clear();
      }
      contents.put(key, new SoftReference<>(content));
      return content;
    }
  }

  private Optional<T> find(Key key) {
    return Optional.ofNullable(contents.get(key)).map(SoftReference::get);
  }
}

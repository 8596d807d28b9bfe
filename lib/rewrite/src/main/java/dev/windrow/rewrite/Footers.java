package dev.windrow.rewrite;

import dev.windrow.rewrite.read.FooterReader;
import dev.windrow.rewrite.read.ParquetInput;
import dev.windrow.table.LruCache;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.Storage;

/** Reads row counts from Parquet footers. */
public final class Footers {

  /** What the footers that this process has read say, by location, where reading them is costly. */
  private static final LruCache<String, Long> ROW_COUNTS = new LruCache<>(50_000);

  private Footers() {}

  /** Counts the rows of a committed file. It never changes, so an earlier reading will do. */
  public static long committedRowCount(Storage storage, String path) {
    return ROW_COUNTS.get(storage.locationOf(path)).orElseGet(() -> rowCount(storage, path));
  }

  static void remember(Storage storage, ParquetInput file) {
    if (storage.supports(Capability.COSTLY_REQUESTS)) {

      ROW_COUNTS.put(storage.locationOf(file.path()), file.storedRows());
    }
  }

  /** Counts a file's rows without reading its bloom filter. A damaged footer is an error. */
  public static long rowCount(Storage storage, String path) {
    return FooterReader.read(storage, path).rows();
  }
}

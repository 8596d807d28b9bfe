package dev.windrow.rewrite;

import dev.windrow.rewrite.read.Footer;
import dev.windrow.rewrite.read.FooterReader;
import dev.windrow.rewrite.read.ParquetInput;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.Storage;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reads row counts from Parquet footers. */
public final class Footers {
  private static final int MOST_REMEMBERED = 50_000;

  /** What the footers that this process has read say, by location, where reading them is costly. */
  private static final Map<String, Long> ROW_COUNTS = new ConcurrentHashMap<>();

  private Footers() {}

  /** Counts the rows of a committed file. It never changes, so an earlier reading will do. */
  public static long committedRowCount(Storage storage, String path) {
    Long known = ROW_COUNTS.get(storage.locationOf(path));
    return known == null ? rowCount(storage, path) : known;
  }

  static void remember(Storage storage, ParquetInput file) {
    if (storage.supports(Capability.COSTLY_REQUESTS)) {
      if (ROW_COUNTS.size() >= MOST_REMEMBERED) {
        ROW_COUNTS.clear();
      }
      ROW_COUNTS.put(
          storage.locationOf(file.path()),
          file.groups().stream().mapToLong(Footer.Group::rows).sum());
    }
  }

  /** Counts a file's rows without reading its bloom filter. A damaged footer is an error. */
  public static long rowCount(Storage storage, String path) {
    return FooterReader.read(storage, path).rows();
  }
}

package dev.windrow.rewrite;

import dev.windrow.rewrite.read.FooterReader;
import dev.windrow.table.storage.Storage;

/** Facts from Parquet footers. */
public final class Footers {
  private Footers() {}

  /** The rows of a file, without reading its bloom filter. A damaged footer is refused by name. */
  public static long rowCount(Storage storage, String path) {
    return FooterReader.read(storage, path).rows();
  }
}

package dev.windrow.client;

/** What a write does with its rows. The names are Hudi's. */
public enum Operation {
  /** Replaces the rows whose keys are stored, as the table's merge mode says, and adds the rest. */
  UPSERT,
  /** Adds every row without looking for its key, and tops up small files. */
  INSERT,
  /** Streams every row into new files without looking for its key. */
  BULK_INSERT,
  /** Removes the rows with these keys, from every partition if the input names none. */
  DELETE,
  /** Replaces each partition that gets rows with those rows, and leaves the others alone. */
  INSERT_OVERWRITE,
  /** Replaces all of the table's rows. */
  INSERT_OVERWRITE_TABLE;

  /** Whether the write replaces whole partitions. */
  public boolean overwrites() {
    return this == INSERT_OVERWRITE || this == INSERT_OVERWRITE_TABLE;
  }
}

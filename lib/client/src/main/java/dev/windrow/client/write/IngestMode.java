package dev.windrow.client.write;

/** What ingestion does with a row's key. */
public enum IngestMode {
  /** Streams every row into new files. Under a bucket index it is an upsert. */
  APPEND,
  /** Replaces or deletes the stored row of its key, in its partition unless the index is global. */
  UPSERT,
  /** Looks for the key in every partition. A row can then move, and a delete needs only its key. */
  GLOBAL_UPSERT
}

package dev.windrow.table.storage;

/** Something that only some kinds of {@link Storage} can do. */
public enum Capability {
  /** Exactly one of several callers creates a file. Windrow changes no table without this. */
  CONDITIONAL_CREATE,
  /** A move is one step that copies no bytes. */
  RENAME,
  /** A Hudi writer can add bytes to a closed file. Hudi never does so on a local disk. */
  APPEND,
  /** One request deletes many files. */
  BULK_DELETE,
  /** Each request takes tens of milliseconds and is billed, so few large ones are best. */
  COSTLY_REQUESTS
}

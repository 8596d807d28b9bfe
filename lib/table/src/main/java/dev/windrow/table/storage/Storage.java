package dev.windrow.table.storage;

import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The files below one root, usually a table's folder. Paths are relative to the root, use {@code
 * /}, and cannot leave it; the root itself is the empty path. A write creates parent folders.
 *
 * <p>Implementations are thread-safe. A failed call throws {@link StorageException}, and a write
 * that throws may still have landed.
 */
public interface Storage extends FileSource {
  /** The root as Hadoop spells it, with a scheme and no trailing slash. */
  String location();

  /** A file's full location, as messages and plans spell it. */
  @Override
  default String locationOf(String path) {
    return path.isEmpty() ? location() : location() + "/" + path;
  }

  /** The entries of a folder in no order, or none if it is missing. */
  List<StorageEntry> list(String folder);

  Optional<StorageEntry> stat(String path);

  default boolean exists(String path) {
    return stat(path).isPresent();
  }

  /** A whole small file, or nothing if it is missing. */
  Optional<byte[]> read(String path);

  /**
   * Creates or replaces a file that others may see half written. Its bytes are durable once the
   * stream is closed. The stream has no buffer of its own.
   */
  OutputStream create(String path);

  /**
   * Creates a file that appears whole or not at all. Of several callers exactly one succeeds, even
   * if their bytes are the same.
   *
   * @return false if the file already exists
   */
  boolean createIfAbsent(String path, byte[] content);

  /**
   * Renames a file, never over another. The target appears whole, and not after a deletion of the
   * source has returned. A missing source is an error.
   *
   * @return false if the target already exists
   */
  boolean moveIfAbsent(String from, String to);

  /** Sets a file's modification time to now, and returns false if the file is missing. */
  boolean touch(String path);

  /** Gives a file an earlier modification time, which a move keeps. Object stores do nothing. */
  default void backdate(String path, Instant modified) {}

  /** Deletes a file if it exists. */
  void delete(String path);

  /** Deletes a folder and all below it if it exists. */
  void deleteTree(String folder);

  /** Refuses storage on which {@link #createIfAbsent} would not be exclusive. */
  void requireAtomicCreate();

  /** By default a storage creates conditionally, and appends if its location may be on HDFS. */
  default boolean supports(Capability capability) {
    return capability == Capability.CONDITIONAL_CREATE
        || (capability == Capability.APPEND && Storages.mayBeHdfs(location()));
  }

  /** How many requests are worth sending at once. */
  default int parallelRequests() {
    return 1;
  }
}

package dev.windrow.table.storage;

import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  /** The files at any depth below a folder, each named by its path from there. */
  default List<StorageEntry> listTree(String folder) {
    List<StorageEntry> files = new ArrayList<>();
    for (StorageEntry entry : list(folder)) {
      if (entry.isFolder()) {
        listTree(RelativePaths.join(folder, entry.name()))
            .forEach(file -> files.add(file.named(entry.name() + "/" + file.name())));
      } else {
        files.add(entry);
      }
    }
    return files;
  }

  /** A file or a folder. An object store needs a second request to look for a folder. */
  Optional<StorageEntry> stat(String path);

  default boolean exists(String path) {
    return stat(path).isPresent();
  }

  /** Like {@link #stat}, for a path that is no folder. */
  default Optional<StorageEntry> statFile(String path) {
    return stat(path);
  }

  default boolean hasFile(String path) {
    return statFile(path).isPresent();
  }

  /** Those of these files that exist, by their paths. */
  default Map<String, StorageEntry> statFiles(Collection<String> paths) {
    Map<String, StorageEntry> found = new HashMap<>();
    paths.forEach(path -> statFile(path).ifPresent(file -> found.put(path, file)));
    return found;
  }

  /** A whole small file, or nothing if it is missing. */
  Optional<byte[]> read(String path);

  /**
   * Like {@link #read}, for a file that a listing has just shown. The answer may come from memory,
   * and be no newer than that listing. The caller must not change it.
   */
  default Optional<byte[]> readListed(String path) {
    return read(path);
  }

  /**
   * Creates or replaces a file that others may see half written. Its bytes are durable once the
   * stream is closed. The stream has no buffer of its own.
   */
  OutputStream create(String path);

  /**
   * Like {@link #create}, for a file that will be moved to this target or else deleted. Until the
   * move, only its size and its footer can be read.
   */
  default StagedOutput stage(String path, String target) {
    return StagedOutput.of(create(path));
  }

  /** Writes a small file that can be moved to this target until its path is deleted. */
  default Draft draft(String path, String target, byte[] content) {
    return FileDraft.write(this, path, target, out -> out.write(content));
  }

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

  /** Deletes those of these files that exist, in any order. None may be the source of a move. */
  default void deleteFiles(Collection<String> paths) {
    paths.forEach(this::delete);
  }

  /** Deletes a folder and all below it if it exists. */
  void deleteTree(String folder);

  /** Refuses storage on which {@link #createIfAbsent} would not be exclusive. */
  void requireAtomicCreate();

  /** By default a storage creates conditionally, and appends if its location may be on HDFS. */
  default boolean supports(Capability capability) {
    return capability == Capability.CONDITIONAL_CREATE
        || (capability == Capability.APPEND && Storages.mayBeHdfs(location()));
  }

  /** The memory that each open stream may hold until it has enough bytes to send. */
  default int streamBufferBytes() {
    return 0;
  }

  /** How many requests are worth sending at once. */
  default int parallelRequests() {
    return 1;
  }
}

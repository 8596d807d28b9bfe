package dev.windrow.simulation;

import dev.windrow.table.storage.RandomInput;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.storage.StorageException;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;

/** One table's files in memory. It never fails, and tells an observer of each change. */
final class Disk implements Storage {
  static final String LOCATION = "file:/simulated";

  /** Sees a file after it has appeared, been closed or been deleted. */
  interface Observer {
    void changed(String path, boolean exists);
  }

  /** A file's bytes. They keep their identity when it moves, so what was read can be cached. */
  static final class Content {
    byte[] bytes;
    long modified;
    boolean isWhole;
  }

  private final Supplier<Instant> clock;
  private final NavigableMap<String, Content> files = new TreeMap<>();
  private final Map<String, NavigableSet<String>> folders = new HashMap<>();
  private Observer observer = (path, exists) -> {};

  Disk(Supplier<Instant> clock) {
    this.clock = clock;
  }

  void observe(Observer next) {
    Observer earlier = observer;
    observer =
        (path, exists) -> {
          earlier.changed(path, exists);
          next.changed(path, exists);
        };
  }

  Content content(String path) {
    return files.get(path);
  }

  /** The paths of all files below a folder, ascending. */
  List<String> below(String folder) {
    return List.copyOf(
        (folder.isEmpty() ? files : files.subMap(folder + "/", folder + "0")).keySet());
  }

  @Override
  public String location() {
    return LOCATION;
  }

  @Override
  public List<StorageEntry> list(String folder) {
    List<StorageEntry> entries = new ArrayList<>();
    for (String name : folders.getOrDefault(folder, Collections.emptyNavigableSet())) {
      entries.add(entry(name, files.get(RelativePaths.join(folder, name))));
    }
    return entries;
  }

  @Override
  public Optional<StorageEntry> stat(String path) {
    return files.containsKey(path) || folders.containsKey(path)
        ? Optional.of(entry(RelativePaths.name(path), files.get(path)))
        : Optional.empty();
  }

  @Override
  public Optional<byte[]> read(String path) {
    return Optional.ofNullable(files.get(path)).map(file -> file.bytes);
  }

  @Override
  public RandomInput open(String path) {
    byte[] bytes = read(path).orElseThrow(() -> missing("open", path));
    return new RandomInput() {
      @Override
      public long length() {
        return bytes.length;
      }

      @Override
      public void readFully(long position, byte[] target, int offset, int length) {
        if (position < 0 || position + length > bytes.length) {
          throw new StorageException("read", locationOf(path), new EOFException());
        }
        System.arraycopy(bytes, (int) position, target, offset, length);
      }

      @Override
      public void close() {}
    };
  }

  /** The file is there at once, and empty until it is closed. */
  @Override
  public OutputStream create(String path) {
    Content file = newContent(new byte[0], false);
    put(path, file);
    return new ByteArrayOutputStream() {
      @Override
      public void close() {
        file.bytes = toByteArray();
        file.isWhole = true;
        if (files.get(path) == file) {
          observer.changed(path, true);
        }
      }
    };
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    boolean isNew = !files.containsKey(path);
    if (isNew) {
      put(path, newContent(content, true));
    }
    return isNew;
  }

  @Override
  public boolean moveIfAbsent(String from, String to) {
    Content file = files.get(from);
    if (file == null) {
      throw missing("move", from);
    }
    boolean isNew = !files.containsKey(to);
    if (isNew) {
      put(to, file);
      delete(from);
    }
    return isNew;
  }

  @Override
  public boolean touch(String path) {
    Content file = files.get(path);
    if (file != null) {
      file.modified = clock.get().toEpochMilli();
    }
    return file != null;
  }

  @Override
  public void backdate(String path, Instant modified) {
    Optional.ofNullable(files.get(path)).orElseThrow(() -> missing("backdate", path)).modified =
        modified.toEpochMilli();
  }

  @Override
  public void delete(String path) {
    if (files.remove(path) != null) {
      folders.get(RelativePaths.parent(path)).remove(RelativePaths.name(path));
      observer.changed(path, false);
    }
  }

  @Override
  public void deleteTree(String folder) {
    below(folder).forEach(this::delete);
    forget(folder);
    folders
        .getOrDefault(RelativePaths.parent(folder), new TreeSet<>())
        .remove(RelativePaths.name(folder));
  }

  @Override
  public void requireAtomicCreate() {}

  private void forget(String folder) {
    Set<String> names = folders.remove(folder);
    if (names != null) {
      names.forEach(name -> forget(folder + "/" + name));
    }
  }

  private void put(String path, Content file) {
    files.put(path, file);
    for (String child = path; !child.isEmpty(); child = RelativePaths.parent(child)) {
      folders
          .computeIfAbsent(RelativePaths.parent(child), none -> new TreeSet<>())
          .add(RelativePaths.name(child));
    }
    observer.changed(path, true);
  }

  private Content newContent(byte[] bytes, boolean isWhole) {
    Content file = new Content();
    file.bytes = bytes;
    file.isWhole = isWhole;
    file.modified = clock.get().toEpochMilli();
    return file;
  }

  private static StorageEntry entry(String name, Content file) {
    return file == null
        ? new StorageEntry(name, true, 0, 0)
        : new StorageEntry(name, false, file.bytes.length, file.modified);
  }

  private StorageException missing(String verb, String path) {
    return new StorageException(verb, locationOf(path), new NoSuchFileException(path));
  }
}

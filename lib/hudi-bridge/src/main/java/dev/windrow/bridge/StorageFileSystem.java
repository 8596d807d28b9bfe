package dev.windrow.bridge;

import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.storage.StorageException;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * One table's {@link Storage} as Hadoop's file system, for the length of one update. Hadoop's own
 * for an object store sends two or three requests around each one that does the work.
 */
final class StorageFileSystem extends FileSystem {
  private static final long BLOCK_BYTES = 32L << 20;
  private static final int END_BYTES = 1 << 20;

  /** Instant files and markers, which are small, and must not replace another writer's. */
  private static final String OWN_META_FOLDER = ".hoodie/metadata/.hoodie/";

  private final Storage storage;
  private final Path root;
  private final FolderMemory folders;

  StorageFileSystem(Storage storage, Configuration configuration) {
    this.storage = storage;
    this.root = new Path(storage.location());
    this.folders = new FolderMemory(storage);
    setConf(configuration);
  }

  @Override
  public URI getUri() {
    return URI.create(root.toUri().getScheme() + "://" + root.toUri().getAuthority());
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    String file = relative(path);
    return statusOf(file, call(() -> folders.find(file)).orElseThrow(() -> missing(path)));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    String folder = relative(path);
    List<StorageEntry> entries = call(() -> folders.list(folder));
    if (entries.isEmpty() && !getFileStatus(path).isDirectory()) {
      return new FileStatus[] {getFileStatus(path)};
    }
    return entries.stream()
        .map(entry -> statusOf(RelativePaths.join(folder, entry.name()), entry))
        .toArray(FileStatus[]::new);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferBytes) throws IOException {
    String file = relative(path);
    if (FolderMemory.covers(file) && getFileStatus(path).isDirectory()) {
      throw missing(path);
    }
    return new FSDataInputStream(
        new StorageInputStream(call(() -> storage.openAtEnd(file, END_BYTES))));
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferBytes,
      short replication,
      long blockBytes,
      Progressable progress)
      throws IOException {
    String file = relative(path);
    if (!overwrite && exists(path)) {
      throw new FileAlreadyExistsException(path + " already exists");
    }
    boolean isExclusive = !overwrite && file.startsWith(OWN_META_FOLDER);
    return new FSDataOutputStream(
        isExclusive ? exclusive(file) : call(() -> storage.create(file)), null) {
      @Override
      public void close() throws IOException {
        super.close();
        run(() -> folders.addFile(file, getPos()));
      }
    };
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferBytes, Progressable progress) {
    throw new UnsupportedOperationException("Append is not supported by an object store");
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    String source = relative(from);
    String target = relative(to);
    long bytes = getFileStatus(from).getLen();
    boolean isMoved = call(() -> storage.moveIfAbsent(source, target));
    if (isMoved) {
      run(() -> folders.remove(source));
      run(() -> folders.addFile(target, bytes));
    }
    return isMoved;
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    String doomed = relative(path);
    Optional<StorageEntry> entry = call(() -> folders.find(doomed));
    if (entry.isEmpty()) {
      return false;
    }
    if (!entry.get().isFolder()) {
      run(() -> storage.deleteFiles(List.of(doomed)));
    } else if (recursive || call(() -> folders.list(doomed)).isEmpty()) {
      run(() -> storage.deleteTree(doomed));
    } else {
      throw new IOException(path + " is not empty");
    }
    run(() -> folders.remove(doomed));
    return true;
  }

  /** An object store needs no folders, so only this update learns of one. */
  @Override
  public boolean mkdirs(Path path, FsPermission permission) throws IOException {
    String folder = relative(path);
    run(() -> folders.addFolder(folder));
    return true;
  }

  @Override
  public long getDefaultBlockSize(Path path) {
    return BLOCK_BYTES;
  }

  @Override
  public Path getWorkingDirectory() {
    return root;
  }

  @Override
  public void setWorkingDirectory(Path folder) {
    throw new UnsupportedOperationException("The working directory is the table");
  }

  private OutputStream exclusive(String file) {
    return new ByteArrayOutputStream() {
      private boolean isClosed;

      @Override
      public void close() throws IOException {
        boolean isFirst = !isClosed;
        isClosed = true;
        if (isFirst && !call(() -> storage.createIfAbsent(file, toByteArray()))) {
          throw new FileAlreadyExistsException(storage.locationOf(file) + " already exists");
        }
      }
    };
  }

  private String relative(Path path) throws IOException {
    String full = new Path(root, path).toUri().getPath() + "/";
    String start = root.toUri().getPath().replaceFirst("/?$", "/");
    if (!full.startsWith(start)) {
      throw new FileNotFoundException(path + " is outside " + root);
    }
    return full.substring(start.length()).replaceFirst("/+$", "");
  }

  private FileStatus statusOf(String path, StorageEntry entry) {
    return new FileStatus(
        entry.bytes(),
        entry.isFolder(),
        1,
        BLOCK_BYTES,
        entry.modifiedMillis(),
        new Path(storage.locationOf(path)));
  }

  private static FileNotFoundException missing(Path path) {
    return new FileNotFoundException("No such file or directory: " + path);
  }

  static void run(Runnable step) throws IOException {
    call(
        () -> {
          step.run();
          return true;
        });
  }

  /** Hudi tells a missing file from other failures by the class of Hadoop's exception. */
  private static <T> T call(Supplier<T> step) throws IOException {
    try {
      return step.get();
    } catch (StorageException failure) {
      throw failure.getCause() instanceof FileNotFoundException
          ? new FileNotFoundException(failure.getMessage())
          : new IOException(failure.getMessage(), failure);
    }
  }
}

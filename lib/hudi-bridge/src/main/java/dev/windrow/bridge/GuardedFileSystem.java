package dev.windrow.bridge;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * The table's file system, with a {@link WriteGuard} before each change. Hadoop's other ways to
 * write all end in the methods here. Hadoop makes instances by reflection.
 */
final class GuardedFileSystem extends FileSystem {
  private @Nullable TableAccess access;

  @Override
  public void initialize(URI name, Configuration configuration) throws IOException {
    super.initialize(name, configuration);
    access = TableAccess.namedIn(configuration);
  }

  private FileSystem files() {
    return requireNonNull(access).files();
  }

  private Path stamp(Path newFile) {
    return requireNonNull(access).clock().stamp(newFile);
  }

  private FileSystem filesToChange(Path... paths) {
    for (Path path : paths) {
      requireNonNull(access).guard().beforeChanging(path);
    }
    return files();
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
    return filesToChange(path)
        .create(stamp(path), permission, overwrite, bufferBytes, replication, blockBytes, progress);
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferBytes, Progressable progress)
      throws IOException {
    return filesToChange(path).append(path, bufferBytes, progress);
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    return filesToChange(from, to).rename(from, stamp(to));
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    return filesToChange(path).delete(path, recursive);
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) throws IOException {
    return filesToChange(path).mkdirs(path, permission);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferBytes) throws IOException {
    return files().open(path, bufferBytes);
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    return files().listStatus(path);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return files().getFileStatus(path);
  }

  @Override
  public short getDefaultReplication(Path path) {
    return files().getDefaultReplication(path);
  }

  @Override
  public long getDefaultBlockSize(Path path) {
    return files().getDefaultBlockSize(path);
  }

  @Override
  public URI getUri() {
    return files().getUri();
  }

  @Override
  public String getScheme() {
    return getUri().getScheme();
  }

  @Override
  public Path getWorkingDirectory() {
    return files().getWorkingDirectory();
  }

  @Override
  public void setWorkingDirectory(Path folder) {
    throw new UnsupportedOperationException("The file system below is shared");
  }
}

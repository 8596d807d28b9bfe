package dev.windrow.connectors.hadoop;

import dev.windrow.connectors.storage.ClientCalls;
import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.RandomInput;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.storage.StorageException;
import dev.windrow.table.storage.Storages;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A folder on any of Hadoop's file systems. */
public final class HadoopStorage implements Storage {
  private final FileSystem files;
  private final Path root;
  private final ClientCalls<Path> client = new ClientCalls<>(this, this::resolve);

  public HadoopStorage(FileSystem files, Path root) {
    this.files = files;
    this.root = files.makeQualified(root);
  }

  @Override
  public String location() {
    return root.toString();
  }

  @Override
  public List<StorageEntry> list(String folder) {
    return orIfMissing(
        "list",
        folder,
        path -> Arrays.stream(files.listStatus(path)).map(HadoopStorage::entry).toList(),
        List.of());
  }

  @Override
  public Optional<StorageEntry> stat(String path) {
    return orIfMissing(
        "look at", path, file -> Optional.of(entry(files.getFileStatus(file))), Optional.empty());
  }

  @Override
  public Optional<byte[]> read(String path) {
    return orIfMissing(
        "read",
        path,
        file -> {
          try (InputStream in = files.open(file)) {
            return Optional.of(in.readAllBytes());
          }
        },
        Optional.empty());
  }

  @Override
  public RandomInput open(String path) {
    return client.call(
        "open",
        path,
        file -> new Input(this, files.getFileStatus(file).getLen(), files.open(file), path));
  }

  @Override
  public OutputStream create(String path) {
    return client.call("create", path, file -> files.create(file, true));
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    if (content.length == 0) {
      return client.call("create", path, this::createEmpty);
    }
    String temporary =
        RelativePaths.join(RelativePaths.parent(path), "." + UUID.randomUUID() + ".tmp");
    try {
      try (OutputStream out = create(temporary)) {
        out.write(content);
      }
      return moveIfAbsent(temporary, path);
    } catch (IOException failure) {
      throw new StorageException("create", locationOf(path), failure);
    } finally {
      delete(temporary);
    }
  }

  private boolean createEmpty(Path file) throws IOException {
    try {
      files.create(file, false).close();
      return true;
    } catch (org.apache.hadoop.fs.FileAlreadyExistsException lost) {
      return false;
    } catch (org.apache.hadoop.ipc.RemoteException refused) {
      if (refused.getClassName().endsWith("AlreadyBeingCreatedException")) {
        return false;
      }
      throw refused;
    }
  }

  @Override
  public boolean moveIfAbsent(String from, String to) {
    Path source = resolve(from);
    return client.call(
        "move " + locationOf(from) + " to",
        to,
        target -> {
          files.mkdirs(target.getParent());
          if (files.rename(source, target)) {
            return true;
          }
          // Hadoop answers false whatever the cause.
          if (files.exists(target)) {
            return false;
          }
          throw new FileNotFoundException(source.toString());
        });
  }

  @Override
  public boolean touch(String path) {
    return orIfMissing(
        "touch",
        path,
        file -> {
          files.setTimes(file, System.currentTimeMillis(), -1);
          return true;
        },
        false);
  }

  @Override
  public void backdate(String path, Instant modified) {
    client.call(
        "backdate",
        path,
        file -> {
          files.setTimes(file, modified.toEpochMilli(), -1);
          return true;
        });
  }

  @Override
  public void delete(String path) {
    client.call("delete", path, file -> files.delete(file, false));
  }

  @Override
  public void deleteTree(String folder) {
    client.call("delete", folder, path -> files.delete(path, true));
  }

  @Override
  public void requireAtomicCreate() {
    if (!supports(Capability.CONDITIONAL_CREATE)) {
      throw new WindrowException(
          ("Windrow cannot serve %s: it has no atomic way to create a file on %s storage. Local"
                  + " disks, HDFS and S3 are supported.")
              .formatted(location(), root.toUri().getScheme()));
    }
  }

  @Override
  public boolean supports(Capability capability) {
    return switch (capability) {
      case COSTLY_REQUESTS -> false;
      case APPEND ->
          client.call(
              "look at",
              "",
              path -> files.hasPathCapability(path, CommonPathCapabilities.FS_APPEND));
      // Only HDFS's rename is known to be atomic and to refuse to replace a file. A viewfs mount
      // may lead to S3 or a local disk instead, and then has no appends.
      case CONDITIONAL_CREATE, RENAME, BULK_DELETE ->
          Storages.mayBeHdfs(location()) && supports(Capability.APPEND);
    };
  }

  private static StorageEntry entry(FileStatus status) {
    return new StorageEntry(
        status.getPath().getName(),
        status.isDirectory(),
        status.getLen(),
        status.getModificationTime());
  }

  private Path resolve(String path) {
    return new Path(locationOf(RelativePaths.inside(location(), path)));
  }

  private <T> T orIfMissing(String verb, String path, ClientCalls.Call<Path, T> call, T missing) {
    return client.call(
        verb,
        path,
        resolved -> {
          try {
            return call.on(resolved);
          } catch (FileNotFoundException absent) {
            return missing;
          }
        });
  }

  private record Input(HadoopStorage storage, long length, FSDataInputStream stream, String path)
      implements RandomInput {
    @Override
    public void readFully(long position, byte[] target, int offset, int count) {
      storage.client.run("read", path, file -> stream.readFully(position, target, offset, count));
    }

    @Override
    public void close() {
      try {
        stream.close();
      } catch (IOException failure) {
        throw new StorageException("close", storage.locationOf(path), failure);
      }
    }
  }
}

package dev.windrow.table.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A folder on local disk. Hadoop's local file system creates neither exclusively nor durably and
 * forks a process for each file, so this one goes to the JDK.
 */
public final class LocalStorage implements Storage {
  private static final int TREE_DELETE_ROUNDS = 5;

  private final Path root;
  private final String location;

  public LocalStorage(Path root) {
    this.root = root.toAbsolutePath().normalize();
    this.location = "file:" + this.root;
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public List<StorageEntry> list(String folder) {
    try {
      return LocalListing.of(resolve(folder), name -> !isChecksum(name));
    } catch (NoSuchFileException | NotDirectoryException missing) {
      return List.of();
    } catch (IOException failure) {
      throw failed("list", folder, failure);
    }
  }

  @Override
  public Optional<StorageEntry> stat(String path) {
    try {
      return entry(resolve(path));
    } catch (IOException failure) {
      throw failed("look at", path, failure);
    }
  }

  @Override
  public Optional<byte[]> read(String path) {
    try {
      return Optional.of(Files.readAllBytes(resolve(path)));
    } catch (NoSuchFileException missing) {
      return Optional.empty();
    } catch (IOException failure) {
      throw failed("read", path, failure);
    }
  }

  @Override
  public RandomInput open(String path) {
    try {
      Path file = resolve(path).toRealPath();
      // A symbolic link would let a plan bring any file of this machine into the table.
      if (!file.startsWith(root.toRealPath())) {
        throw RelativePaths.outside(location, path);
      }
      return new ChannelInput(FileChannel.open(file), locationOf(path));
    } catch (IOException failure) {
      throw failed("open", path, failure);
    }
  }

  @Override
  public OutputStream create(String path) {
    try {
      Path file = prepare(path);
      Files.deleteIfExists(checksumOf(file));
      return DurableOutput.to(file);
    } catch (IOException failure) {
      throw failed("create", path, failure);
    }
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    try {
      Path file = prepare(path);
      // An empty file is whole from the start, and marker folders tolerate no temporary names.
      return content.length == 0 ? createEmpty(file) : createThroughLink(file, content);
    } catch (IOException failure) {
      throw failed("create", path, failure);
    }
  }

  @Override
  public boolean moveIfAbsent(String from, String to) {
    try {
      boolean moved = link(resolve(from), prepare(to));
      if (moved) {
        Files.deleteIfExists(resolve(from));
      }
      return moved;
    } catch (IOException failure) {
      throw failed("move " + locationOf(from) + " to", to, failure);
    }
  }

  @Override
  public boolean touch(String path) {
    try {
      Files.setLastModifiedTime(resolve(path), FileTime.from(Instant.now()));
      return true;
    } catch (NoSuchFileException missing) {
      return false;
    } catch (IOException failure) {
      throw failed("touch", path, failure);
    }
  }

  @Override
  public void delete(String path) {
    try {
      Path file = resolve(path);
      Files.deleteIfExists(checksumOf(file));
      Files.deleteIfExists(file);
    } catch (IOException failure) {
      throw failed("delete", path, failure);
    }
  }

  @Override
  public void deleteTree(String folder) {
    try {
      deleteTree(resolve(folder));
    } catch (IOException failure) {
      throw failed("delete", folder, failure);
    }
  }

  private static void deleteTree(Path path) throws IOException {
    for (int round = 1; ; round++) {
      try {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
          try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
            for (Path child : children) {
              deleteTree(child);
            }
          }
        }
        Files.deleteIfExists(path);
        return;
      } catch (NoSuchFileException alreadyGone) {
        return;
      } catch (DirectoryNotEmptyException someoneStillWrites) {
        if (round == TREE_DELETE_ROUNDS) {
          throw someoneStillWrites;
        }
      }
    }
  }

  @Override
  public void requireAtomicCreate() {
    // A disk without hard links fails the first exclusive create, before anything is published.
  }

  private static boolean createEmpty(Path file) throws IOException {
    try {
      Files.createFile(file);
    } catch (FileAlreadyExistsException lost) {
      return false;
    }
    appeared(file);
    return true;
  }

  private static boolean createThroughLink(Path file, byte[] content) throws IOException {
    Path temporary = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
    try {
      try (OutputStream out = DurableOutput.to(temporary)) {
        out.write(content);
      }
      return link(temporary, file);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  /** A rename would replace its target. A hard link is as atomic, and refuses to. */
  private static boolean link(Path existing, Path name) throws IOException {
    try {
      Files.createLink(name, existing);
    } catch (FileAlreadyExistsException lost) {
      return false;
    }
    appeared(name);
    return true;
  }

  private static void appeared(Path file) throws IOException {
    // Hadoop readers fail on a checksum that an earlier file of this name left behind.
    Files.deleteIfExists(checksumOf(file));
    try (FileChannel folder = FileChannel.open(file.getParent())) {
      folder.force(true);
    }
  }

  private static Optional<StorageEntry> entry(Path path) throws IOException {
    try {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      return Optional.of(
          new StorageEntry(
              String.valueOf(path.getFileName()),
              attributes.isDirectory(),
              attributes.size(),
              attributes.lastModifiedTime().toMillis()));
    } catch (NoSuchFileException missing) {
      return Optional.empty();
    }
  }

  private static boolean isChecksum(String name) {
    return name.startsWith(".") && name.endsWith(".crc");
  }

  private static Path checksumOf(Path file) {
    return file.resolveSibling("." + file.getFileName() + ".crc");
  }

  private Path prepare(String path) throws IOException {
    Path file = resolve(path);
    Path folder = requireNonNull(file.getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    return file;
  }

  private Path resolve(String path) {
    return root.resolve(RelativePaths.inside(location, path));
  }

  private StorageException failed(String verb, String path, IOException cause) {
    return new StorageException(verb, locationOf(path), cause);
  }
}

package dev.windrow.table.storage;

import static java.util.Objects.requireNonNull;

import dev.windrow.table.WindrowException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * A folder on local disk. Hadoop's local file system creates neither exclusively nor durably and
 * forks a process for each file, so this class calls the JDK instead.
 */
public final class LocalStorage implements Storage {
  /** Opens plain paths and {@code file:} URIs. */
  public static final class Provider implements StorageProvider {
    @Override
    public String scheme() {
      return "";
    }

    @Override
    public Storage open(String location, Map<String, String> settings) {
      try {
        Path path = Path.of(Storages.LOCAL_SCHEME.matcher(location).replaceFirst(""));
        // Two spellings of one folder must not become two tables in the event log.
        return new LocalStorage(Files.exists(path) ? path.toRealPath() : path);
      } catch (InvalidPathException invalid) {
        throw new WindrowException(
            "'%s' is not a path: %s.".formatted(location, invalid.getReason()), invalid);
      } catch (IOException failure) {
        throw new StorageException("open", location, failure);
      }
    }
  }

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
      return LocalListing.of(resolve(folder));
    } catch (NoSuchFileException | NotDirectoryException missing) {
      return List.of();
    } catch (IOException failure) {
      throw failed("list", folder, failure);
    }
  }

  @Override
  public Optional<StorageEntry> stat(String path) {
    try {
      Path file = resolve(path);
      return Optional.of(
          LocalListing.toEntry(
              String.valueOf(file.getFileName()),
              Files.readAttributes(file, BasicFileAttributes.class)));
    } catch (NoSuchFileException missing) {
      return Optional.empty();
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
      if (!file.startsWith(root) && !file.startsWith(root.toRealPath())) {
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
      Path file = resolveAndCreateParent(path);
      Files.deleteIfExists(checksumOf(file));
      return new DurableOutput(file);
    } catch (IOException failure) {
      throw failed("create", path, failure);
    }
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    try {
      Path file = resolveAndCreateParent(path);
      // An empty file is whole from the start, and marker folders tolerate no temporary names.
      return content.length == 0 ? createEmpty(file) : createThroughLink(file, content);
    } catch (IOException failure) {
      throw failed("create", path, failure);
    }
  }

  @Override
  public boolean moveIfAbsent(String from, String to) {
    try {
      boolean moved = link(resolve(from), resolveAndCreateParent(to));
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
  public void backdate(String path, Instant modified) {
    try {
      Files.setLastModifiedTime(resolve(path), FileTime.from(modified));
    } catch (IOException failure) {
      throw failed("backdate", path, failure);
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
      } catch (DirectoryNotEmptyException refilled) {
        if (round == TREE_DELETE_ROUNDS) {
          throw refilled;
        }
      }
    }
  }

  @Override
  public void requireAtomicCreate() {
    // A disk without hard links fails the first exclusive create, before anything is published.
  }

  @Override
  public boolean supports(Capability capability) {
    return capability == Capability.CONDITIONAL_CREATE || capability == Capability.RENAME;
  }

  private static boolean createEmpty(Path file) throws IOException {
    try {
      Files.createFile(file);
    } catch (FileAlreadyExistsException lost) {
      return false;
    }
    finishCreation(file);
    return true;
  }

  private static boolean createThroughLink(Path file, byte[] content) throws IOException {
    Path temporary = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
    try {
      try (OutputStream out = new DurableOutput(temporary)) {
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
    finishCreation(name);
    return true;
  }

  private static void finishCreation(Path file) throws IOException {
    // Hadoop readers fail on a checksum that an earlier file of this name left behind.
    Files.deleteIfExists(checksumOf(file));
    try (FileChannel folder = FileChannel.open(file.getParent())) {
      folder.force(true);
    }
  }

  /** Whether this is the name of a checksum file that Hadoop keeps beside a local file. */
  public static boolean isChecksum(String name) {
    return name.startsWith(".") && name.endsWith(".crc");
  }

  public static Path checksumOf(Path file) {
    return file.resolveSibling("." + file.getFileName() + ".crc");
  }

  private Path resolveAndCreateParent(String path) throws IOException {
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

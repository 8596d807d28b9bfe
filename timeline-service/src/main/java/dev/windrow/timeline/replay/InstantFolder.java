package dev.windrow.timeline.replay;

import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.StorageException;
import dev.windrow.table.timeline.InstantFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Writes instant files back. Each name is built from a parsed instant, so no event can lead out of
 * the folder.
 */
public final class InstantFolder {
  private InstantFolder() {}

  /** Writes all of them or none, with their modification times, and over nothing. */
  public static void write(Replay replay, List<LoggedFile> files, Path folder) {
    requireNoInstants(folder);
    List<Path> written = new ArrayList<>();
    try {
      replay.readWhole(
          files, (file, whole) -> create(folder.resolve(file.file().name()), whole, written));
    } catch (RuntimeException failure) {
      for (Path path : written) {
        try {
          Files.deleteIfExists(path);
        } catch (IOException left) {
          failure.addSuppressed(left);
        }
      }
      throw failure;
    }
  }

  private static void requireNoInstants(Path folder) {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new WindrowException("%s is a file. Name a new or empty folder.".formatted(folder));
    }
    try (Stream<Path> entries = Files.list(Files.createDirectories(folder))) {
      Optional<InstantFile> other =
          entries
              .flatMap(entry -> InstantFile.parse(entry.getFileName().toString()).stream())
              .findAny();
      if (other.isPresent()) {
        throw new WindrowException(
            "%s already has instant files, such as %s. Name a new or empty folder."
                .formatted(folder, other.get()));
      }
    } catch (IOException failure) {
      throw new StorageException("write into", folder.toString(), failure);
    }
  }

  private static void create(Path path, Chunks.Whole whole, List<Path> written) {
    try {
      try (OutputStream out = Files.newOutputStream(path, StandardOpenOption.CREATE_NEW)) {
        written.add(path);
        out.write(whole.content());
      }
      if (whole.modifiedMillis() > 0) {
        // Table version 6 takes this for the completion time.
        Files.setLastModifiedTime(path, FileTime.fromMillis(whole.modifiedMillis()));
      }
    } catch (IOException failure) {
      throw new StorageException("write", path.toString(), failure);
    }
  }
}

package dev.windrow.table.archive;

import dev.windrow.table.TableVersion;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The instants that Hudi's archiver has moved off the active timeline. */
public final class ArchivedTimeline {
  private final Archive archive;

  /**
   * Names an archive, which need not exist.
   *
   * @param folder relative to the table, such as {@code .hoodie/timeline/history}
   */
  public ArchivedTimeline(Storage storage, TableVersion version, String folder) {
    archive =
        version.hasSecondLayout()
            ? new HistoryArchive(storage, folder)
            : new LogArchive(storage, folder);
  }

  /**
   * Gives each archived instant file once, oldest archive file first, without holding them all.
   *
   * <p>Versions 8 and 9 keep the exact bytes of the completed file and of at most one pending file,
   * the one with the plan. Version 6 keeps every file but a rollback's plan, and gives bytes that
   * mean the same as the original's.
   *
   * @param from the earliest instant to give
   * @throws WindrowException if the archive is damaged
   */
  public void forEachFile(
      Predicate<InstantTime> wanted,
      Optional<InstantTime> from,
      BiConsumer<InstantFile, byte[]> action) {
    // An archiver that dies before it has deleted the active files archives them again.
    Set<InstantFile> given = new HashSet<>();
    archive.read(
        time -> from.filter(time::isBefore).isEmpty() && wanted.test(time),
        from,
        file -> {
          if (given.add(file.name())) {
            action.accept(file.name(), file.content());
          }
        });
  }
}

package dev.windrow.table.archive;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.TableVersion;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.AvroTrees;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineEntry;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The instants that an archiver, Hudi's or Windrow's, has moved off the active timeline. */
public final class ArchivedTimeline {
  private final ArchiveLayout archive;

  /** Names the archive in a folder relative to the table. The folder need not exist. */
  public ArchivedTimeline(Storage storage, TableVersion version, String folder) {
    archive =
        version.archivesToHistoryTree()
            ? new LsmArchive(storage, folder)
            : new LogArchive(storage, folder);
  }

  /**
   * Gives each archived instant file once, oldest archive file first, without holding them all.
   *
   * <p>Windrow keeps every file byte for byte. On versions 8 and 9, Hudi keeps the exact bytes of
   * the completed file and of at most one pending file, the one with the plan. On version 6 it
   * keeps every file but a rollback's plan, in bytes that mean the same as the original's.
   *
   * @param from the earliest instant to give
   * @throws WindrowException if the archive is damaged
   */
  public void forEach(
      Predicate<InstantTime> wanted, Optional<InstantTime> from, Consumer<ArchivedFile> action) {
    // Hudi archives an instant again if it died before it had deleted the active files.
    Set<InstantFile> given = new HashSet<>();
    archive.read(
        time -> from.filter(time::isBefore).isEmpty() && wanted.test(time),
        from,
        file -> {
          if (given.add(file.name())) {
            action.accept(file);
          }
        });
  }

  /** Like {@link #forEach}, but passes each file's name and content. */
  public void forEachFile(
      Predicate<InstantTime> wanted,
      Optional<InstantTime> from,
      BiConsumer<InstantFile, byte[]> action) {
    forEach(wanted, from, file -> action.accept(file.name(), file.content()));
  }

  /** The archived files of one time. */
  public List<ArchivedFile> filesAt(InstantTime time) {
    List<ArchivedFile> files = new ArrayList<>();
    forEach(time::equals, Optional.of(time), files::add);
    return files;
  }

  /** Whether a write of this time completed and was archived, and was not rolled back instead. */
  public boolean hasWrite(InstantTime time) {
    return filesAt(time).stream()
        .anyMatch(
            file -> file.name().state() == State.COMPLETED && file.name().action().writesData());
  }

  /** Whether an archived rollback undid the instant of this time. */
  public boolean hasRollbackOf(InstantTime time) {
    Set<String> undone = new HashSet<>();
    forEach(
        later -> true,
        Optional.of(time),
        file -> {
          if (file.name().action() == Action.ROLLBACK && file.name().state() == State.COMPLETED) {
            undone.addAll(targetsOf(file));
          }
        });
    return undone.contains(time.text());
  }

  /** A file's original bytes, if the archive has kept them exactly and can be read. */
  public Optional<byte[]> exactBytes(InstantFile name) {
    return ArchiveLayout.unlessDamaged(() -> filesAt(name.time()), List.<ArchivedFile>of()).stream()
        .filter(file -> file.name().equals(name) && file.isExact())
        .map(ArchivedFile::content)
        .findFirst();
  }

  /** The completed instants among these that the archive does not hold yet. */
  public List<TimelineInstant> lacking(List<TimelineInstant> instants) {
    Set<InstantTime> times = instants.stream().map(TimelineInstant::time).collect(toSet());
    Set<InstantFile> held = new HashSet<>();
    times.stream()
        .min(Comparator.naturalOrder())
        .ifPresent(
            oldest -> forEach(times::contains, Optional.of(oldest), file -> held.add(file.name())));
    return instants.stream().filter(instant -> !held.contains(instant.file())).toList();
  }

  /**
   * Moves completed instants here from the active timeline. It can be run again from wherever it
   * was cut short.
   *
   * @param timeline read under this lock
   * @param instants oldest first, and with no write left out among them
   */
  public void move(Transaction transaction, Timeline timeline, List<TimelineInstant> instants) {
    List<TimelineInstant> fresh = lacking(instants);
    if (!fresh.isEmpty()) {
      archive.append(transaction, timeline, fresh);
    }
    List<InstantFile> files =
        instants.stream()
            .flatMap(instant -> instant.entries().stream())
            .map(TimelineEntry::file)
            .toList();
    // Completed files go last, since an instant without one looks pending. They go oldest first,
    // since the data files of an instant in a gap of the timeline would count as uncommitted.
    // The others keep their order too, or the timeline service could miss one. So none go in bulk.
    for (InstantFile file :
        files.stream()
            .sorted(Comparator.comparing(name -> name.state() == State.COMPLETED))
            .toList()) {
      transaction.requireLock();
      transaction.table().storage().deleteFiles(List.of(timeline.pathOf(file)));
    }
  }

  private static List<String> targetsOf(ArchivedFile rollback) {
    try {
      return Json.list(
          AvroTrees.readContainer(rollback.content()).path("commitsRollback"), JsonNode::asText);
    } catch (MalformedException emptyOrDamaged) {
      return List.of();
    }
  }
}

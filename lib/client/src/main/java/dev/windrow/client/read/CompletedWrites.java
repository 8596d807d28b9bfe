package dev.windrow.client.read;

import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A table's completed writes, services included, in the order in which they completed. */
record CompletedWrites(List<CompletedWrites.Entry> entries) {

  /** Shorter durations are ignored: copying a table gives its files close times in any order. */
  private static final Duration MIN_RELIABLE_DURATION = Duration.ofMillis(50);

  /**
   * One completed write.
   *
   * @param isStamped whether the timeline records its completion time, which is otherwise an
   *     estimate
   */
  record Entry(
      InstantTime time,
      InstantTime completedAt,
      boolean isStamped,
      Supplier<CommitMetadata> metadata) {}

  /** Reads the active timeline, and the archive from a time on. */
  static CompletedWrites of(Table table, Timeline timeline, Optional<InstantTime> archivedFrom) {
    List<Entry> unstamped = new ArrayList<>();
    List<Entry> stamped = new ArrayList<>();
    if (archivedFrom.isPresent()) {
      table
          .archive()
          .forEachFile(
              time -> timeline.write(time).isEmpty() && timeline.isCommitted(time),
              archivedFrom,
              (file, bytes) -> {
                if (file.state() == State.COMPLETED && file.action().writesData()) {
                  boolean isStamped = file.completion().isPresent();
                  InstantTime end = file.completion().orElse(file.time());
                  (isStamped ? stamped : unstamped)
                      .add(
                          new Entry(file.time(), end, isStamped, () -> decode(table, file, bytes)));
                }
              });
    }
    List<TimelineInstant> byFileTime = new ArrayList<>();
    for (TimelineInstant write : timeline.completedWrites()) {
      if (write.file().completion().isPresent()) {
        stamped.add(
            new Entry(write.time(), write.completionOrder(), true, () -> timeline.metadata(write)));
      } else if (timeline.isBeforeStart(write.time())
          && unstamped.stream().anyMatch(archived -> archived.time.isAfter(write.time()))) {
        // Archival has passed this saved commit, so it takes its place among the archived ones.
        unstamped.add(new Entry(write.time(), write.time(), false, () -> timeline.metadata(write)));
      } else {
        insert(write, byFileTime);
      }
    }
    unstamped.sort(Comparator.comparing(Entry::time));
    for (TimelineInstant write : byFileTime) {
      unstamped.add(
          new Entry(
              write.time(), estimatedCompletion(write), false, () -> timeline.metadata(write)));
    }
    stamped.sort(Comparator.comparing(Entry::completedAt).thenComparing(Entry::time));
    return new CompletedWrites(Stream.concat(unstamped.stream(), stamped.stream()).toList());
  }

  /** Selects the writes that a reader at this checkpoint has not seen. */
  Predicate<Entry> after(Checkpoint checkpoint) {
    List<InstantTime> order = entries.stream().map(Entry::time).toList();
    int place = order.indexOf(checkpoint.time());
    Set<InstantTime> later = new HashSet<>(checkpoint.slow());
    if (place >= 0) {
      later.addAll(order.subList(place + 1, order.size()));
    }
    return entry ->
        !checkpoint.quick().contains(entry.time)
            && (later.contains(entry.time)
                || (place < 0 && entry.completedAt.isAfter(checkpoint.time())));
  }

  /** Returns the checkpoint of a reader that has seen these writes and no others. */
  Checkpoint checkpoint(Predicate<Entry> isSeen, Timeline timeline) {
    List<Entry> seen = entries.stream().filter(isSeen).toList();
    if (seen.isEmpty()) {
      return Checkpoint.START;
    }
    Entry last = seen.get(seen.size() - 1);
    InstantTime newest = Collections.max(seen, Comparator.comparing(Entry::time)).time;
    // Once version 6 archives these writes, they are ordered by start time alone.
    Stream<InstantTime> passed =
        Stream.concat(
                entries.subList(0, entries.indexOf(last)).stream(),
                entries.stream().filter(entry -> !last.isStamped && entry.time.isBefore(last.time)))
            .filter(isSeen.negate())
            .map(Entry::time)
            .distinct();
    Stream<InstantTime> pending =
        timeline.pendingChanges().stream().map(TimelineInstant::time).filter(newest::isAfter);
    List<InstantTime> quick =
        last.isStamped
            ? List.of()
            : seen.stream().map(Entry::time).filter(last.time::isBefore).toList();
    return new Checkpoint(last.time, Stream.concat(passed, pending).toList(), quick);
  }

  /** Inserts a write after those that began earlier, but before any that completed after it. */
  private static void insert(TimelineInstant write, List<TimelineInstant> order) {
    int place = order.size();
    while (place > 0
        && duration(order.get(place - 1)).compareTo(MIN_RELIABLE_DURATION) >= 0
        && endedAt(order.get(place - 1)).isAfter(endedAt(write))) {
      place--;
    }
    order.add(place, write);
  }

  private static InstantTime estimatedCompletion(TimelineInstant write) {
    return write
        .time()
        .toDateTime()
        .filter(start -> !duration(write).isNegative())
        .map(start -> InstantTime.of(start.plus(duration(write))))
        .orElse(write.time());
  }

  private static Duration duration(TimelineInstant write) {
    return Duration.between(write.startedAt(), endedAt(write));
  }

  private static Instant endedAt(TimelineInstant write) {
    return write.entries().get(write.entries().size() - 1).modified();
  }

  private static CommitMetadata decode(Table table, InstantFile file, byte[] bytes) {
    try {
      return CommitCodec.decode(file, bytes);
    } catch (MalformedException damage) {
      throw new WindrowException(
          "The archived %s of %s is damaged: %s."
              .formatted(file, table.location(), damage.getMessage()),
          damage);
    }
  }
}

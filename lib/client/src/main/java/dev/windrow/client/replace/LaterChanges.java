package dev.windrow.client.replace;

import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the commits that changed rows after some point, in the archive too. */
final class LaterChanges {
  private LaterChanges() {}

  /**
   * Each partition whose rows changed between two readings of the timeline, with one such commit.
   */
  static Map<String, InstantTime> between(Table table, Timeline then, Timeline now) {
    Map<String, InstantTime> changed = new TreeMap<>();
    BiConsumer<InstantTime, CommitMetadata> note =
        (time, commit) ->
            Stream.concat(
                    commit.writeStats().stream().map(WriteStat::group), commit.replaced().stream())
                .forEach(group -> changed.putIfAbsent(group.partition(), time));
    now.completedChanges().stream()
        .filter(write -> !then.isCommitted(write.time()))
        .forEach(write -> note.accept(write.time(), now.metadata(write)));
    Optional<InstantTime> earliest =
        Stream.concat(
                then.pendingChanges().stream().map(TimelineInstant::time),
                then.completedWrites().stream()
                    .map(TimelineInstant::time)
                    .max(Comparator.naturalOrder())
                    .stream())
            .min(Comparator.naturalOrder());
    if (earliest.map(now::isBeforeStart).orElse(true)) {
      forEachArchived(
          table,
          time -> !then.isCommitted(time),
          earliest,
          (time, commit) -> {
            if (!commit.isService()) {
              note.accept(time, commit);
            }
          });
    }
    return changed;
  }

  /** Gives the wanted commits of the archive, those of table services too. */
  static void forEachArchived(
      Table table,
      Predicate<InstantTime> wanted,
      Optional<InstantTime> from,
      BiConsumer<InstantTime, CommitMetadata> action) {
    table
        .archive()
        .forEachFile(
            wanted,
            from,
            (file, bytes) -> {
              if (file.state() == State.COMPLETED && file.action().writesData()) {
                try {
                  action.accept(file.time(), CommitCodec.decode(file, bytes));
                } catch (MalformedException damage) {
                  throw new WindrowException(
                      "Cannot tell which partitions of %s its archived commit %s wrote: %s."
                          .formatted(table.location(), file.time(), damage.getMessage()),
                      damage);
                }
              }
            });
  }
}

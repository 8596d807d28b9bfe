package dev.windrow.services.archival;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.windrow.table.Table;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.position.IngestNotes;
import dev.windrow.table.schema.SchemaVersion;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.undo.LaterWrites;
import dev.windrow.table.undo.Savepoints;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds the commits in which writers look up the schema and their checkpoints. */
record WriterStateHolds(
    List<TimelineInstant> byStart,
    Map<InstantTime, CommitMetadata> commits,
    Pattern checkpointKeys,
    Optional<InstantTime> lastIngested) {
  /** Matches Hudi Streamer's key for each checkpoint format, and its optional side keys. */
  private static final Pattern STREAMER = Pattern.compile("(?:delta)?streamer\\.checkpoint\\.(.+)");

  static WriterStateHolds read(Table table, Timeline timeline) {
    Pattern keys = table.settings().get(ArchiveSettings.CHECKPOINT_KEYS);
    List<TimelineInstant> writes = timeline.completedWrites();
    return new WriterStateHolds(
        writes,
        writes.stream().collect(toMap(TimelineInstant::time, timeline::metadata)),
        keys,
        IngestNotes.latest(timeline).map(notes -> notes.order().instant()));
  }

  /**
   * Holds the commits that would have the latest checkpoints and schema after a restore to each
   * savepoint.
   */
  static List<ArchivalHold> ofSavepoints(Table table, Timeline timeline) {
    String reason =
        "a restore to %s needs the checkpoint or schema in commit %s, until that savepoint is"
            + " deleted";
    List<ArchivalHold> holds = new ArrayList<>();
    for (InstantTime saved : Savepoints.on(timeline)) {
      timeline.write(saved).stream()
          .map(write -> new LaterWrites(table, write).on(timeline))
          .flatMap(undone -> read(table, timeline.without(undone::contains)).holds().stream())
          .map(ArchivalHold::keepFrom)
          .filter(saved::isAfter)
          .forEach(
              needed -> holds.add(ArchivalHold.Kind.SAVEPOINT.at(needed, reason, saved, needed)));
    }
    return holds;
  }

  /** Readers differ in whether the last commit is the last to begin or to end, so both are held. */
  List<ArchivalHold> holds() {
    List<TimelineInstant> byEnd =
        byStart.stream().sorted(Comparator.comparing(TimelineInstant::completionOrder)).toList();
    // Hudi Streamer reads only deltacommits, so a compaction that repeats its checkpoint won't do.
    List<TimelineInstant> deltaCommits =
        byStart.stream().filter(write -> write.action() == Action.DELTA_COMMIT).toList();
    // Hudi reads the history of column ids only from the file of an active write.
    List<TimelineInstant> withColumnIds =
        byStart.stream()
            .filter(write -> metadata(write).extra().containsKey(SchemaVersion.KEY))
            .toList();
    return Stream.concat(
            Stream.of(byStart, byEnd, deltaCommits, ingested()).flatMap(this::checkpoints),
            Stream.of(byStart, byEnd, withColumnIds).flatMap(writes -> schema(writes).stream()))
        .toList();
  }

  /** The commit with ingestion's position, unless another writer has moved its checkpoint since. */
  private List<TimelineInstant> ingested() {
    return byStart.stream()
        .filter(
            write ->
                lastIngested
                    .filter(
                        time ->
                            write.time().equals(time)
                                || (write.time().isAfter(time)
                                    && !metadata(write).isService()
                                    && !metadata(write).extra().containsKey(IngestNotes.KEY)))
                    .isPresent())
        .toList();
  }

  private Stream<ArchivalHold> checkpoints(List<TimelineInstant> writes) {
    Map<String, ArchivalHold> last = new TreeMap<>();
    for (TimelineInstant write : writes) {
      for (Map.Entry<String, String> extra : metadata(write).extra().entrySet()) {
        String key = extra.getKey();
        if (checkpointKeys.matcher(key).matches() && !extra.getValue().isEmpty()) {
          ArchivalHold hold =
              ArchivalHold.Kind.CHECKPOINT.at(
                  write.time(),
                  "the %s is the last with the checkpoint %s, until its writer commits again or %s"
                      + " leaves it out",
                  ArchivalHold.name(write),
                  key,
                  ArchiveSettings.CHECKPOINT_KEYS.key());
          ownersOf(key, extra.getValue()).forEach(owner -> last.put(owner, hold));
        }
      }
    }
    return last.values().stream();
  }

  /** Spark's streaming sinks share one key, whose value is a JSON object with each sink's name. */
  private static List<String> ownersOf(String key, String value) {
    Matcher streamer = STREAMER.matcher(key);
    if (streamer.matches()) {
      return streamer.group(1).startsWith("key") ? List.of("streamer.checkpoint") : List.of();
    }
    if (key.equals("_hudi_streaming_sink_checkpoint")) {
      try {
        return Json.parseObject(value.getBytes(UTF_8))
            .propertyStream()
            .map(sink -> key + ":" + sink.getKey())
            .toList();
      } catch (MalformedException plainValue) {
        return List.of(key);
      }
    }
    return List.of(key);
  }

  /** A table service's commit may carry an old schema, so it counts only if no writer's has one. */
  private Optional<ArchivalHold> schema(List<TimelineInstant> writes) {
    String reason = "the %s is the last with the table's schema, until rows are written again";
    List<TimelineInstant> carriers =
        writes.stream().filter(write -> metadata(write).schema().isPresent()).toList();
    return carriers.stream()
        .filter(write -> !metadata(write).isService())
        .reduce((earlier, later) -> later)
        .or(() -> carriers.stream().reduce((earlier, later) -> later))
        .map(write -> ArchivalHold.Kind.SCHEMA.at(write.time(), reason, ArchivalHold.name(write)));
  }

  private CommitMetadata metadata(TimelineInstant write) {
    return Objects.requireNonNull(commits.get(write.time()));
  }
}

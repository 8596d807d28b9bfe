package dev.windrow.table.transaction;

import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.schema.SchemaVersion;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The extra metadata that a commit repeats, because writers look for it in the latest commits. */
public final class RollingMetadata {
  public static final Setting<List<String>> KEYS =
      Setting.list(
          "hoodie.write.rolling.metadata.keys",
          "",
          "Keys of commit metadata whose latest values every commit repeats. Give it the value that"
              + " the table's Hudi writers have.");
  public static final Setting<Integer> LOOKBACK =
      Setting.integer(
          "hoodie.write.rolling.metadata.timeline.lookback.commits",
          "10",
          "How many of the latest commits are searched for those keys.");

  /** Hudi's Kafka Connect sink reads its offsets from the last commit or deltacommit alone. */
  private static final String CONNECT_OFFSETS = "kafka.commit.offsets";

  /** Where file names have no completion time, Hudi takes the time of the completed file. */
  private static final Comparator<TimelineInstant> BY_COMPLETION =
      Comparator.comparing(
              (TimelineInstant write) ->
                  write.file().completion().map(InstantTime::text).orElse(""))
          .thenComparing(write -> write.entries().get(write.entries().size() - 1).modified())
          .thenComparing(TimelineInstant::time);

  private RollingMetadata() {}

  /** A completing commit's schema and repeated keys. The timeline was read under the lock. */
  public static Map<String, String> withSchema(
      Table table, Timeline timeline, Action action, TableSchema schema) {
    Map<String, String> extra = new HashMap<>();
    List<TimelineInstant> recent =
        timeline.completedWrites().stream()
            .sorted(BY_COMPLETION.reversed())
            .limit(table.settings().get(LOOKBACK))
            .toList();
    for (String key : table.settings().get(KEYS)) {
      recent.stream()
          .flatMap(write -> value(timeline, write, key).stream())
          .findFirst()
          .ifPresent(value -> extra.put(key, value));
    }
    Action ofWriters = table.properties().isMergeOnRead() ? Action.DELTA_COMMIT : Action.COMMIT;
    if (action.completesAs() == ofWriters) {
      timeline.completedWrites().stream()
          .filter(write -> write.action() == ofWriters)
          .reduce((earlier, later) -> later)
          .flatMap(last -> value(timeline, last, CONNECT_OFFSETS))
          .ifPresent(offsets -> extra.putIfAbsent(CONNECT_OFFSETS, offsets));
    }
    extra.put(CommitMetadata.SCHEMA_KEY, schema.json());
    schema.ids().ifPresent(ids -> extra.put(SchemaVersion.KEY, ids.version().json()));
    return extra;
  }

  private static Optional<String> value(Timeline timeline, TimelineInstant write, String key) {
    return Optional.ofNullable(timeline.metadata(write).extra().get(key))
        .filter(value -> !value.isEmpty());
  }
}

package dev.windrow.client;

import dev.windrow.client.input.Input;
import dev.windrow.client.input.InputReader;
import dev.windrow.client.input.InputRequirements;
import dev.windrow.client.write.IngestMode;
import dev.windrow.client.write.IngestTable;
import dev.windrow.client.write.IngestWrite;
import dev.windrow.client.write.RejectedRow;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.position.OffsetRange;
import dev.windrow.table.position.Progress;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.testkit.HookedStorage;
import dev.windrow.testkit.Scores;
import dev.windrow.testkit.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** A worker that ingests rows of {@link Scores} from the topic {@code t}. */
record Ingestion(TestTable table, IngestTable target) {
  static final String TOPIC_ID = "id-1";

  Ingestion(TestTable table, IngestMode mode) {
    this(table, mode, HookedStorage.Hook.NONE);
  }

  Ingestion(TestTable table, IngestMode mode, HookedStorage.Hook hook) {
    this(
        table,
        new IngestTable(table.tables(hook), table.location(), TestTable.NO_SERVICES, "t", mode));
  }

  /** One partition's range, in which a start of -1 means that none is stored. */
  static Progress read(int partition, long from, long until) {
    return Progress.of(
        TOPIC_ID,
        List.of(
            new OffsetRange(
                partition, from < 0 ? OptionalLong.empty() : OptionalLong.of(from), until)));
  }

  static List<RejectedRow> add(IngestWrite write, String... rows) {
    List<RejectedRow> rejected = new ArrayList<>();
    try (RewriteThreads workers = new RewriteThreads(1);
        InputReader reader =
            InputReader.open(
                List.of(Input.records(Scores.rows(rows))),
                InputRequirements.wholeRows(Scores.SCHEMA, List.of()),
                Settings.DEFAULTS,
                workers)) {
      reader.forEachBatch(batch -> rejected.addAll(write.add(batch)));
    }
    return rejected;
  }

  IngestWrite begin(String... rows) {
    IngestWrite write = target.begin(Scores.SCHEMA, Map.of());
    add(write, rows);
    return write;
  }

  Commit commit(Progress progress, String... rows) {
    try (IngestWrite write = begin(rows)) {
      return write.commit(progress);
    }
  }

  /** The offsets that a worker finds when it starts. */
  Map<Integer, Long> offsets() {
    return new Ingestion(table, IngestMode.APPEND).target.position().offsets();
  }

  Map<String, String> lastExtra() {
    Timeline timeline = table.timeline();
    return timeline
        .metadata(timeline.completedWrites().get(timeline.completedWrites().size() - 1))
        .extra();
  }
}

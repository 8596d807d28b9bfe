package dev.windrow.table.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Optional;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.example.data.Group;

/** One archived instant of version 8 or 9: its completed file, and a pending one if it was kept. */
record HistoryRow(ArchivedFile completed, Optional<ArchivedFile> pending) {
  static HistoryRow of(Group row) throws IOException {
    InstantTime time = new InstantTime(text(row, "instantTime"));
    String word = text(row, "action");
    Action action = Action.of(word).orElseThrow(() -> new IOException("unknown action " + word));
    Optional<InstantTime> completion =
        Optional.of(text(row, "completionTime")).filter(InstantTime::isValid).map(InstantTime::new);
    byte[] plan = bytes(row, "plan");
    return new HistoryRow(
        new ArchivedFile(InstantFile.completed(time, action, completion), bytes(row, "metadata")),
        plan.length == 0
            ? Optional.empty()
            : Optional.of(new ArchivedFile(nameOfPlan(time, action, plan), plan)));
  }

  /** A row names only the completed action, so the pending one follows from there being a plan. */
  private static InstantFile nameOfPlan(InstantTime time, Action completed, byte[] plan)
      throws IOException {
    return switch (completed) {
      case COMMIT -> InstantFile.requested(time, Action.COMPACTION);
      case DELTA_COMMIT -> InstantFile.requested(time, Action.LOG_COMPACTION);
      case REPLACE_COMMIT -> nameOfReplacePlan(time, plan);
      default -> InstantFile.requested(time, completed);
    };
  }

  /** For an overwrite, the archiver keeps the inflight file in place of the plan. */
  private static InstantFile nameOfReplacePlan(InstantTime time, byte[] plan) throws IOException {
    if (plan[0] == DataFileConstants.MAGIC[0]) {
      try (DataFileStream<GenericRecord> records =
          new DataFileStream<>(new ByteArrayInputStream(plan), new GenericDatumReader<>())) {
        if (records.getSchema().getField("clusteringPlan") != null) {
          boolean clusters = "CLUSTER".equals(String.valueOf(records.next().get("operationType")));
          return InstantFile.requested(time, clusters ? Action.CLUSTERING : Action.REPLACE_COMMIT);
        }
      }
    }
    return InstantFile.inflight(time, Action.REPLACE_COMMIT);
  }

  private static String text(Group row, String column) {
    return new String(bytes(row, column), UTF_8);
  }

  private static byte[] bytes(Group row, String column) {
    return row.getFieldRepetitionCount(column) == 0
        ? new byte[0]
        : row.getBinary(column, 0).getBytes();
  }
}

package dev.windrow.table.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.table.codec.AvroTrees;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.InstantTime;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The plan and the metadata of a restore, and the metadata of the savepoint that it goes to. */
public final class RestoreCodec {
  private RestoreCodec() {}

  public static RestorePlan decodePlan(byte[] bytes) {
    JsonNode plan = AvroTrees.readContainer(bytes);
    Map<InstantTime, String> writes = new LinkedHashMap<>();
    for (JsonNode write : plan.path("instantsToRollback")) {
      writes.put(
          InstantTime.parse(Json.text(write, "commitTime"))
              .orElseThrow(() -> new MalformedException("it names a write without a time")),
          Json.text(write, "action"));
    }
    return new RestorePlan(
        InstantTime.parse(Json.text(plan, "savepointToRestoreTimestamp")), writes);
  }

  public static byte[] encodePlan(RestorePlan plan) {
    ObjectNode tree = Json.object();
    plan.savepoint().ifPresent(saved -> tree.put("savepointToRestoreTimestamp", saved.text()));
    ArrayNode writes = tree.putArray("instantsToRollback");
    plan.writes().forEach((time, action) -> writes.add(RollbackCodec.instant(time, action)));
    return TimelineRecords.SCHEMAS.write("HoodieRestorePlan", tree);
  }

  /**
   * Encodes the completed file. It must name every undone write: Hudi 0.15 would otherwise skip
   * that write's update of the metadata table, on which the restore's own update builds.
   *
   * @param rollbacks what was done for each write, with the sizes of the logs that stay
   */
  public static byte[] encodeMetadata(
      InstantTime time,
      Map<RollbackPlan, Map<String, Long>> rollbacks,
      Duration took,
      Storage table) {
    ObjectNode tree =
        Json.object()
            .put("startRestoreTime", time.text())
            .put("timeTakenInMillis", took.toMillis());
    ArrayNode times = tree.putArray("instantsToRollback");
    ArrayNode instants = tree.putArray("restoreInstantInfo");
    ObjectNode byWrite = tree.putObject("hoodieRestoreMetadata");
    rollbacks.forEach(
        (rollback, logs) -> {
          times.add(rollback.target().text());
          instants.add(RollbackCodec.instant(rollback.target(), rollback.targetAction()));
          byWrite
              .putArray(rollback.target().text())
              .add(RollbackCodec.metadata(rollback, logs, Duration.ZERO, table));
        });
    return TimelineRecords.SCHEMAS.write("HoodieRestoreMetadata", tree);
  }

  /** Encodes a completed savepoint that keeps these paths from the cleaner. */
  public static byte[] encodeSavepoint(List<String> files, Instant now) {
    ObjectNode tree =
        Json.object()
            .put("savepointedBy", "windrow")
            .put("savepointedAt", now.toEpochMilli())
            .put("comments", "");
    ObjectNode partitions = tree.putObject("partitionMetadata");
    for (String file : files) {
      String path = RelativePaths.parent(file);
      partitions
          .withObjectProperty(path)
          .put("partitionPath", path)
          .withArrayProperty("savepointDataFile")
          .add(RelativePaths.name(file));
    }
    return TimelineRecords.SCHEMAS.write("HoodieSavepointMetadata", tree);
  }
}

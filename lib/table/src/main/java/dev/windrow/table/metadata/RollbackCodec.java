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
import dev.windrow.table.view.LogFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Encodes and decodes the plan and the metadata of a rollback. */
public final class RollbackCodec {
  private RollbackCodec() {}

  public static Optional<RollbackPlan> decodePlan(InstantTime time, byte[] bytes) {
    if (bytes.length == 0) {
      return Optional.empty();
    }
    JsonNode plan = AvroTrees.readContainer(bytes);
    JsonNode target = plan.path("instantToRollback");
    InstantTime targetTime =
        InstantTime.parse(Json.text(target, "commitTime"))
            .orElseThrow(() -> new MalformedException("it names no instant to roll back"));
    List<String> files = new ArrayList<>();
    for (JsonNode request : plan.path("RollbackRequests")) {
      for (JsonNode file : request.path("filesToBeDeleted")) {
        // Only the name is used, because the stored path is absolute and the table may be a copy.
        files.add(
            RelativePaths.join(
                Json.text(request, "partitionPath"), RelativePaths.name(file.asText())));
      }
    }
    return Optional.of(new RollbackPlan(time, targetTime, Json.text(target, "action"), files));
  }

  /** The shared logs of version 6 in which a plan cancels blocks. */
  public static List<String> decodeSharedLogs(byte[] bytes) {
    List<String> logs = new ArrayList<>();
    for (JsonNode request : AvroTrees.readContainer(bytes).path("RollbackRequests")) {
      String partition = Json.text(request, "partitionPath");
      request
          .path("logBlocksToBeDeleted")
          .forEachEntry(
              (log, size) -> logs.add(RelativePaths.join(partition, RelativePaths.name(log))));
    }
    return logs;
  }

  public static byte[] encodePlan(RollbackPlan plan, List<String> sharedLogs, Storage table) {
    ObjectNode tree = Json.object();
    tree.set("instantToRollback", target(plan));
    ArrayNode requests = tree.putArray("RollbackRequests");
    for (String file : plan.files()) {
      request(requests, file, "", "")
          .withArrayProperty("filesToBeDeleted")
          .add(table.locationOf(file));
    }
    for (String path : sharedLogs) {
      LogFile.parse(RelativePaths.name(path), 0)
          .ifPresent(
              log ->
                  request(requests, path, log.fileId(), log.instant().text())
                      .withObjectProperty("logBlocksToBeDeleted")
                      .put(log.name(), 1));
    }
    return TimelineRecords.SCHEMAS.write("HoodieRollbackPlan", tree);
  }

  /** Encodes the completed file. It tells the metadata table the sizes of the logs that stay. */
  public static byte[] encodeMetadata(
      RollbackPlan plan, Map<String, Long> logs, Duration took, Storage table) {
    return TimelineRecords.SCHEMAS.write(
        "HoodieRollbackMetadata", metadata(plan, logs, took, table));
  }

  static ObjectNode metadata(
      RollbackPlan plan, Map<String, Long> logs, Duration took, Storage table) {
    ObjectNode tree =
        Json.object()
            .put("startRollbackTime", plan.time().text())
            .put("timeTakenInMillis", took.toMillis())
            .put("totalFilesDeleted", plan.files().size());
    tree.putArray("commitsRollback").add(plan.target().text());
    tree.putArray("instantsRollback").add(target(plan));
    ObjectNode partitions = tree.putObject("partitionMetadata");
    for (String file : plan.files()) {
      partitionOf(file, partitions)
          .withArrayProperty("successDeleteFiles")
          .add(table.locationOf(file));
    }
    logs.forEach(
        (log, bytes) ->
            partitionOf(log, partitions)
                .withObjectProperty("rollbackLogFiles")
                .put(table.locationOf(log), Math.max(1, bytes)));
    return tree;
  }

  private static ObjectNode request(ArrayNode requests, String path, String fileId, String base) {
    ObjectNode request = requests.addObject().put("partitionPath", RelativePaths.parent(path));
    request.put("fileId", fileId).put("latestBaseInstant", base);
    request.putArray("filesToBeDeleted");
    request.putObject("logBlocksToBeDeleted");
    return request;
  }

  private static ObjectNode target(RollbackPlan plan) {
    return instant(plan.target(), plan.targetAction());
  }

  static ObjectNode instant(InstantTime time, String action) {
    return Json.object().put("commitTime", time.text()).put("action", action);
  }

  private static ObjectNode partitionOf(String file, ObjectNode partitions) {
    String path = RelativePaths.parent(file);
    ObjectNode partition = partitions.withObjectProperty(path).put("partitionPath", path);
    List.of("successDeleteFiles", "failedDeleteFiles").forEach(partition::withArrayProperty);
    List.of("rollbackLogFiles", "logFilesFromFailedCommit").forEach(partition::withObjectProperty);
    return partition;
  }
}

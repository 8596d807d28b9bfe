package dev.windrow.timeline.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.codec.AvroTrees;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the files of plans, cleans, rollbacks and restores say. */
final class ServiceFiles {
  private ServiceFiles() {}

  static boolean undoes(InstantFile file) {
    return file.action() == Action.ROLLBACK || file.action() == Action.RESTORE;
  }

  /** The instants that a plan or its metadata names as undone. */
  static List<InstantTime> targets(byte[] content) {
    return treeOf(content).findValues("commitTime").stream()
        .map(JsonNode::asText)
        .filter(InstantTime::isValid)
        .map(InstantTime::new)
        .toList();
  }

  /**
   * The log files that stay behind in a version 6 table, by path: those of the failed write, and
   * those with the blocks that cancel them.
   */
  static Map<String, Long> logsLeft(byte[] content) {
    Map<String, Long> logs = new HashMap<>();
    for (JsonNode partition : treeOf(content).findParents("partitionPath")) {
      for (String field : List.of("logFilesFromFailedCommit", "rollbackLogFiles")) {
        partition
            .path(field)
            .forEachEntry(
                (path, bytes) -> logs.merge(pathIn(partition, path), bytes.asLong(), Math::max));
      }
    }
    return logs;
  }

  /** The files that a completed clean, rollback or restore deleted, by path. */
  static List<String> deletedFiles(byte[] content) {
    return treeOf(content).findParents("successDeleteFiles").stream()
        .flatMap(
            partition ->
                partition
                    .path("successDeleteFiles")
                    .valueStream()
                    .map(path -> pathIn(partition, path.asText())))
        .toList();
  }

  /** The files that a plan for clustering or compaction reads, by path. */
  static List<String> plannedInputs(byte[] content) {
    return treeOf(content).findParents("deltaFilePaths").stream()
        .flatMap(
            slice ->
                Stream.concat(
                        Stream.of(slice.path("dataFilePath")),
                        slice.path("deltaFilePaths").valueStream())
                    .filter(path -> path.isTextual() && !path.asText().isEmpty())
                    .map(path -> pathIn(slice, path.asText())))
        .toList();
  }

  /** Some records hold absolute paths and others bare names. */
  private static String pathIn(JsonNode partition, String file) {
    return RelativePaths.join(Json.text(partition, "partitionPath"), RelativePaths.name(file));
  }

  private static JsonNode treeOf(byte[] content) {
    try {
      return AvroTrees.readContainer(content);
    } catch (MalformedException emptyOrForeign) {
      return Json.object();
    }
  }
}

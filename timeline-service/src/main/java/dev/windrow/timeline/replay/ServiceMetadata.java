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

/** Extracts instants and file paths from the metadata of plans, cleans, rollbacks and restores. */
final class ServiceMetadata {
  private ServiceMetadata() {}

  static boolean isRollbackOrRestore(InstantFile file) {
    return file.action() == Action.ROLLBACK || file.action() == Action.RESTORE;
  }

  /** Returns the instants that a rollback or restore undoes, from its plan or its metadata. */
  static List<InstantTime> targets(byte[] content) {
    return treeOf(content).findValues("commitTime").stream()
        .map(JsonNode::asText)
        .filter(InstantTime::isValid)
        .map(InstantTime::new)
        .toList();
  }

  /**
   * Returns the sizes, by path, of the log files that a rollback leaves in a version 6 table: those
   * of the failed write, and those with the rollback blocks that cancel them.
   */
  static Map<String, Long> logsLeftByRollback(byte[] content) {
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

  /** Returns the paths of the files that a completed clean, rollback or restore deleted. */
  static List<String> deletedFiles(byte[] content) {
    return filesUnder("successDeleteFiles", content);
  }

  /** Returns the paths of the files that a savepoint keeps. */
  static List<String> savedFiles(byte[] content) {
    return filesUnder("savepointDataFile", content);
  }

  private static List<String> filesUnder(String field, byte[] content) {
    return treeOf(content).findParents(field).stream()
        .flatMap(
            partition ->
                partition.path(field).valueStream().map(path -> pathIn(partition, path.asText())))
        .toList();
  }

  /** Returns the paths of the files that a clustering or compaction plan reads. */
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

  /** Returns a path relative to the table. Hudi records either absolute paths or bare names. */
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

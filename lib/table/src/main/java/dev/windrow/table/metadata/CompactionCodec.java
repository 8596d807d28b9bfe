package dev.windrow.table.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.table.codec.AvroTrees;
import dev.windrow.table.codec.Json;
import dev.windrow.table.storage.RelativePaths;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The plans of compactions and log compactions, which share one record. */
public final class CompactionCodec {
  /** The version whose paths are bare file names. */
  private static final int VERSION = 2;

  private static final double MIB = 1 << 20;
  private static final String LOG_BYTES = "TOTAL_LOG_FILES_SIZE";
  private static final String READ = "TOTAL_IO_READ_MB";

  /** Hudi recognises the plan of a log compaction by this class name. */
  private static final String LOG_COMPACTOR =
      "org.apache.hudi.table.action.compact.LogCompactionExecutionHelper";

  private CompactionCodec() {}

  /** Whether Hudi made this plan, and names no code of a user's to run it. */
  static boolean isStandardHudiPlan(byte[] bytes) {
    JsonNode plan = AvroTrees.readContainer(bytes);
    String compactor = Json.text(plan.path("strategy"), "compactorClassName");
    return !plan.path("extraMetadata").has(PlanNotes.FORMAT_KEY)
        && (compactor.isEmpty() || compactor.equals(LOG_COMPACTOR));
  }

  /** Decodes a plan. An empty file has none. */
  public static Optional<CompactionPlan> decode(Plan.Kind kind, byte[] bytes) {
    if (bytes.length == 0) {
      return Optional.empty();
    }
    JsonNode plan = AvroTrees.readContainer(bytes);
    return Optional.of(
        new CompactionPlan(
            kind,
            Json.list(plan.path("operations"), CompactionCodec::group),
            Json.list(plan.path("missingSchedulePartitions"), JsonNode::asText),
            PlanNotes.from(Json.texts(plan.path("extraMetadata")))));
  }

  public static byte[] encode(CompactionPlan plan) {
    ObjectNode tree = Json.object().put("version", VERSION);
    ArrayNode operations = tree.putArray("operations");
    plan.groups().forEach(group -> fill(operations.addObject(), group));
    plan.notes()
        .map(PlanNotes::toExtraMetadata)
        .orElse(Map.of())
        .forEach(tree.putObject("extraMetadata")::put);
    if (plan.kind() == Plan.Kind.LOG_COMPACTION) {
      tree.put("preserveHoodieMetadata", true);
      tree.putObject("strategy")
          .put("compactorClassName", LOG_COMPACTOR)
          .putObject("strategyParams");
    }
    plan.partitionsLeft().forEach(tree.putArray("missingSchedulePartitions")::add);
    return TimelineRecords.SCHEMAS.write("HoodieCompactionPlan", tree);
  }

  private static ClusteringGroup group(JsonNode operation) {
    ClusteringGroup.Input slice =
        new ClusteringGroup.Input(
            new FileGroupId(Json.text(operation, "partitionPath"), Json.text(operation, "fileId")),
            RelativePaths.name(Json.text(operation, "dataFilePath")),
            ClusteringCodec.logNames(operation));
    JsonNode metrics = operation.path("metrics");
    long logBytes = metrics.path(LOG_BYTES).asLong();
    // Hudi rounds its megabytes down, so a small slice reads as nothing.
    long bytes = Math.max(logBytes, Math.round(metrics.path(READ).asDouble() * MIB));
    return new ClusteringGroup(List.of(slice), 1, bytes, logBytes);
  }

  private static void fill(ObjectNode operation, ClusteringGroup group) {
    ClusteringGroup.Input slice = group.inputs().get(0);
    operation
        .put("baseInstantTime", slice.baseInstant().text())
        .put("dataFilePath", slice.baseFile().isEmpty() ? null : slice.baseFile())
        .put("fileId", slice.group().fileId())
        .put("partitionPath", slice.group().partition());
    slice.logFiles().forEach(operation.putArray("deltaFilePaths")::add);
    double written = (group.bytes() - group.logBytes()) / MIB;
    operation
        .putObject("metrics")
        .put(READ, group.bytes() / MIB)
        .put("TOTAL_IO_WRITE_MB", written)
        .put("TOTAL_IO_MB", group.bytes() / MIB + written)
        .put("TOTAL_LOG_FILES", (double) slice.logFiles().size())
        .put(LOG_BYTES, (double) group.logBytes());
  }
}

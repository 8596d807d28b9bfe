package dev.windrow.table.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.table.codec.AvroTrees;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.settings.SettingParsers;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.view.LogFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Encodes and decodes clustering plans. */
public final class ClusteringCodec {
  private static final String SORT_COLUMNS = "hoodie.clustering.plan.strategy.sort.columns";
  private static final String BYTES = "windrow.bytes";
  private static final long MIB = 1 << 20;

  /** Hudi ignores this name and runs the strategy in its own settings, but its tools print it. */
  private static final String HUDI_STRATEGY =
      "org.apache.hudi.client.clustering.run.strategy.SparkSortAndSizeExecutionStrategy";

  /** Hudi's own strategies that merge and sort, and give file ids no meaning. */
  private static final Pattern STOCK_STRATEGY =
      Pattern.compile(
          "org\\.apache\\.hudi\\.client\\.clustering\\.run\\.strategy\\.(Spark|Java)"
              + "(SortAndSize|SingleFileSort|(Binary|Stream)CopyClustering)ExecutionStrategy");

  /** Hudi's own strategies that split and merge buckets. */
  private static final Pattern STOCK_RESIZE =
      Pattern.compile(
          "org\\.apache\\.hudi\\.client\\.clustering\\.run\\.strategy\\."
              + "(SparkConsistentBucketClustering|SingleSparkJobConsistentHashing)ExecutionStrategy");

  private static final String HUDI_RESIZE =
      "org.apache.hudi.client.clustering.run.strategy.SparkConsistentBucketClusteringExecutionStrategy";

  private ClusteringCodec() {}

  /** Whether Hudi made this plan, for a strategy that does what Windrow does. */
  static boolean isStandardHudiPlan(byte[] bytes) {
    JsonNode plan = AvroTrees.readContainer(bytes).path("clusteringPlan");
    Pattern stock = ringChanges(plan).isEmpty() ? STOCK_STRATEGY : STOCK_RESIZE;
    return !plan.path("extraMetadata").has(PlanNotes.FORMAT_KEY)
        && stock.matcher(Json.text(plan.path("strategy"), "strategyClassName")).matches();
  }

  /** The plan in a requested replacecommit or clustering. Overwrites and drops have none. */
  public static Optional<ClusteringPlan> decode(byte[] bytes) {
    if (bytes.length == 0) {
      return Optional.empty();
    }
    JsonNode requested = AvroTrees.readContainer(bytes);
    if (!Json.text(requested, "operationType").equals(CommitMetadata.CLUSTER)) {
      return Optional.empty();
    }
    JsonNode plan = requested.path("clusteringPlan");
    return Optional.of(
        new ClusteringPlan(
            Json.list(plan.path("inputGroups"), ClusteringCodec::group),
            SettingParsers.list(
                Json.text(plan.path("strategy").path("strategyParams"), SORT_COLUMNS)),
            Json.list(plan.path("missingSchedulePartitions"), JsonNode::asText),
            PlanNotes.from(Json.texts(plan.path("extraMetadata"))),
            ringChanges(plan)));
  }

  private static List<RingChange> ringChanges(JsonNode plan) {
    JsonNode groups = plan.path("inputGroups");
    List<RingChange> changes =
        groups
            .valueStream()
            .flatMap(group -> RingChange.from(group.path("extraMetadata")).stream())
            .toList();
    if (!changes.isEmpty() && changes.size() != groups.size()) {
      throw new MalformedException("only some of its groups name nodes of a hash ring");
    }
    return changes;
  }

  /** The content of a requested clustering. Hudi expects absolute paths, hence the storage. */
  public static byte[] encode(ClusteringPlan plan, Storage table) {
    ObjectNode requested = Json.object().put("operationType", CommitMetadata.CLUSTER);
    requested.putObject("extraMetadata");
    ObjectNode tree = requested.putObject("clusteringPlan").put("preserveHoodieMetadata", true);
    ArrayNode groups = tree.putArray("inputGroups");
    plan.groups().forEach(group -> fill(groups.addObject(), group, table));
    for (int group = 0; group < plan.ringChanges().size(); group++) {
      plan.ringChanges()
          .get(group)
          .addTo(
              groups.get(group).withObjectProperty("extraMetadata"),
              plan.groups().get(group).partition());
    }
    ObjectNode parameters =
        tree.putObject("strategy")
            .put("strategyClassName", plan.ringChanges().isEmpty() ? HUDI_STRATEGY : HUDI_RESIZE)
            .putObject("strategyParams");
    if (!plan.sortColumns().isEmpty()) {
      parameters.put(SORT_COLUMNS, String.join(",", plan.sortColumns()));
    }
    plan.notes()
        .map(PlanNotes::toExtraMetadata)
        .orElse(Map.of())
        .forEach(tree.putObject("extraMetadata")::put);
    plan.partitionsLeft().forEach(tree.putArray("missingSchedulePartitions")::add);
    return TimelineRecords.SCHEMAS.write("HoodieRequestedReplaceMetadata", requested);
  }

  private static ClusteringGroup group(JsonNode group) {
    long roughBytes = group.path("metrics").path("TOTAL_IO_READ_MB").asLong() * MIB;
    return new ClusteringGroup(
        Json.list(group.path("slices"), ClusteringCodec::input),
        group.path("numOutputFileGroups").asInt(1),
        group.path("extraMetadata").path(BYTES).asLong(roughBytes),
        group.path("metrics").path("TOTAL_LOG_FILES_SIZE").asLong());
  }

  private static ClusteringGroup.Input input(JsonNode slice) {
    return new ClusteringGroup.Input(
        fileGroup(slice), RelativePaths.name(Json.text(slice, "dataFilePath")), logNames(slice));
  }

  /** Hudi's plans may list change files among a slice's logs, but those hold no rows. */
  static List<String> logNames(JsonNode slice) {
    return Json.list(slice.path("deltaFilePaths"), path -> RelativePaths.name(path.asText()))
        .stream()
        .filter(name -> LogFile.parseChangeFile(name, 0).isEmpty())
        .toList();
  }

  private static FileGroupId fileGroup(JsonNode node) {
    return new FileGroupId(Json.text(node, "partitionPath"), Json.text(node, "fileId"));
  }

  private static void fill(ObjectNode node, ClusteringGroup group, Storage table) {
    ArrayNode slices = node.putArray("slices");
    for (ClusteringGroup.Input input : group.inputs()) {
      ObjectNode slice =
          slices
              .addObject()
              .put(
                  "dataFilePath",
                  input.baseFile().isEmpty() ? "" : table.locationOf(input.basePath()))
              .put("fileId", input.group().fileId())
              .put("partitionPath", input.group().partition())
              .put("bootstrapFilePath", "");
      ArrayNode logs = slice.putArray("deltaFilePaths");
      input.logPaths().forEach(log -> logs.add(table.locationOf(log)));
    }
    double megabytes = (double) group.bytes() / MIB;

    node.putObject("metrics")
        .put("TOTAL_IO_READ_MB", megabytes)
        .put("TOTAL_IO_WRITE_MB", megabytes)
        .put("TOTAL_IO_MB", 2 * megabytes)
        .put("TOTAL_LOG_FILES", (double) group.logFiles())
        .put("TOTAL_LOG_FILES_SIZE", (double) group.logBytes());
    node.put("numOutputFileGroups", group.outputFiles());
    node.putObject("extraMetadata").put(BYTES, Long.toString(group.bytes()));
  }
}

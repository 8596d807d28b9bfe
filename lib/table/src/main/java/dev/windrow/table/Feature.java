package dev.windrow.table;

import static dev.windrow.table.TableOperation.ARCHIVE;
import static dev.windrow.table.TableOperation.CANCEL;
import static dev.windrow.table.TableOperation.CLEAN;
import static dev.windrow.table.TableOperation.CLUSTER;
import static dev.windrow.table.TableOperation.COMPACT;
import static dev.windrow.table.TableOperation.DROP_PARTITION;
import static dev.windrow.table.TableOperation.EXPIRE;
import static dev.windrow.table.TableOperation.INSERT;
import static dev.windrow.table.TableOperation.OVERWRITE;
import static dev.windrow.table.TableOperation.READ;
import static dev.windrow.table.TableOperation.UPSERT;
import static dev.windrow.table.failure.RefusalException.LEAVE_TO_HUDI;
import static java.util.EnumSet.allOf;
import static java.util.EnumSet.complementOf;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A table feature that Windrow does not support, and the operations that it endangers.
 *
 * @param name its row in the manual's table of features
 * @param finder describes the feature with its evidence, to complete the words "it has"
 */
record Feature(
    String name,
    Function<FeatureEvidence, Optional<String>> finder,
    Set<TableOperation> endangered,
    String remedy) {

  private static final Set<TableOperation> REPLACING =
      EnumSet.of(OVERWRITE, DROP_PARTITION, EXPIRE);

  private static final String DELETE_THE_ROWS =
      "Delete the rows with windrow write --op delete instead.";

  static final Feature BUCKETS =
      new Feature(
          "Simple bucket index",
          evidence ->
              BucketIndex.in(evidence)
                  .filter(index -> !index.hasRings())
                  .map(index -> BucketIndex.describe(index.sign())),
          EnumSet.of(CLUSTER),
          "Its writers find rows by file id, so buckets are never merged. windrow compact folds a"
              + " bucket's logs and can sort it, windrow clean deletes its old versions, and a"
              + " lower bucket count gives fewer files.");

  static final Feature MERGER_OF_WRITES =
      new Feature(
          "Your own merger or payload, on copy-on-write",
          evidence -> CustomMerger.in(evidence.table(), evidence.options()),
          EnumSet.of(UPSERT),
          LEAVE_TO_HUDI);

  static final Feature MERGER_OF_LOGS =
      new Feature(
          "Your own merger or payload, on merge-on-read",
          Feature::mergerOfLogs,
          complementOf(EnumSet.of(CLEAN, ARCHIVE, CANCEL, DROP_PARTITION, EXPIRE)),
          LEAVE_TO_HUDI);

  /** A refusal names the first of these that the table has. */
  static final List<Feature> ALL =
      List.of(
          new Feature(
              "Another file or table format",
              Feature::otherFormat,
              allOf(TableOperation.class),
              LEAVE_TO_HUDI),
          new Feature(
              "Expression index",
              evidence -> foreignIndex(evidence.properties()),
              complementOf(EnumSet.of(READ, ARCHIVE)),
              "Drop the index, or leave that to Hudi."),
          new Feature(
              "Change data capture",
              Feature::changeCapture,
              EnumSet.of(UPSERT),
              "Its change queries need records that only Hudi's updates write."),
          new Feature(
              "Change data capture with Flink",
              FlinkJobs::changesFromCompactions,
              EnumSet.of(COMPACT),
              "Let Flink compact. Or give its readers read.cdc.from.changelog=false, and set %s=compact."
                  .formatted(FlinkJobs.ALLOWED.key())),
          MERGER_OF_LOGS,
          MERGER_OF_WRITES,
          new Feature(
              "Dates that only the paths store",
              Feature::datesInPathsAlone,
              EnumSet.of(READ),
              LEAVE_TO_HUDI),
          BUCKETS,
          new Feature(
              "Pending change of bucket counts",
              BucketIndex::pendingRescale,
              complementOf(EnumSet.of(READ)),
              "Let Hudi finish that."),
          new Feature(
              "External index",
              Feature::externalIndex,
              EnumSet.of(INSERT, UPSERT, CLUSTER, OVERWRITE, DROP_PARTITION, EXPIRE),
              LEAVE_TO_HUDI),
          new Feature(
              "Upserts by Flink",
              FlinkJobs::upserts,
              EnumSet.of(CLUSTER),
              "Take cluster out of windrow.services. Or stop the job, cluster with %s=cluster, and start it without its state and with index.bootstrap.enabled=true."
                  .formatted(FlinkJobs.ALLOWED.key())),
          new Feature(
              "Upserts by Flink",
              FlinkJobs::upserts,
              REPLACING,
              "Stop the job, run the command with %s=cluster, and start the job without its state and with index.bootstrap.enabled=true."
                  .formatted(FlinkJobs.ALLOWED.key())),
          new Feature(
              "Non-blocking concurrency",
              evidence ->
                  BucketIndex.in(evidence)
                      .filter(BucketIndex::isNonBlocking)
                      .map(
                          index ->
                              "non-blocking concurrency, whose writers would go on using the"
                                  + " replaced file ids, where no reader sees their rows"),
              REPLACING,
              DELETE_THE_ROWS),
          new Feature(
              "Consistent hashing",
              evidence ->
                  BucketIndex.in(evidence)
                      .filter(BucketIndex::hasRings)
                      .map(
                          index ->
                              "consistent hashing, whose rings would go on naming the replaced file"
                                  + " ids, where no reader sees new rows"),
              REPLACING,
              DELETE_THE_ROWS),
          new Feature(
              "Secondary index",
              Feature::secondaryIndex,
              REPLACING,
              "Drop the index first, or delete the rows with windrow write --op delete."));

  private static final Pattern KNOWN_INDEX =
      Pattern.compile(
          "files|column_stats|partition_stats|bloom_filters|record_index|secondary_index.*");

  private static Stream<String> indexesOf(TableProperties properties) {
    return Stream.concat(
        properties.metadataPartitions().stream(),
        properties.list("hoodie.table.metadata.partitions.inflight").stream());
  }

  private static Optional<String> secondaryIndex(FeatureEvidence evidence) {
    return indexesOf(evidence.properties())
        .filter(name -> name.startsWith("secondary_index"))
        .findFirst()
        .map(
            "a secondary index (%s), from which Hudi cannot remove the rows of replaced files"
                ::formatted);
  }

  /** Finds an index in the metadata table that Windrow cannot update. */
  static Optional<String> foreignIndex(TableProperties properties) {
    return indexesOf(properties)
        .filter(KNOWN_INDEX.asMatchPredicate().negate())
        .findFirst()
        .map(
            name ->
                name.startsWith("expr_index_") || name.startsWith("func_index_")
                    ? "an expression index (%s), which only Spark can update".formatted(name)
                    : "an index of an unknown kind (%s) in its metadata table".formatted(name));
  }

  private static Optional<String> otherFormat(FeatureEvidence evidence) {
    TableProperties properties = evidence.properties();
    String baseFormat = "hoodie.table.base.file.format";
    Optional<String> olderBaseFormat =
        other(properties, "hoodie.table.ro.file.format", "PARQUET")
            .filter(old -> properties.get(baseFormat).isEmpty());
    String type = properties.isMergeOnRead() ? "MERGE_ON_READ" : "COPY_ON_WRITE";
    String layout = Integer.toString(properties.version().timelineLayout());
    return Stream.of(
            other(properties, baseFormat, "PARQUET")
                .or(() -> olderBaseFormat)
                .map("%s base files, and only Parquet is supported"::formatted),
            other(properties, "hoodie.table.multiple.base.file.formats.enable", "false")
                .map(on -> "base files of several formats, and only Parquet is supported"),
            other(properties, "hoodie.table.log.file.format", "HOODIE_LOG")
                .or(() -> other(properties, "hoodie.table.rt.file.format", "HOODIE_LOG"))
                .filter(format -> properties.isMergeOnRead())
                .map("%s log files"::formatted),
            other(properties, "hoodie.table.type", type).map("the table type %s"::formatted),
            other(properties, "hoodie.timeline.layout.version", layout)
                .map("timeline layout %s, which is not that of its table version"::formatted),
            other(properties, "hoodie.table.format", "native")
                .map("the table format %s"::formatted),
            properties.get("hoodie.bootstrap.base.path").map("a bootstrap from %s"::formatted))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private static Optional<String> other(TableProperties properties, String key, String usual) {
    return properties.get(key).filter(value -> !value.equalsIgnoreCase(usual));
  }

  private static Optional<String> changeCapture(FeatureEvidence evidence) {
    return Optional.of("change data capture (hoodie.table.cdc.enabled)")
        .filter(feature -> evidence.properties().capturesChanges());
  }

  /** A table without logs merges rows only in upserts, so a merger endangers nothing else. */
  private static Optional<String> mergerOfLogs(FeatureEvidence evidence) {
    return evidence.properties().isMergeOnRead()
        ? MERGER_OF_WRITES.finder().apply(evidence)
        : Optional.empty();
  }

  private static Optional<String> datesInPathsAlone(FeatureEvidence evidence) {
    TableProperties properties = evidence.properties();
    return Optional.of("slash-separated date partitions whose column is dropped from its files")
        .filter(
            feature ->
                properties.isOn("hoodie.datasource.write.slash.separated.date.partitioning", false)
                    && properties.isOn("hoodie.datasource.write.drop.partition.columns", false));
  }

  private static Optional<String> externalIndex(FeatureEvidence evidence) {
    WriterOptions options = evidence.options();
    return options
        .find(
            type -> Set.of("HBASE", "INMEMORY").contains(type.toUpperCase(Locale.ROOT)),
            "hoodie.index.type")
        .or(() -> options.find(name -> true, "hoodie.index.class"))
        .map("an index that Windrow cannot tell of new files (%s)"::formatted);
  }
}

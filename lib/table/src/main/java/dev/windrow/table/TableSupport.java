package dev.windrow.table;

import static java.util.stream.Collectors.toSet;

import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.TableLocks;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Refuses, by name, the tables that Windrow could damage by changing them. */
public final class TableSupport {
  /** A bucket's number fills the first eight characters of its file id. */
  private static final Pattern BUCKET_FILE_ID = Pattern.compile("000\\d{5}-.*");

  private TableSupport() {}

  /** Throws unless Windrow understands the table well enough to write to it. */
  public static void require(Table table, Timeline timeline) {
    Optional<String> feature =
        featureInProperties(table.properties())
            .or(() -> customMerger(table))
            .or(() -> bucketIndex(table, timeline));
    if (feature.isPresent()) {
      throw refusal(table.location(), feature.get());
    }
    table.storage().requireAtomicCreate();
    TableLocks.requireKnownProvider(table);
  }

  /** Throws unless Windrow would read the rows that Hudi reads. */
  public static void requireReadable(Table table) {
    storageFeature(table.properties())
        .or(() -> customMerger(table))
        .ifPresent(
            feature -> {
              throw refusal(table.location(), feature);
            });
  }

  /**
   * The error for a table that Windrow does not understand.
   *
   * @param feature what the table has, as the object of "it has"
   */
  public static WindrowException refusal(String table, String feature) {
    return new WindrowException(
        "Windrow cannot serve %s: it has %s. Leave this table to Hudi's own table services."
            .formatted(table, feature));
  }

  private static Optional<String> featureInProperties(TableProperties properties) {
    return storageFeature(properties)
        .or(() -> expressionIndex(properties))
        .or(
            () ->
                Optional.of("change data capture (hoodie.table.cdc.enabled)")
                    .filter(feature -> properties.isOn("hoodie.table.cdc.enabled", false)));
  }

  private static Optional<String> storageFeature(TableProperties properties) {
    String format = properties.get("hoodie.table.base.file.format").orElse("PARQUET");
    if (!format.equalsIgnoreCase("PARQUET")) {
      return Optional.of(format + " base files, and only Parquet is supported");
    }
    if (properties.isOn("hoodie.table.multiple.base.file.formats.enable", false)) {
      return Optional.of("base files of several formats, and only Parquet is supported");
    }

    return properties
        .get("hoodie.table.format")
        .filter(name -> !name.equalsIgnoreCase("native"))
        .map(name -> "the table format " + name)
        .or(
            () ->
                properties.get("hoodie.bootstrap.base.path").map("a bootstrap from %s"::formatted));
  }

  private static Optional<String> expressionIndex(TableProperties properties) {
    return Stream.concat(
            properties.metadataPartitions().stream(),
            properties.list("hoodie.table.metadata.partitions.inflight").stream())
        .filter(name -> name.startsWith("expr_index_") || name.startsWith("func_index_"))
        .findFirst()
        .map("an expression index (%s), which only Spark can update"::formatted);
  }

  /** Clustering copy-on-write files merges no rows, so there the merger does not matter. */
  private static Optional<String> customMerger(Table table) {
    return table.properties().isMergeOnRead() ? MergeRules.customMerger(table) : Optional.empty();
  }

  /**
   * No property has to name the index, so the file ids decide. One random id in 40,000 looks like a
   * bucket's, hence the majority.
   */
  private static Optional<String> bucketIndex(Table table, Timeline timeline) {
    Set<String> fileIds =
        timeline.completedWrites().stream()
            .flatMap(write -> timeline.metadata(write).writeStats().stream())
            .map(stat -> stat.group().fileId())
            .collect(toSet());
    boolean hasBuckets =
        2 * fileIds.stream().filter(BUCKET_FILE_ID.asMatchPredicate()).count() > fileIds.size()
            || table
                .properties()
                .get("hoodie.index.type")
                .or(() -> table.settings().given("hoodie.index.type"))
                .filter("BUCKET"::equalsIgnoreCase)
                .isPresent()
            || !table.storage().list(".hoodie/.bucket_index/consistent_hashing_metadata").isEmpty();
    return hasBuckets
        ? Optional.of("a bucket index, whose writers find rows by file id")
        : Optional.empty();
  }
}

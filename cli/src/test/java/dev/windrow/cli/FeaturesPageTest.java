package dev.windrow.cli;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.TableSupport;
import dev.windrow.table.bucket.BucketCounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's table of features says of each operation what a table with that feature gets. */
class FeaturesPageTest {
  private static final Path PAGE =
      Path.of(System.getProperty("windrow.root"), "docs", "production.md");
  private static final List<String> OPERATIONS =
      List.of(
          "read",
          "insert",
          "upsert",
          "cluster",
          "compact",
          "log-compact",
          "clean",
          "archive",
          "overwrite",
          "drop-partition",
          "expire");
  private static final String BUCKETS =
      "empty; set hoodie.index.type=BUCKET; set hoodie.bucket.index.num.buckets=2; ";
  private static final String CAPTURE = "property hoodie.table.cdc.enabled=true";
  private static final String MERGER = "property hoodie.record.merge.strategy.id=a1";

  /**
   * The steps that give a table each feature. It is merge-on-read unless the name says otherwise.
   */
  private static final Map<String, String> STEPS =
      Map.ofEntries(
          entry("Simple bucket index", BUCKETS + "upsert"),
          entry(
              "Non-blocking concurrency",
              BUCKETS
                  + "set hoodie.write.concurrency.mode=NON_BLOCKING_CONCURRENCY_CONTROL; upsert"),
          entry(
              "Consistent hashing",
              BUCKETS + "set hoodie.index.bucket.engine=CONSISTENT_HASHING; upsert"),
          entry(
              "Pending change of bucket counts",
              BUCKETS
                  + "upsert; file "
                  + BucketCounts.FOLDER
                  + "/29990101000000000.hashing_config; overwrite"),
          entry(
              "Hudi's payloads and merge modes",
              "property hoodie.table.partial.update.mode=IGNORE_DEFAULTS"),
          entry("Your own merger or payload, on copy-on-write", MERGER),
          entry("Your own merger or payload, on merge-on-read", MERGER),
          entry("Change data capture", CAPTURE),
          entry("Change data capture with Flink", CAPTURE + "; file " + FeaturedTable.VIEW),
          entry("Schema-on-read", "ids"),
          entry(
              "Timestamp or custom key generator",
              "property hoodie.table.keygenerator.type=CUSTOM; set"
                  + " hoodie.datasource.write.partitionpath.field=city:SIMPLE"),
          entry("Generated keys", "property hoodie.table.recordkey.fields="),
          entry("Your own key generator", "property hoodie.table.keygenerator.class=my.Keys"),
          entry("Upserts by Flink", "upsert; file " + FeaturedTable.VIEW),
          entry("External index", "set hoodie.index.type=HBASE"),
          entry("Secondary index", "metadata files,record_index,secondary_index_a"),
          entry("Expression index", "metadata files,expr_index_a"),
          entry(
              "Dates that only the paths store",
              "property hoodie.datasource.write.slash.separated.date.partitioning=true; property"
                  + " hoodie.datasource.write.drop.partition.columns=true"),
          entry("Another lock", "set hoodie.write.lock.provider=my.Lock"),
          entry("A misspelt setting", "set hoodie.clean.comits.retained=100"),
          entry("Another file or table format", "property hoodie.table.base.file.format=ORC"));

  @TempDir Path folder;

  /** The cells of each row, from the heading's on, by the text of the first without its link. */
  private static Map<String, List<String>> rows() throws IOException {
    Map<String, List<String>> rows = new LinkedHashMap<>();
    Files.readAllLines(PAGE).stream()
        .dropWhile(line -> !line.startsWith("| The table has |"))
        .takeWhile(line -> line.startsWith("|"))
        .map(line -> Stream.of(line.substring(1).split("\\|", -1)).map(String::strip).toList())
        .forEach(
            cells ->
                rows.put(
                    cells.get(0).replaceAll("\\[(.*)]\\(.*\\)", "$1"),
                    cells.subList(1, 1 + OPERATIONS.size())));
    rows.remove("---");
    assertThat(rows.remove("The table has")).isEqualTo(OPERATIONS);
    return rows;
  }

  static Set<String> features() throws IOException {
    return rows().keySet();
  }

  @Test
  void everyFeatureThatIsRefusedHasARow() throws IOException {
    assertThat(features())
        .containsAll(TableSupport.featureNames())
        .hasSameElementsAs(STEPS.keySet());
  }

  @ParameterizedTest
  @MethodSource("features")
  void rowSaysWhatIsRefused(String feature) throws IOException {
    String type = feature.endsWith("copy-on-write") ? "cow" : "mor";

    JsonNode refusals =
        new FeaturedTable(folder, type).after(STEPS.get(feature)).doctor().path("refusals");

    assertThat(OPERATIONS.stream().map(operation -> refusals.has(operation) ? "**no**" : "yes"))
        .as("%s", refusals)
        .isEqualTo(rows().get(feature));
  }
}

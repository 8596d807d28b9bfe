package dev.windrow.interop;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableSpec;
import dev.windrow.embedded.EmbeddedClient;
import dev.windrow.testkit.RandomFilters;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark SQL, over Hudi's reader, says of every row which filters it meets. */
class Hudi120FiltersTest {
  private static final int ROWS = 600;

  /** Filters whose literals Spark converts in ways that the random ones do not try. */
  private static final List<String> CONVERTED =
      List.of(
          "f = 0.1",
          "f = '0.1'",
          "f < 'inf'",
          "d = '-0.0'",
          "d >= 'nan'",
          "n = '5'",
          "fare >= '1.65'",
          "fare < 1e1",
          "b = 1",
          "b",
          "not b",
          "day = '1970-01-03 10:00:00'",
          "at > '1970-01-03'",
          "at <= '1970-01-03 06:00:00.000001'",
          "s ilike 'a%'",
          "s like 'A!_%' escape '!'",
          "n not in (1, null)",
          "n is distinct from 5",
          "s < id",
          "s like '😀%'",
          "s like '_xx%'");

  /** Spark makes a regular expression of this kind of pattern, and splits the emoji in two. */
  private static final Pattern SPARKS_FAULT = Pattern.compile("like '😀[^']*_");

  @Test
  void randomFiltersSelectTheRowsThatSparkSelects(@TempDir Path folder) throws Exception {
    RandomFilters random = new RandomFilters(7, ROWS, List.of("oslo", "rome"));
    TableClient windrow =
        EmbeddedClient.create(
            folder.toString(),
            TableSpec.of(RandomFilters.SCHEMA, "id").partitionBy("city"),
            Map.of(
                "hoodie.datasource.write.table.type",
                "MERGE_ON_READ",
                "hoodie.parquet.page.size",
                "256"));
    windrow.write(
        Operation.BULK_INSERT, IntStream.range(0, ROWS).mapToObj(i -> random.row(i, i)).toList());
    HudiTable table =
        new HudiTable(Hudi.shared(HudiRelease.V1_2_0), folder, "hoodie.metadata.enable=false");
    // These files have the statistics of Hudi's writer, NaNs and all.
    table.append(
        "select concat('h', id) id, n, big, f, d, fare, day, at, s, b, tags, city from parquet.`%s/*/*.parquet`"
            .formatted(folder),
        "hoodie.datasource.write.operation=bulk_insert",
        "hoodie.parquet.page.size=256");
    windrow.write(
        Operation.UPSERT,
        IntStream.range(0, ROWS / 9).mapToObj(i -> random.row(9 * i, ROWS - 9 * i)).toList());
    List<String> filters =
        Stream.concat(
                CONVERTED.stream(),
                Stream.generate(() -> random.next().sql())
                    .filter(SPARKS_FAULT.asPredicate().negate())
                    .limit(150))
            .toList();

    List<ObjectNode> verdicts =
        table.query(
            filters.stream()
                .map("if(%s, '1', '0')"::formatted)
                .collect(joining(", ", "select id, concat(", ") met from $table")));

    assertThat(verdicts).hasSize(2 * ROWS);
    List<String> disagreements = new ArrayList<>();
    for (int i = 0; i < filters.size(); i++) {
      int place = i;
      List<String> ids = new ArrayList<>();
      windrow
          .read(Query.snapshot().select("id").where(filters.get(i)))
          .forEach(row -> ids.add(row.get("id").toString()));
      List<String> expected =
          verdicts.stream()
              .filter(row -> row.get("met").asText().charAt(place) == '1')
              .map(row -> row.get("id").asText())
              .sorted()
              .toList();
      Collections.sort(ids);
      if (!ids.equals(expected)) {
        disagreements.add(
            "%s: %d rows, and %d in Spark".formatted(filters.get(i), ids.size(), expected.size()));
      }
    }
    assertThat(disagreements).isEmpty();
  }
}

package dev.windrow.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.codec.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hudi's data skipping judges what {@code windrow layout} says that filters read. */
class LayoutAdviceTest {
  private static final List<String> FILTERS =
      List.of(
          "rider = 'rider-4242'",
          "rider between 'rider-70' and 'rider-71'",
          "fare < 20",
          "fare between 300 and 310 and city = 'oslo'");
  private static final List<String> SIZES =
      List.of(
          "--set=hoodie.clustering.plan.strategy.target.file.max.bytes=48KiB",
          "--set=hoodie.clustering.plan.strategy.small.file.limit=16KiB",
          "--set=hoodie.index.bloom.num_entries=100",
          "--set=hoodie.bloom.index.filter.dynamic.max.entries=100");

  @Test
  void hudiReadsWhatWasPredictedAfterTheAdvisedClustering(@TempDir Path folder) throws Exception {
    HudiTable table =
        new HudiTable(
                Hudi.shared(HudiRelease.V1_2_0),
                folder.resolve("rides"),
                "hoodie.metadata.index.column.stats.enable=true")
            .create(
                "id bigint, rider string, fare decimal(10,2), city string",
                "partitioned by (city) tblproperties (primaryKey='id')");
    table.bulkInsert(
        "select id, concat('rider-', pmod(hash(id), 10000)), cast(pmod(hash(id, 1), 50000) / 100 as"
            + " decimal(10,2)), if(id % 2 = 0, 'oslo', 'lima') from range(0, 60000, 1, 2)");
    Path filters = Files.write(folder.resolve("filters.sql"), FILTERS);
    JsonNode before = windrow("layout", table, "--workload=" + filters).path("workload");
    JsonNode best = before.path("keys").get(0);
    assertThat(meanShareRead(table))
        .isCloseTo(before.at("/today/files").asDouble(), Offset.offset(0.001));

    windrow(
        "cluster",
        table,
        "--full",
        "--layout=" + best.path("layout").asText(),
        "--sort-by=" + String.join(",", Json.list(best.path("columns"), JsonNode::asText)));

    JsonNode after = windrow("layout", table, "--workload=" + filters);
    double read = meanShareRead(table);
    System.out.printf(
        "Hudi reads %.3f where %.3f was predicted.%n",
        read, best.at("/predicted/files").asDouble());
    assertThat(after.path("averageDepth").asDouble()).isEqualTo(1);
    assertThat(read)
        .isLessThan(0.4)
        .isCloseTo(after.at("/workload/today/files").asDouble(), Offset.offset(0.001))
        .isCloseTo(best.at("/predicted/files").asDouble(), Offset.offset(0.05));
    assertThat(table.query("select count(distinct id) ids, count(*) rows from $table"))
        .singleElement()
        .hasToString("{\"ids\":60000,\"rows\":60000}");
  }

  private static double meanShareRead(HudiTable table) throws IOException {
    double read = 0;
    for (String filter : FILTERS) {
      read += (double) table.bytesRead(filter);
    }
    return read / FILTERS.size() / (double) table.bytesRead("id >= 0");
  }

  private static JsonNode windrow(String command, HudiTable table, String... flags)
      throws Exception {
    return Json.parseObject(
        WindrowCli.succeed(
                Stream.of(
                        List.of(command, table.folder().toString(), "--json"),
                        List.of(flags),
                        SIZES)
                    .flatMap(List::stream)
                    .toArray())
            .output()
            .getBytes(UTF_8));
  }
}

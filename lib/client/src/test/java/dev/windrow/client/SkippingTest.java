package dev.windrow.client;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.read.ScanReport;
import dev.windrow.client.settings.ClientSettings.TableType;
import dev.windrow.table.TableVersion;
import dev.windrow.testkit.RandomFilters;
import dev.windrow.testkit.TestTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A filtered read gives exactly the rows of an unfiltered one that meet the filter. */
class SkippingTest {
  private static final int ROWS = 2400;
  private static final List<String> CITIES =
      Arrays.asList("oslo", "a%41", "", null, "default", "São Paulo");

  @TempDir Path folder;

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"COPY_ON_WRITE, 0", "MERGE_ON_READ, 0", "MERGE_ON_READ, 3"})
  void noFilterChangesItsAnswerBySkipping(TableType type, int buckets) {
    check(type, buckets, 1, 120);
  }

  @Tag("thorough")
  @ParameterizedTest
  @CsvSource({
    "COPY_ON_WRITE, 0, 2",
    "COPY_ON_WRITE, 4, 3",
    "MERGE_ON_READ, 0, 4",
    "MERGE_ON_READ, 5, 5"
  })
  void norWithOtherSeeds(TableType type, int buckets, long seed) {
    check(type, buckets, seed, 300);
  }

  private void check(TableType type, int buckets, long seed, int filters) {
    RandomFilters random = new RandomFilters(seed, ROWS, CITIES);
    TestTable table =
        new TestTable(
            folder,
            TableVersion.NINE,
            TableSpec.of(RandomFilters.SCHEMA, "id").partitionBy("city"),
            type);
    table
        .set("hoodie.parquet.page.size", "16")
        .set("hoodie.parquet.block.size", "8KiB")
        .set("hoodie.parquet.compression.codec", "uncompressed")
        .set("hoodie.index.bloom.num_entries", "500");
    if (buckets > 0) {
      table.set("hoodie.index.type", "BUCKET").set("hoodie.bucket.index.num.buckets", "" + buckets);
    }
    TableClient client = new TableClient(table.tables(), table.location(), TestTable.NO_SERVICES);
    String first =
        client
            .write(
                Operation.BULK_INSERT,
                IntStream.range(0, ROWS / 2).mapToObj(i -> random.row(i, i)).toList())
            .instant();
    client.write(
        Operation.BULK_INSERT,
        IntStream.range(ROWS / 2, ROWS).mapToObj(i -> random.row(i, i)).toList());
    // Updates take their values from the other end of the table, far outside their file's bounds.
    String update =
        client
            .write(
                Operation.UPSERT,
                IntStream.range(0, ROWS)
                    .filter(i -> i % 14 == 0)
                    .mapToObj(i -> random.row(i, ROWS - i))
                    .toList())
            .instant();
    client.write(
        Operation.DELETE,
        IntStream.range(0, ROWS).filter(i -> i % 57 == 0).mapToObj(i -> random.row(i, i)).toList());
    List<Query> queries =
        List.of(
            Query.snapshot(),
            Query.asOf(update),
            Query.changesSince(first),
            Query.snapshot().readOptimized());
    List<List<GenericRecord>> unfiltered =
        queries.stream().map(query -> rowsOf(client.read(query))).toList();

    List<ScanReport> reports = new ArrayList<>();
    for (int turn = 0; turn < filters; turn++) {
      RandomFilters.Condition filter = random.next();
      Query query = queries.get(turn % queries.size()).where(filter.sql());
      List<GenericRecord> expected =
          unfiltered.get(turn % queries.size()).stream().filter(filter::matches).toList();
      Scan scan = client.read(query);
      if (turn % 5 == 0) {
        assertThat(scan.count()).as(filter.sql()).isEqualTo(expected.size());
        List<GenericRecord> some = rowsOf(client.read(query.limit(7)));
        assertThat(some)
            .as(filter.sql())
            .hasSize(Math.min(7, expected.size()))
            .allMatch(filter::matches);
      } else {
        assertThat(byId(rowsOf(scan))).as(filter.sql()).isEqualTo(byId(expected));
      }
      reports.add(scan.report().orElseThrow());
    }

    ScanReport all = reports.stream().reduce(ScanReport::plus).orElseThrow();

    // The files of buckets are too small for a second row group.
    assertThat(
            List.of(
                all.partitions(),
                all.files(),
                all.probedFiles(),
                all.pages(),
                buckets > 0 ? all.buckets() : all.rowGroups()))
        .as(all.describe())
        .allMatch(share -> share.skipped() > 0);
    assertThat(reports).filteredOn(report -> report.rows() > 0).hasSizeGreaterThan(filters / 3);
  }

  private static List<GenericRecord> rowsOf(Scan scan) {
    List<GenericRecord> rows = new ArrayList<>();
    scan.forEach(rows::add);
    return rows;
  }

  /** Throws if a key comes twice. */
  private static Map<Object, GenericRecord> byId(List<GenericRecord> rows) {
    return rows.stream().collect(toMap(row -> row.get("id"), row -> row));
  }
}

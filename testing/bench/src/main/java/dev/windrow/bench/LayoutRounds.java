package dev.windrow.bench;

import dev.windrow.client.Operation;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableSpec;
import dev.windrow.embedded.EmbeddedClient;
import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.rewrite.Layout;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.clustering.ClusteringSettings;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;

/**
 * Rounds of writing random keys and clustering them, with the depth that DuckDB counts from the
 * rows after each. A round fills two files, and each is too large to count as small.
 */
record LayoutRounds(Workshop shop, Layout layout, double maxDepth) {
  private static final int ROUNDS = 50;
  private static final int EARLY_ROUND = 5;
  private static final int ROWS_PER_ROUND = 4_000;
  private static final double FULL_DEPTH = 1.05;
  private static final String PREFIX = "hoodie.clustering.plan.strategy.";
  private static final Schema SCHEMA =
      SchemaBuilder.record("point")
          .fields()
          .requiredLong("id")
          .requiredDouble("x")
          .requiredDouble("y")
          .endRecord();

  static void runAll(Workshop shop) throws Exception {
    for (double depth : List.of(1.0, 1.5, 2.0, 2.5, 4.0)) {
      new LayoutRounds(shop, Layout.LINEAR, depth).run();
    }
    new LayoutRounds(shop, Layout.ZORDER, 2.5).run();
    new LayoutRounds(shop, Layout.HILBERT, 2.5).run();
  }

  private void run() throws Exception {
    Path folder = shop.scratch("rounds");
    TableClient client =
        EmbeddedClient.create(folder.toString(), TableSpec.of(SCHEMA, "id"), settings(maxDepth));
    Random random = new Random(1);
    double deepest = 0;
    double rewrittenRows = 0;
    List<String> cells = new ArrayList<>(List.of(layout.name(), Double.toString(maxDepth)));
    for (int round = 1; round <= ROUNDS; round++) {
      for (int file = 0; file < 4; file++) {
        client.write(
            Operation.BULK_INSERT,
            Stream.<GenericRecord>generate(
                    () ->
                        new GenericRecordBuilder(SCHEMA)
                            .set("id", random.nextLong())
                            .set("x", random.nextGaussian())
                            .set("y", random.nextDouble())
                            .build())
                .limit(ROWS_PER_ROUND / 4)
                .toList());
      }
      rewrittenRows += (double) cluster(folder, maxDepth).stream().mapToLong(PlanEnded::rows).sum();
      deepest = Math.max(deepest, countDepth(folder));
      if (round == EARLY_ROUND || round == ROUNDS) {
        cells.addAll(
            List.of(depthText(deepest), Report.factor(rewrittenRows / round / ROWS_PER_ROUND)));
      }
    }
    cluster(folder, 1);
    double full = countDepth(folder);
    cells.add(depthText(full));
    shop.report().add(Report.Section.LAYOUT, cells.toArray(String[]::new));
    shop.report()
        .target(
            "Depth of %s over %d rounds, and in full order".formatted(layout, ROUNDS),
            depthText(deepest) + ", " + depthText(full),
            "at most %s and %s, with no second plan"
                .formatted(Math.max(maxDepth, FULL_DEPTH), FULL_DEPTH),
            deepest <= Math.max(maxDepth, FULL_DEPTH)
                && full <= FULL_DEPTH
                && cluster(folder, 1).isEmpty());
    Folders.delete(folder);
  }

  private List<PlanEnded> cluster(Path folder, double depth) {
    TableServiceRunner runner =
        new TableServiceRunner(LocalTables.TABLES.with(settings(depth)).open(folder.toString()));
    return (depth == 1 ? runner.runUntilDone(new Clustering()) : runner.run(new Clustering()))
        .endings();
  }

  private Map<String, String> settings(double depth) {
    return Map.of(
        "hoodie.index.bloom.num_entries",
        "10",
        "hoodie.bloom.index.filter.dynamic.max.entries",
        "10",
        "hoodie.time.generator.max_expected_clock_skew_ms",
        "1",
        PREFIX + "target.file.max.bytes",
        "110000",
        PREFIX + "small.file.limit",
        "55000",
        ClusteringSettings.SORT_COLUMNS.key(),
        layout == Layout.LINEAR ? "x" : "x,y",
        ClusteringSettings.LAYOUT.key(),
        layout.name(),
        ClusteringSettings.SIZE_RATIO.key(),
        "0",
        ClusteringSettings.MAX_DEPTH.key(),
        Double.toString(depth));
  }

  private double countDepth(Path folder) throws SQLException {
    return Double.parseDouble(
        Rows.ask(
            """
            with points as materialized (select _hoodie_file_name as file, x, y from %s),
              ranges as (select min(x) x0, max(x) x1, min(y) y0, max(y) y1 from points group by file)
            select count(*) / (select count(*) from points) from points, ranges where x between x0 and x1 %s
            """
                .formatted(
                    Rows.scan(LocalTables.liveFiles(folder)),
                    layout == Layout.LINEAR ? "" : "and y between y0 and y1")));
  }

  private static String depthText(double depth) {
    return String.format(Locale.ROOT, "%.2f", depth);
  }
}

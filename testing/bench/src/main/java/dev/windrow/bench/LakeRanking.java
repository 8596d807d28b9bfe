package dev.windrow.bench;

import dev.windrow.table.Numbers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A hundred tables with work waiting, and one executor: by need, and then in turn. A fifth of the
 * tables have many tiny files, a fifth have a few large ones, and the rest lie between.
 */
final class LakeRanking {
  private static final int STEPS = 10;

  private record Shape(int tables, int files, int rowsPerFile) {}

  private static final List<Shape> SHAPES =
      List.of(new Shape(20, 100, 200), new Shape(60, 10, 5_000), new Shape(20, 4, 80_000));

  /**
   * A clustering: when it completed, counted from the first plan, and the files that it removed.
   */
  private record Step(double seconds, int files) {}

  private LakeRanking() {}

  static void run(Workshop shop) throws Exception {
    List<Path> templates = new ArrayList<>();
    for (Shape shape : SHAPES) {
      Path template = shop.scratch("template");
      OwnTrips.write(
          template,
          shape.files(),
          file -> shop.scaled(shape.rowsPerFile()),
          Map.of("hoodie.index.bloom.num_entries", Integer.toString(shape.rowsPerFile())));
      templates.addAll(Collections.nCopies(shop.scaled(shape.tables()), template));
    }
    Collections.shuffle(templates, new Random(1));
    List<Step> byNeed = serve(shop, templates, Map.of());
    // With ageing this quick, the table that has waited longest always goes first.
    List<Step> inTurn = serve(shop, templates, Map.of("windrow.lake.ageing", "1ms"));
    double longest = Math.max(endOf(byNeed), endOf(inTurn));
    report(shop, "By need", byNeed, longest);
    report(shop, "In turn", inTurn, longest);
    double gain = meanWait(inTurn) / meanWait(byNeed);
    shop.report()
        .target(
            "Mean wait of a small file, in turn against by need",
            Report.factor(gain),
            "over " + Report.factor(1),
            gain > 1);
  }

  /** It returns only once every table has been clustered. */
  private static List<Step> serve(Workshop shop, List<Path> templates, Map<String, String> order)
      throws Exception {
    LakeFolder lake = new LakeFolder(shop, shop.scratch("lake"));
    List<Path> tables = new ArrayList<>();
    for (Path template : templates) {
      tables.add(lake.add(template, tables.size()));
    }
    Map<String, String> settings = new HashMap<>(order);
    settings.put("hoodie.clustering.async.max.commits", "1");
    try (Deployment deployment = new Deployment(shop, Map.of())) {
      lake.serve(deployment, settings);
      List<Instant> plans = new ArrayList<>();
      List<Instant> ends = new ArrayList<>();
      for (Path table : tables) {
        ends.add(
            deployment.await(
                "the clustering of " + table,
                () -> LakeFolder.writtenAt(table, ".replacecommit").stream().findFirst()));
        plans.addAll(LakeFolder.writtenAt(table, ".clustering.requested"));
      }
      Instant start = Collections.min(plans);
      return IntStream.range(0, tables.size())
          .mapToObj(
              index ->
                  new Step(
                      Duration.between(start, ends.get(index)).toMillis() / 1e3,
                      LocalTables.liveFiles(templates.get(index)).size()
                          - LocalTables.liveFiles(tables.get(index)).size()))
          .toList();
    }
  }

  private static void report(Workshop shop, String order, List<Step> steps, double longest) {
    List<String> cells = new ArrayList<>(List.of(order));
    for (int tenth = 0; tenth <= STEPS; tenth++) {
      double time = tenth == STEPS ? longest : longest * tenth / STEPS;
      cells.add(
          Numbers.grouped(
              steps.stream().filter(step -> step.seconds() > time).mapToLong(Step::files).sum()));
    }
    cells.addAll(List.of(Report.seconds(endOf(steps)), Report.seconds(meanWait(steps))));
    shop.report().add(Report.Section.RANKING, cells.toArray(String[]::new));
  }

  private static double endOf(List<Step> steps) {
    return steps.stream().mapToDouble(Step::seconds).max().orElseThrow();
  }

  private static double meanWait(List<Step> steps) {
    return steps.stream().mapToDouble(step -> step.seconds() * step.files()).sum()
        / steps.stream().mapToInt(Step::files).sum();
  }
}

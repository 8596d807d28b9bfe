package dev.windrow.bench;

import dev.windrow.table.Numbers;
import dev.windrow.table.codec.Json;
import dev.windrow.table.settings.TableSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One process that finds and serves 500 tables, and then 5,000. Each has twenty commits and a
 * clustering behind it, and a tenth of them get four more commits while the process runs.
 */
final class LakeScale {
  private static final int HISTORY = 20;
  private static final int COMMITS_UNTIL_DUE = 4;
  private static final int GROWTH = 10;
  private static final double LONGEST_STATUS_SECONDS = 60;

  /** At full size, a table that has stopped changing takes this long to reach its slowest pace. */
  private static final int QUIET_SECONDS = 50;

  private static final Map<String, String> QUICK_WRITES =
      Map.of("hoodie.index.bloom.num_entries", "100", TableSettings.CLOCK_SKEW.key(), "0");
  private static final Pattern HEAP_TOTAL = Pattern.compile("Total +\\d+ +(\\d+)");

  private record Figures(long heapBytes, int threads, double idleCores, double statusSeconds) {}

  private LakeScale() {}

  static void run(Workshop shop) throws Exception {
    Path template = shop.scratch("template");
    OwnTrips.create(template);
    commit(template, HISTORY);
    Commands.time(
        Commands.windrow(Commands.cluster(template, QUICK_WRITES)), shop.scratch("cluster.log"));
    Figures small = measure(shop, template, shop.scaled(500));
    Figures large = measure(shop, template, GROWTH * shop.scaled(500));
    growth(shop, "Live heap", (double) large.heapBytes() / small.heapBytes());
    growth(shop, "Threads", (double) large.threads() / small.threads());
    growth(shop, "Idle CPU", large.idleCores() / small.idleCores());
    shop.report()
        .target(
            "status over the large lake",
            Report.seconds(large.statusSeconds()),
            "under " + Report.seconds(LONGEST_STATUS_SECONDS),
            large.statusSeconds() < LONGEST_STATUS_SECONDS);
  }

  private static void growth(Workshop shop, String what, double factor) {
    shop.report()
        .target(
            what + " for ten times the tables",
            Report.factor(factor),
            "at most " + Report.factor(GROWTH),
            factor <= GROWTH);
  }

  private static Figures measure(Workshop shop, Path template, int count) throws Exception {
    LakeFolder lake = new LakeFolder(shop, shop.scratch("lake"));
    List<Path> busy = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      Path table = lake.add(template, number);
      if (number % 10 == 0) {
        busy.add(table);
      }
    }
    Path report = shop.scratch("status.json");
    Usage status =
        Commands.time(
            Commands.withHeap(
                "1g", Commands.windrow(List.of("status", lake.root().toString(), "--json"))),
            report);
    if (Json.parseObject(Files.readAllBytes(report)).path("tables").size() != count) {
      throw new IOException("status has not reported %d tables. See %s".formatted(count, report));
    }
    try (Deployment deployment = new Deployment(shop, Map.of())) {
      long start = System.nanoTime();
      Process run = lake.serve(deployment, Map.of());
      long events = count * (long) LocalTables.open(template).readTimeline().entries().size();
      deployment.awaitCount(run, "windrow_messages_sent_total", "windrow.timeline", events);
      double toPublish = Machine.secondsSince(start);
      long firstCommit = System.nanoTime();
      busy.forEach(table -> commit(table, COMMITS_UNTIL_DUE));
      for (Path table : busy) {
        deployment.await(
            "the clustering of " + table,
            () -> LakeFolder.writtenAt(table, ".replacecommit").stream().skip(1).findFirst());
      }
      double toCluster = Machine.secondsSince(firstCommit);
      requireRows(busy);
      double idleCores = idleCores(shop, run);
      int threads = Machine.threadsOf(run.pid());
      Figures figures = new Figures(liveHeap(shop, run), threads, idleCores, status.seconds());
      shop.report()
          .add(
              Report.Section.LAKE,
              Numbers.grouped(count),
              Report.seconds(toPublish),
              Report.seconds(toCluster),
              Report.size(figures.heapBytes()),
              Report.size(Machine.peakBytes(run.pid())),
              Integer.toString(threads),
              String.format(Locale.ROOT, "%.1f%% of a core", 100 * idleCores),
              Report.seconds(status.seconds()));
      return figures;
    }
  }

  private static void commit(Path table, int commits) {
    IntStream.range(0, commits)
        .forEach(commit -> OwnTrips.append(table, 1, file -> 100, QUICK_WRITES));
  }

  private static void requireRows(List<Path> busy) throws Exception {
    for (Path table : busy) {
      List<Path> files = LocalTables.liveFiles(table);
      if (files.size() != 1
          || RemainingReads.ofAll(files).rows() != 100L * (HISTORY + COMMITS_UNTIL_DUE)) {
        throw new IOException(table + " has not become one file with all its rows.");
      }
    }
  }

  private static double idleCores(Workshop shop, Process run) throws Exception {
    long quietMillis = shop.scaled(1000 * QUIET_SECONDS);
    Thread.sleep(quietMillis);
    long start = System.nanoTime();
    double before = Machine.usageOf(run.pid(), start).cpuSeconds();
    Thread.sleep(quietMillis);
    Usage after = Machine.usageOf(run.pid(), start);
    return (after.cpuSeconds() - before) / after.seconds();
  }

  /** The JVM collects its garbage before it counts. */
  private static long liveHeap(Workshop shop, Process run) throws Exception {
    Path histogram = shop.scratch("heap.txt");
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Commands.time(
        new ProcessBuilder(jcmd, Long.toString(run.pid()), "GC.class_histogram"), histogram);
    return Long.parseLong(
        HEAP_TOTAL
            .matcher(Files.readString(histogram))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1));
  }
}

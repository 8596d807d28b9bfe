package dev.windrow.bench;

import static java.util.Objects.requireNonNull;

import dev.windrow.interop.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Windrow beside DuckDB, Polars and DataFusion, each as a whole process. They take turns. */
record Engines(Workshop shop, Recipe table) {
  private static final String WINDROW = "Windrow";
  private static final List<String> PEERS = List.of("DuckDB", "Polars", "DataFusion");

  /** Names a Python that has the peers. */
  private static final String PYTHON = "PEERS_PYTHON";

  private record Run(Usage usage, Output output) {}

  void run() throws Exception {
    compare(Work.MERGE, 1.25, 2.5);
    compare(Work.SORT, 1.15, 1.6);
    copy();
  }

  /** Only Zstandard has targets. */
  private void compare(Work work, double must, double aim) throws Exception {
    Map<String, List<Run>> runs = new LinkedHashMap<>();
    for (int round = 0; round < Workshop.RUNS; round++) {
      for (String engine : Stream.concat(Stream.of(WINDROW), PEERS.stream()).toList()) {
        runs.computeIfAbsent(engine, first -> new ArrayList<>()).add(once(engine, work));
      }
    }
    String label = work.label() + ", " + table.codec();
    Map<String, Double> seconds = new HashMap<>();
    for (Map.Entry<String, List<Run>> engine : runs.entrySet()) {
      Usage median = Usage.median(engine.getValue().stream().map(Run::usage).toList());
      shop.report()
          .times(
              label,
              nameOf(engine.getKey()),
              median,
              Optional.empty(),
              engine.getValue().get(0).output());
      seconds.put(engine.getKey(), median.seconds());
    }
    double own = requireNonNull(seconds.remove(WINDROW));
    double factor = Collections.min(seconds.values()) / own;
    String what = label + " against the fastest engine";
    if (table == Recipe.ZSTD_TRIPS) {
      shop.report()
          .target(
              what,
              Report.factor(factor),
              "at least %s, aim %s".formatted(Report.factor(must), Report.factor(aim)),
              factor >= must);
    } else {
      shop.report().add(Report.Section.TARGETS, what, Report.factor(factor), "none", "not judged");
    }
  }

  private Run once(String engine, Work work) throws Exception {
    try (Trial trial = shop.trial(table)) {
      Path log = shop.scratch("engine.log");
      if (engine.equals(WINDROW)) {
        Map<String, String> settings = work.settings();
        settings.put("hoodie.parquet.compression.codec", table.codec());
        Usage usage =
            Commands.time(Commands.windrow(Commands.cluster(trial.table(), settings)), log);
        return new Run(
            usage, trial.verify(work, LocalTables.liveFiles(trial.table()), table.codec()));
      }
      Path target = Files.createDirectory(trial.table().resolve(".output"));
      Usage usage =
          Commands.time(
              peer(
                  engine,
                  table.codec(),
                  trial.table().toString(),
                  target.toString(),
                  work.columns()),
              log);
      return new Run(usage, trial.verify(work, Folders.list(target), table.codec()));
    }
  }

  /** The floor: the same files are copied and forced to disk. */
  private void copy() throws Exception {
    List<Usage> runs = new ArrayList<>();
    for (int round = 0; round < Workshop.RUNS; round++) {
      try (Trial trial = shop.trial(table)) {
        Path target = shop.scratch("copy");
        runs.add(
            Commands.time(
                new ProcessBuilder(
                    "sh",
                    "-c",
                    "cp -r --reflink=never \"$0\" \"$1\" && sync -f \"$1\"",
                    trial.table().toString(),
                    target.toString()),
                shop.scratch("copy.log")));
        Folders.delete(target);
      }
    }
    shop.report()
        .times(
            "Copy, " + table.codec(),
            "cp and sync",
            Usage.median(runs),
            Optional.empty(),
            Output.of(LocalTables.liveFiles(shop.fixture(table).folder()), table.codec()));
  }

  private String nameOf(String engine) throws IOException, InterruptedException {
    if (engine.equals(WINDROW)) {
      return engine;
    }
    Path version = shop.scratch("version.log");
    Commands.time(peer(engine), version);
    return engine + " " + Files.readString(version).strip();
  }

  private static ProcessBuilder peer(String engine, String... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(
            System.getenv().getOrDefault(PYTHON, "python3"),
            Project.root().resolve("testing/bench/src/main/python/engines.py").toString(),
            engine.toLowerCase(Locale.ROOT));
    command.command().addAll(List.of(arguments));
    return command;
  }
}

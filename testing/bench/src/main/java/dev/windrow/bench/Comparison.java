package dev.windrow.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Windrow and Hudi on Spark at the same work, each cold and warm. */
final class Comparison {
  private static final double LARGEST_OUTPUT_RATIO = 1.05;

  /** A tool that clusters copies of a table. */
  interface Contestant {
    /**
     * Clusters one copy from a cold start, and then the other, if there is one, in the same
     * process.
     */
    Timing cluster(Work work, Path cold, Optional<Path> warm) throws Exception;
  }

  /**
   * A contestant's times.
   *
   * @param cold from the start of a process to the end of its first table
   * @param warm the second table of one process
   */
  record Timing(Usage cold, Optional<Usage> warm) {}

  private record Result(Timing timing, long outputBytes) {}

  /** One of Hudi's strategies, and how many times as fast Windrow must be and aims to be. */
  private record Rival(String name, OnSpark strategy, double must, int aim, int runs) {}

  private Comparison() {}

  static void run(Workshop shop, Work work) throws Exception {
    Result own = measure(shop, work, "Windrow", new OnWindrow(shop), Workshop.RUNS);
    for (Rival rival : rivalsAt(work)) {
      judge(
          shop.report(),
          work,
          rival,
          own,
          measure(shop, work, rival.name(), rival.strategy(), rival.runs()));
    }
  }

  private static List<Rival> rivalsAt(Work work) {
    return switch (work) {
      case MERGE ->
          List.of(
              new Rival("Hudi", OnSpark.DEFAULT, 14, 25, Workshop.RUNS),
              new Rival("Hudi's binary copy", OnSpark.BINARY_COPY, 1.5, 4, 1));
      case SORT -> List.of(new Rival("Hudi", OnSpark.DEFAULT, 9, 15, Workshop.RUNS));
      case Z_ORDER, HILBERT -> List.of(new Rival("Hudi", OnSpark.DEFAULT, 5, 10, 1));
    };
  }

  /** The cold time is the median of the runs. Only the first is followed by a warm one. */
  private static Result measure(
      Workshop shop, Work work, String name, Contestant contestant, int runs) throws Exception {
    try (Trial cold = shop.trial(Recipe.TRIPS);
        Trial warm = shop.trial(Recipe.TRIPS)) {
      Timing first = contestant.cluster(work, cold.table(), Optional.of(warm.table()));
      warm.verify(work);
      Output output = cold.verify(work);
      List<Usage> colds = new ArrayList<>(List.of(first.cold()));
      while (colds.size() < runs) {
        try (Trial next = shop.trial(Recipe.TRIPS)) {
          colds.add(contestant.cluster(work, next.table(), Optional.empty()).cold());
          next.verify(work);
        }
      }
      Timing timing = new Timing(Usage.median(colds), first.warm());
      shop.report().times(work, name, timing.cold(), timing.warm(), output);
      if (work != Work.MERGE) {
        ReaderGain.note(shop.report(), work.label() + ", " + name, output.files());
      }
      return new Result(timing, output.bytes());
    }
  }

  private static void judge(Report report, Work work, Rival rival, Result own, Result other) {
    String what = work.label() + " against " + rival.name();
    double cold = other.timing().cold().seconds() / own.timing().cold().seconds();
    double warm =
        other.timing().warm().orElseThrow().seconds() / own.timing().warm().orElseThrow().seconds();
    report.target(
        what + ": speed",
        "%s (warm %s)".formatted(Report.factor(cold), Report.factor(warm)),
        "at least %s, aim %d×".formatted(Report.factor(rival.must()), rival.aim()),
        cold >= rival.must());
    double size = (double) own.outputBytes() / other.outputBytes();
    report.target(
        what + ": size",
        Report.factor(size),
        "at most " + Report.factor(LARGEST_OUTPUT_RATIO),
        size <= LARGEST_OUTPUT_RATIO);
  }
}

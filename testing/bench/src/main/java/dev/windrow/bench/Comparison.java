package dev.windrow.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Windrow and Hudi on Spark at the same work, each cold and warm. */
final class Comparison {
  private static final double LARGEST_OUTPUT_RATIO = 1.05;

  /** A tool that clusters two copies of a table. */
  interface Contestant {
    Timing cluster(Work work, Path cold, Path warm) throws Exception;
  }

  /**
   * A contestant's times.
   *
   * @param cold from the start of a process to the end of its first table
   * @param warm the second table of one process
   */
  record Timing(Usage cold, Usage warm) {}

  private record Result(Timing timing, long outputBytes) {}

  /** One of Hudi's strategies, and how many times as fast Windrow must be and aims to be. */
  private record Rival(String name, OnSpark strategy, double must, int aim) {}

  private Comparison() {}

  static void run(Workshop shop, Work work) throws Exception {
    Result own = measure(shop, work, "Windrow", new OnWindrow(shop));
    for (Rival rival : rivalsAt(work)) {
      judge(shop.report(), work, rival, own, measure(shop, work, rival.name(), rival.strategy()));
    }
  }

  private static List<Rival> rivalsAt(Work work) {
    return work == Work.MERGE
        ? List.of(
            new Rival("Hudi", OnSpark.DEFAULT, 6, 15),
            new Rival("Hudi's binary copy", OnSpark.BINARY_COPY, 1.5, 4))
        : List.of(new Rival("Hudi", OnSpark.DEFAULT, 5, 10));
  }

  private static Result measure(Workshop shop, Work work, String name, Contestant contestant)
      throws Exception {
    try (Trial cold = shop.trial(Recipe.TRIPS);
        Trial warm = shop.trial(Recipe.TRIPS)) {
      Timing timing = contestant.cluster(work, cold.table(), warm.table());
      warm.verify(work);
      Output output = cold.verify(work);
      shop.report().times(work, name, timing.cold(), Optional.of(timing.warm()), output);
      if (work != Work.MERGE) {
        ReaderGain.note(shop.report(), work.label() + ", " + name, output.files());
      }
      return new Result(timing, output.bytes());
    }
  }

  private static void judge(Report report, Work work, Rival rival, Result own, Result other) {
    String what = work.label() + " against " + rival.name();
    double cold = other.timing().cold().seconds() / own.timing().cold().seconds();
    double warm = other.timing().warm().seconds() / own.timing().warm().seconds();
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

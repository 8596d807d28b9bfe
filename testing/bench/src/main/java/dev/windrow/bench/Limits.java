package dev.windrow.bench;

import dev.windrow.table.Numbers;
import java.util.List;
import java.util.Map;

/** Single groups that are large for the heap, or for the limit on open files. */
final class Limits {
  private static final String HEAP = "512m";
  private static final int OPEN_FILES = 256;
  private static final long LARGE_GROUP_BYTES = 2L << 30;
  private static final int MANY_FILES = 2_000;
  private static final int MOST_GROWTH = 12;

  private Limits() {}

  static void sortInSmallHeap(Workshop shop) throws Exception {
    measure(shop, Recipe.LARGE_GROUP, Work.SORT);
    long bytes = Folders.bytesOf(LocalTables.liveFiles(shop.fixture(Recipe.LARGE_GROUP).folder()));
    shop.report()
        .target(
            "A group that sorts in a heap of 512 MiB",
            Report.size(bytes),
            "at least " + Report.size(LARGE_GROUP_BYTES),
            bytes >= LARGE_GROUP_BYTES);
  }

  static void mergeWithFewOpenFiles(Workshop shop) throws Exception {
    measure(shop, Recipe.MANY_FILES, Work.MERGE);
    int files = LocalTables.liveFiles(shop.fixture(Recipe.MANY_FILES).folder()).size();
    shop.report()
        .target(
            "A group that merges with 256 open files",
            Numbers.count(files, "file"),
            "at least " + Numbers.grouped(MANY_FILES),
            files >= MANY_FILES);
  }

  static void tenTimesTheRows(Workshop shop) throws Exception {
    for (Work work : List.of(Work.MERGE, Work.SORT)) {
      double tenth = measure(shop, Recipe.TENTH_OF_LARGE_GROUP, work).seconds();
      double growth = measure(shop, Recipe.LARGE_GROUP, work).seconds() / tenth;
      shop.report()
          .target(
              work.label() + ": time for ten times the rows",
              Report.factor(growth),
              "at most " + MOST_GROWTH + "×",
              growth <= MOST_GROWTH);
    }
  }

  private static Usage measure(Workshop shop, Recipe recipe, Work work) throws Exception {
    return shop.once(work + " " + recipe, () -> cluster(shop, recipe, work));
  }

  /** Sets the hard limit on open files too, because the JVM raises its soft limit to that. */
  private static Usage cluster(Workshop shop, Recipe recipe, Work work) throws Exception {
    Map<String, String> settings = work.settings();
    settings.put("hoodie.clustering.plan.strategy.max.bytes.per.group", "1024GiB");
    try (Trial trial = shop.trial(recipe)) {
      ProcessBuilder command =
          Commands.withHeap(HEAP, Commands.windrow(Commands.cluster(trial.table(), settings)));
      Usage usage =
          Commands.time(
              Commands.under(List.of("prlimit", "--nofile=" + OPEN_FILES), command),
              shop.scratch("limits.log"));
      trial.verify(work);
      shop.report()
          .limit(
              work.label() + " in 512 MiB with 256 open files",
              Numbers.count(trial.inputs().size(), "file")
                  + ", "
                  + Report.size(Folders.bytesOf(trial.inputs())),
              usage);
      return usage;
    }
  }
}

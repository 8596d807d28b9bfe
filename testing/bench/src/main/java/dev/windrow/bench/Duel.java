package dev.windrow.bench;

import dev.windrow.interop.Hudi;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Windrow and Hudi on Spark, on a table that has to end with known rows.
 *
 * @param rows SQL for the trips that the base files must hold afterwards
 * @param runs how often each runs; the median counts
 */
record Duel(Workshop shop, String label, String rows, int runs) {
  /** Makes a table for one run. */
  interface Start {
    Path table() throws IOException, InterruptedException, SQLException;
  }

  /** What Windrow does in its turn. */
  interface OwnTurn {
    Usage take(Path table) throws IOException, InterruptedException;
  }

  /** What Hudi does in its turn. */
  interface HudiTurn {
    void take(Hudi hudi, Path table) throws IOException;
  }

  /** Times both, checks what they made, and judges Windrow's time. */
  void judge(Start start, OwnTurn windrow, HudiTurn turn, double leastFactor)
      throws IOException, InterruptedException, SQLException {
    Usage own = time("Windrow in 1 GiB", start, windrow);
    List<Usage> sparkStarts = new ArrayList<>();
    Usage rival =
        time(
            "Hudi",
            start,
            table -> {
              try (Hudi hudi = OnSpark.start()) {
                long begun = System.nanoTime();
                long pid = ProcessHandle.current().children().findFirst().orElseThrow().pid();
                hudi.sql(List.of("select 1"));
                sparkStarts.add(Machine.usageOf(pid, begun));
                turn.take(hudi, table);
                return Machine.usageOf(pid, begun);
              }
            });
    double factor = rival.seconds() / own.seconds();
    shop.report()
        .target(
            label + " against Hudi: speed",
            "%s (%s without Spark's start)"
                .formatted(
                    Report.factor(factor),
                    Report.factor(
                        rival.since(Usage.median(sparkStarts)).seconds() / own.seconds())),
            "at least " + Report.factor(leastFactor),
            factor >= leastFactor);
  }

  /** Reports and returns the median run. Each run's rows are checked, and its table is deleted. */
  Usage time(String by, Start start, OwnTurn turn)
      throws IOException, InterruptedException, SQLException {
    String expected =
        Rows.digestOfQuery(
            "select trip_id as key, 'city=' || city as path, * from (%s)".formatted(rows));
    List<Usage> usages = new ArrayList<>();
    while (true) {
      Path table = start.table();
      usages.add(turn.take(table));
      List<Path> files = LocalTables.liveFiles(table);
      String found =
          Rows.digestOfQuery(
              "select * exclude (_hoodie_commit_time, _hoodie_commit_seqno, _hoodie_file_name) from"
                  + " "
                  + Rows.scan(files));
      if (!found.equals(expected)) {
        throw new IllegalStateException(
            "%s left %s in %s, and not %s.".formatted(by, found, table, expected));
      }
      Output output = Output.of(files, "gzip");
      Folders.delete(table);
      if (usages.size() == runs) {
        shop.report().times(label, by, Usage.median(usages), Optional.empty(), output);
        return Usage.median(usages);
      }
    }
  }
}

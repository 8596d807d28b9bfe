package dev.windrow.bench;

import dev.windrow.interop.Hudi;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * One run each of Windrow and of Hudi on Spark, on a table that has to end with known rows.
 *
 * @param rows SQL for the trips that the base files must hold afterwards
 */
record Duel(Workshop shop, String label, String rows) {
  /** What Hudi does in its turn. */
  interface Turn {
    void take(Hudi hudi) throws IOException;
  }

  /** Times Hudi on its own copy of the table, checks what it made, and judges Windrow's time. */
  void judge(Usage own, double leastFactor, Path table, Turn turn)
      throws IOException, InterruptedException, SQLException {
    Usage started;
    Usage rival;
    try (Hudi hudi = OnSpark.start()) {
      long start = System.nanoTime();
      long pid = ProcessHandle.current().children().findFirst().orElseThrow().pid();
      hudi.sql(List.of("select 1"));
      started = Machine.usageOf(pid, start);
      turn.take(hudi);
      rival = Machine.usageOf(pid, start);
    }
    verify("Hudi", table, rival);
    double factor = rival.seconds() / own.seconds();
    shop.report()
        .target(
            label + " against Hudi: speed",
            "%s (%s without Spark's start)"
                .formatted(
                    Report.factor(factor),
                    Report.factor(rival.since(started).seconds() / own.seconds())),
            "at least " + Report.factor(leastFactor),
            factor >= leastFactor);
  }

  /** Checks the rows, reports the times and deletes the table. */
  void verify(String by, Path table, Usage usage) throws IOException, SQLException {
    String expected =
        Rows.digestOfQuery(
            "select trip_id as key, 'city=' || city as path, * from (%s)".formatted(rows));
    List<Path> files = LocalTables.liveFiles(table);
    String found =
        Rows.digestOfQuery(
            "select * exclude (_hoodie_commit_time, _hoodie_commit_seqno, _hoodie_file_name) from "
                + Rows.scan(files));
    if (!found.equals(expected)) {
      throw new IllegalStateException(
          "%s left %s in %s, and not %s.".formatted(by, found, table, expected));
    }
    shop.report().times(label, by, usage, Optional.empty(), Output.ofGzip(files));
    Folders.delete(table);
  }
}

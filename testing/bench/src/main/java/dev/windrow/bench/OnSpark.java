package dev.windrow.bench;

import dev.windrow.interop.Hudi;
import dev.windrow.interop.HudiRelease;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Hudi's {@code run_clustering}. Its cold time leaves out the JVM's exit, in Hudi's favour. */
enum OnSpark implements Comparison.Contestant {
  DEFAULT,
  BINARY_COPY;

  static Hudi start() throws IOException, InterruptedException {
    return new Hudi(HudiRelease.V1_2_0, List.of("-Xmx8g"));
  }

  static String quoted(Path table) {
    return "'" + table.toString().replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  @Override
  public Comparison.Timing cluster(Work work, Path cold, Optional<Path> warm)
      throws IOException, InterruptedException {
    try (Hudi hudi = start()) {
      long start = System.nanoTime();
      // Nothing else runs while Hudi is timed.
      long pid = ProcessHandle.current().children().findFirst().orElseThrow().pid();
      hudi.sql(List.of(call(work, cold)));
      Usage first = Machine.usageOf(pid, start);
      if (warm.isEmpty()) {
        return new Comparison.Timing(first, Optional.empty());
      }
      hudi.sql(List.of(call(work, warm.get())));
      return new Comparison.Timing(first, Optional.of(Machine.usageOf(pid, start).since(first)));
    }
  }

  private String call(Work work, Path table) {
    String options = "hoodie.parquet.compression.codec=gzip";
    if (this == BINARY_COPY) {
      options +=
          ",hoodie.clustering.execution.strategy.class=org.apache.hudi.client.clustering.run.strategy.SparkBinaryCopyClusteringExecutionStrategy";
    }
    String order =
        work == Work.MERGE
            ? ""
            : ", order => '%s', order_strategy => '%s'".formatted(work.columns(), work.layout());
    return "call run_clustering(path => %s, options => '%s'%s)"
        .formatted(quoted(table), options, order);
  }
}

package dev.windrow.browser;

import dev.windrow.executor.ExecutionStrategy;
import dev.windrow.rewrite.RewriteJob;
import dev.windrow.rewrite.RewriteProgress;
import dev.windrow.rewrite.WrittenFile;
import dev.windrow.services.clustering.ColumnarRewrite;
import dev.windrow.table.Platform;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Settings;
import dev.windrow.testkit.TestTable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Windrow's own rewrite, which a test can hold part of the way or fail. */
public final class HeldRewrite implements ExecutionStrategy {
  static final String NAME = "held";

  /** By table, how many more groups may pass. Those of other tables all do. */
  static final Map<String, java.util.concurrent.Semaphore> GATES = new ConcurrentHashMap<>();

  /** By table, why its rewrites fail. */
  static final Map<String, String> FAILURES = new ConcurrentHashMap<>();

  /** The tables whose rewrites are held before they have counted their rows. */
  static final Set<String> UNCOUNTED = ConcurrentHashMap.newKeySet();

  public HeldRewrite() {}

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<WrittenFile> rewrite(RewriteJob job, Settings settings, RewriteProgress progress) {
    String table = job.storage().location();
    if (FAILURES.containsKey(table)) {
      throw new WindrowException(FAILURES.get(table));
    }
    while (GATES.containsKey(table) && !GATES.get(table).tryAcquire()) {
      if (UNCOUNTED.contains(table)) {
        progress.advanced(0, 1);
      } else {
        progress.advanced(24, 40);
      }
      Platform.system().sleep(Duration.ofMillis(50));
    }
    return new ColumnarRewrite().rewrite(job, settings, progress);
  }

  static java.util.concurrent.Semaphore hold(TestTable table) {
    return GATES.computeIfAbsent(table.location(), first -> new java.util.concurrent.Semaphore(0));
  }
}

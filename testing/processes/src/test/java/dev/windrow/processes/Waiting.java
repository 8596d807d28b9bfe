package dev.windrow.processes;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/**
 * Waits long enough for a loaded machine. Files come and go meanwhile, so errors mean "not yet".
 */
final class Waiting {
  private Waiting() {}

  static void until(String what, Callable<Boolean> condition) {
    patiently().alias(what).pollInterval(Duration.ofMillis(50)).until(condition);
  }

  static void untilAsserted(ThrowingRunnable assertions) {
    patiently().pollInterval(Duration.ofMillis(300)).untilAsserted(assertions);
  }

  private static ConditionFactory patiently() {
    return Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .dontCatchUncaughtExceptions()
        .ignoreExceptions()
        .atMost(Duration.ofMinutes(3));
  }
}

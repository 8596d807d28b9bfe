package dev.windrow.ingest;

import dev.windrow.client.WriteConflictException;
import dev.windrow.client.write.PositionConflictException;
import dev.windrow.table.Backoff;
import dev.windrow.table.Platform;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which failures a worker tries again after, and how soon. */
final class Retries {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
  private static final Backoff PAUSES = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(10));

  private final IngestContext context;
  private int failures;
  private Instant failingSince = Instant.MAX;
  private volatile boolean isStuck;

  Retries(IngestContext context) {
    this.context = context;
  }

  /**
   * Throws a failure that would only come again, and else returns the pause before the next try.
   */
  Duration pauseAfter(WindrowException failure) {
    if (failure instanceof PositionConflictException || failure instanceof WriteConflictException) {
      context.meters.refused.increment();
      LOG.info("{} Reading goes on from the table's position.", failure.getMessage());
      return PAUSES.after(++failures);
    }
    if (!(failure instanceof TransientException)) {
      throw failure;
    }
    context.meters.failed.increment();
    failingSince = Collections.min(List.of(failingSince, Platform.system().now()));
    isStuck = context.isPastPatience(failingSince);
    if (isStuck && context.job.untilIdle()) {
      throw failure;
    }
    LOG.warn("{} Reading goes on from the table's position.", failure.getMessage());
    return PAUSES.after(++failures);
  }

  boolean isFailing() {
    return failures > 0;
  }

  /** Whether the failures have lasted longer than a passing fault does. Any thread may ask. */
  boolean isStuck() {
    return isStuck;
  }

  void recovered() {
    failures = 0;
    failingSince = Instant.MAX;
    isStuck = false;
  }
}

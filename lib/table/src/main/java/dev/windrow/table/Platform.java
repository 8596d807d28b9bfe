package dev.windrow.table;

import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/** Time and chance, behind one interface so that tests can decide both. */
public interface Platform {
  static Platform system() {
    return SystemPlatform.INSTANCE;
  }

  /** Work that repeats until it is closed. */
  interface Repetition extends AutoCloseable {
    @Override
    void close();
  }

  Instant now();

  /** Throws {@link CancellationException} if the thread is interrupted. */
  void sleep(Duration time);

  UUID randomUuid();

  /** Runs a short step in the background after each period. A failed step does not end that. */
  Repetition repeat(Duration period, Runnable step);

  /**
   * Whether a sign of life is too old to count. One from the far future counts no more, or a clock
   * that stepped back would keep the dead alive.
   */
  default boolean isStale(Instant lastSign, Duration lease) {
    return Duration.between(lastSign, now()).abs().compareTo(lease) > 0;
  }
}

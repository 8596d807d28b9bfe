package dev.windrow.testkit;

import static java.util.Objects.requireNonNull;

import dev.windrow.table.Platform;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;

/** The real time plus what a test has let pass. Sleeping takes no time, and nothing repeats. */
public final class TestClock implements Platform {
  private final AtomicReference<Duration> ahead = new AtomicReference<>(Duration.ZERO);

  public void pass(Duration time) {
    ahead.accumulateAndGet(time, Duration::plus);
  }

  @Override
  public Instant now() {
    return Instant.now().plus(requireNonNull(ahead.get()));
  }

  @Override
  public void sleep(Duration time) {
    pass(time);
  }

  @Override
  public UUID randomUuid() {
    return UUID.randomUUID();
  }

  @Override
  public Repetition repeat(Duration period, Runnable step) {
    return () -> {};
  }
}

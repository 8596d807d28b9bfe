package dev.windrow.testkit;

import dev.windrow.table.Platform;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/** The platform of a paused process: it renews nothing, and its clock stands still. */
public record StoppedClock(Instant now) implements Platform {
  @Override
  public void sleep(Duration time) {}

  @Override
  public UUID randomUuid() {
    return UUID.randomUUID();
  }

  @Override
  public Repetition repeat(Duration period, Runnable step) {
    return () -> {};
  }
}

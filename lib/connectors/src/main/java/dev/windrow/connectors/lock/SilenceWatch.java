package dev.windrow.connectors.lock;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Measures how long the holders of locks have shown no sign of life, on this process's own clock,
 * so that no clocks need agree. It outlasts one wait for a lock, since a service waits for only
 * seconds at a time. Thread-safe.
 */
public final class SilenceWatch {
  private static final int MOST_LOCKS = 10_000;

  private record Sighting(String sign, long nanos) {}

  private final Map<String, Sighting> sightings = new ConcurrentHashMap<>();

  /**
   * How long a lock has looked the same.
   *
   * @param sign what has just been read of it, which its holder changes with each renewal
   */
  public Duration of(String lock, String sign) {
    if (sightings.size() > MOST_LOCKS) {
      sightings.clear();
    }
    long now = System.nanoTime();
    Sighting first =
        sightings.merge(
            lock, new Sighting(sign, now), (last, next) -> last.sign.equals(sign) ? last : next);
    return Duration.ofNanos(now - first.nanos);
  }
}

package dev.windrow.server.health;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A count of small files over time, in bounded memory. It keeps only changes. When it is full it
 * drops the point that is closest to its neighbours for its age, so the recent past stays the most
 * exact. Thread-safe.
 */
public final class SmallFileTrend {
  /** The count from this moment until the next point. */
  public record Point(Instant at, long smallFiles) {}

  private final int capacity;
  private final List<Point> points = new ArrayList<>();

  SmallFileTrend(int capacity) {
    this.capacity = capacity;
  }

  synchronized void add(Instant at, long smallFiles) {
    if (!points.isEmpty() && points.get(points.size() - 1).smallFiles() == smallFiles) {
      return;
    }
    points.add(new Point(at, smallFiles));
    if (points.size() > capacity) {
      IntStream.range(1, points.size() - 1)
          .boxed()
          .min(Comparator.comparingDouble(index -> worth(index, at)))
          .ifPresent(index -> points.remove((int) index));
    }
  }

  private double worth(int index, Instant now) {
    long gap = Duration.between(points.get(index - 1).at(), points.get(index + 1).at()).toMillis();
    return (double) gap
        / (double) Math.max(1, Duration.between(points.get(index).at(), now).toMillis());
  }

  /** The points, oldest first, with a last one that carries the count up to now. */
  synchronized List<Point> until(Instant now) {
    List<Point> all = new ArrayList<>(points);
    if (!all.isEmpty() && all.get(all.size() - 1).at().isBefore(now)) {
      all.add(new Point(now, all.get(all.size() - 1).smallFiles()));
    }
    return all;
  }
}

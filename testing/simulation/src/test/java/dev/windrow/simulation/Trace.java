package dev.windrow.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What happened in a run: always as counts and a digest, and as lines when a seed is replayed. */
final class Trace {
  private final boolean keepsLines;
  private final List<String> lines = new ArrayList<>();
  private final Map<String, Integer> counts = new TreeMap<>();
  private long digest;

  Trace(boolean keepsLines) {
    this.keepsLines = keepsLines;
  }

  void add(long time, Object who, String event, Object detail) {
    counts.merge(event, 1, Integer::sum);
    digest = 31 * digest + time + who.toString().hashCode() + event.hashCode();
    if (keepsLines) {
      lines.add("%7d %-12s %s %s".formatted(time, who, event, detail));
    }
  }

  List<String> lines() {
    return lines;
  }

  Map<String, Integer> counts() {
    return counts;
  }

  long digest() {
    return digest;
  }
}

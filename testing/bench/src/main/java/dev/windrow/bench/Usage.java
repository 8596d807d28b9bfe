package dev.windrow.bench;

import java.util.Comparator;
import java.util.List;

/** What a process took. */
record Usage(double seconds, double cpuSeconds, long peakBytes) {
  /** What it took after an earlier reading. The peak stays that of the whole process. */
  Usage since(Usage earlier) {
    return new Usage(seconds - earlier.seconds, cpuSeconds - earlier.cpuSeconds, peakBytes);
  }

  /** The run whose time is in the middle. */
  static Usage median(List<Usage> runs) {
    return runs.stream()
        .sorted(Comparator.comparingDouble(Usage::seconds))
        .toList()
        .get(runs.size() / 2);
  }
}

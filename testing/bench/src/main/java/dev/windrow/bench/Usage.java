package dev.windrow.bench;

/** What a process took. */
record Usage(double seconds, double cpuSeconds, long peakBytes) {
  /** What it took after an earlier reading. The peak stays that of the whole process. */
  Usage since(Usage earlier) {
    return new Usage(seconds - earlier.seconds, cpuSeconds - earlier.cpuSeconds, peakBytes);
  }
}

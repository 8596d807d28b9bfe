package dev.windrow.bench;

import dev.windrow.table.Numbers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What Linux tells about this machine and its processes. */
final class Machine {
  /** The unit of times in /proc, which is fixed whatever the kernel's own tick. */
  private static final double TICKS_PER_SECOND = 100;

  // Places in /proc/PID/stat, counted from the field after the name. System time follows each.
  private static final int OWN_USER_TIME = 11;
  private static final int CHILDREN_USER_TIME = 13;

  private Machine() {}

  static String describe() throws IOException {
    return "%s of %s, Java %s"
        .formatted(
            Numbers.count(cores().size(), "core"),
            field(Path.of("/proc/cpuinfo"), "model name").orElse("an unnamed processor"),
            System.getProperty("java.version"));
  }

  /** The cores that this process may run on. */
  static List<Integer> cores() throws IOException {
    return parseCores(field(Path.of("/proc/self/status"), "Cpus_allowed_list").orElseThrow());
  }

  static List<Integer> parseCores(String ranges) {
    return Stream.of(ranges.split(",", -1))
        .map(range -> range.split("-", -1))
        .flatMap(
            ends ->
                IntStream.rangeClosed(
                        Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                    .boxed())
        .toList();
  }

  /** What a running process and the children that it has waited for have taken so far. */
  static Usage usageOf(long pid, long startNanos) throws IOException {
    double seconds = secondsSince(startNanos);
    double cpu = cpuSeconds(pid, OWN_USER_TIME) + cpuSeconds(pid, CHILDREN_USER_TIME);
    return new Usage(seconds, cpu, peakBytes(pid));
  }

  static int threadsOf(long pid) throws IOException {
    return Integer.parseInt(field(Path.of("/proc/" + pid + "/status"), "Threads").orElseThrow());
  }

  static double secondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  static double cpuSecondsOfEndedChildren() throws IOException {
    return cpuSeconds(ProcessHandle.current().pid(), CHILDREN_USER_TIME);
  }

  /** The most resident memory that a process has had, or 0 once it has ended. */
  static long peakBytes(long pid) {
    try {
      return field(Path.of("/proc/" + pid + "/status"), "VmHWM")
          .map(size -> Long.parseLong(size.replace(" kB", "")) << 10)
          .orElse(0L);
    } catch (IOException ended) {
      return 0;
    }
  }

  private static double cpuSeconds(long pid, int userTime) throws IOException {
    String stat = Files.readString(Path.of("/proc/" + pid + "/stat"));
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return (Long.parseLong(fields[userTime]) + Long.parseLong(fields[userTime + 1]))
        / TICKS_PER_SECOND;
  }

  private static Optional<String> field(Path file, String name) throws IOException {
    return Files.readAllLines(file).stream()
        .filter(line -> line.startsWith(name))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst();
  }
}

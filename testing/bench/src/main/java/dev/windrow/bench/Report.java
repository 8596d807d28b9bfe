package dev.windrow.bench;

import dev.windrow.table.Numbers;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The figures of a run. Each is shown as progress at once, and in a Markdown table at the end. */
final class Report {
  enum Section {
    TIMES(
        "The trips table, in gzip unless another codec is named",
        "Work",
        "By",
        "Cold",
        "Cold CPU",
        "Warm",
        "Warm CPU",
        "Peak memory",
        "Output",
        "Files",
        "Row groups"),
    READERS(
        "Files / row groups / rows that a reader has to read",
        "Table",
        "Everything",
        "Point query",
        "Range query"),
    LOOKUPS(
        "Lookups in the trips sorted by rider",
        "Filter",
        "Rows",
        "Whole process",
        "CPU",
        "DuckDB, in a new JVM",
        "DuckDB, the query alone",
        "Windrow's report"),
    LAYOUT(
        "Rounds of writing and sorting",
        "Layout",
        "Depth setting",
        "Deepest in 5 rounds",
        "Rewrites of a row",
        "Deepest in 50 rounds",
        "Rewrites of a row",
        "In full order"),
    LIMITS("At the limits", "Work", "Input", "Time", "CPU", "Peak memory"),
    KAFKA(
        "Through Kafka",
        "One-core executors",
        "Plan to last group",
        "Plan to commit",
        "Rows a second",
        "CPU of the executors",
        "CPU of the rest"),
    INGEST(
        "A topic of JSON into a table, in gzip",
        "By",
        "Time",
        "CPU",
        "Records a second",
        "Peak memory",
        "Output"),
    DELAY(
        "From produce to readable",
        "Commit interval",
        "Records a second",
        "Median",
        "99th percentile",
        "Longest"),
    S3("The trips table on S3", "Work", "Delay of a request", "Requests", "Time", "Peak memory"),
    SOAK(
        "Soak, by tenth",
        "Run",
        "Commits",
        "Live files",
        "Stored files",
        "Active instants",
        "Heap",
        "Time per commit",
        "Bytes rewritten / written"),
    LAKE(
        "One process for a lake",
        "Tables",
        "All published",
        "Busy ones clustered",
        "Live heap",
        "Peak memory",
        "Threads",
        "Idle CPU",
        "status"),
    RANKING(
        "Small files left, by tenth of the longer run",
        "Order",
        "Start",
        "1",
        "2",
        "3",
        "4",
        "5",
        "6",
        "7",
        "8",
        "9",
        "End",
        "Whole run",
        "Mean wait of a small file"),
    TARGETS("Targets", "What", "Measured", "Target", "Verdict");

    private final String title;
    private final String headings;

    Section(String title, String... headings) {
      this.title = title;
      this.headings = line(headings) + "\n|" + " --- |".repeat(headings.length);
    }
  }

  private final PrintWriter progress;
  private final boolean judges;
  private final long start = System.nanoTime();
  private final Map<Section, List<String>> lines = new EnumMap<>(Section.class);
  private boolean isClean = true;

  /**
   * Starts an empty report.
   *
   * @param judges whether the tables have the size that the targets were set for
   */
  Report(PrintWriter progress, boolean judges) {
    this.progress = progress;
    this.judges = judges;
  }

  void progress(String text) {
    progress.printf(Locale.ROOT, "[%4.0f s] %s%n", Machine.secondsSince(start), text);
    progress.flush();
  }

  void add(Section section, String... cells) {
    lines.computeIfAbsent(section, first -> new ArrayList<>()).add(line(cells));
    progress(line(cells));
  }

  /** A row of times, with nothing in the warm columns for a tool that ran once. */
  void times(Work work, String by, Usage cold, Optional<Usage> warm, Output output) {
    times(work.label(), by, cold, warm, output);
  }

  void times(String work, String by, Usage cold, Optional<Usage> warm, Output output) {
    add(
        Section.TIMES,
        work,
        by,
        seconds(cold.seconds()),
        seconds(cold.cpuSeconds()),
        warm.map(usage -> seconds(usage.seconds())).orElse(""),
        warm.map(usage -> seconds(usage.cpuSeconds())).orElse(""),
        size(cold.peakBytes()),
        size(output.bytes()),
        Numbers.grouped(output.files().size()),
        Numbers.grouped(output.rowGroups()));
  }

  void limit(String work, String input, Usage usage) {
    add(
        Section.LIMITS,
        work,
        input,
        seconds(usage.seconds()),
        seconds(usage.cpuSeconds()),
        size(usage.peakBytes()));
  }

  void target(String what, String measured, String target, boolean isMet) {
    isClean &= isMet || !judges;
    add(Section.TARGETS, what, measured, target, !judges ? "not judged" : isMet ? "met" : "MISSED");
  }

  void fail(Part part, Exception failure) {
    isClean = false;
    failure.printStackTrace(progress);
    add(
        Section.TARGETS,
        part.toString(),
        failure.toString().lines().findFirst().orElse(""),
        "",
        "FAILED");
  }

  boolean isClean() {
    return isClean;
  }

  void print(PrintWriter out) {
    lines.forEach(
        (section, rows) ->
            out.printf(
                "%n## %s%n%n%s%n%s%n", section.title, section.headings, String.join("\n", rows)));
    out.flush();
  }

  static String seconds(double seconds) {
    return String.format(Locale.ROOT, "%.1f s", seconds);
  }

  static String size(long bytes) {
    return Numbers.grouped(Math.round(bytes / (double) (1 << 20))) + " MiB";
  }

  static String factor(double ratio) {
    return String.format(Locale.ROOT, "%.2f×", ratio);
  }

  private static String line(String... cells) {
    return "| " + String.join(" | ", cells) + " |";
  }
}

package dev.windrow.cli.inspect;

import static java.util.stream.Collectors.joining;

import dev.windrow.cli.output.DisplayText;
import dev.windrow.cli.output.TextTable;
import dev.windrow.rewrite.Layout;
import dev.windrow.services.layout.KeyAdvice;
import dev.windrow.services.layout.LayoutReport;
import dev.windrow.services.layout.PartitionLayout;
import dev.windrow.table.Numbers;
import dev.windrow.table.view.Partitions;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints a {@link LayoutReport} for people, with pictures of where the files overlap. */
record LayoutText(PrintWriter out) {
  private static final String BARS = "▁▂▃▄▅▆▇█";
  private static final int WIDTH = 48;
  private static final int MOST_PARTITIONS = 20;
  private static final int MOST_FILES = 24;
  private static final int MOST_KEYS = 5;
  private static final int MOST_FILTERS = 20;
  private static final int FILTER_CHARACTERS = 60;

  /** A key that would save less than this share is not worth a rewrite. */
  private static final double LEAST_SAVING = 0.05;

  void print(LayoutReport report) {
    if (report.partitions().isEmpty()) {
      say("No base file of " + report.table() + " has rows to measure.");
      return;
    }
    String key = keyText(report.columns(), report.layout());
    say(
        "By %s, a row's key lies in %s files on average. In full order it lies in 1."
            .formatted(key, depth(report.averageDepth())));
    printPartitions(report.partitions());
    printFiles(
        report.partitions().get(0),
        report.layout() == Layout.LINEAR
            ? List.of(key)
            : report.columns().stream().distinct().toList());
    Optional.ofNullable(report.workload()).ifPresent(this::printAdvice);
  }

  private void printPartitions(List<PartitionLayout> partitions) {
    List<PartitionLayout> shown =
        partitions.subList(0, Math.min(MOST_PARTITIONS, partitions.size()));
    int top =
        Math.max(BARS.length(), shown.stream().mapToInt(PartitionLayout::maxDepth).max().orElse(0));
    TextTable table =
        new TextTable(
            "partition",
            ">files",
            ">size",
            ">overlapping",
            ">depth",
            ">deepest",
            "depth along the key, to " + top);
    for (PartitionLayout partition : shown) {
      table.add(
          Partitions.label(partition.partition()),
          Numbers.grouped(partition.files()),
          DisplayText.size(partition.bytes()),
          Numbers.grouped(partition.overlappingFiles()),
          depth(partition.averageDepth()),
          Numbers.grouped(partition.maxDepth()),
          partition.depths().stream().map(depth -> bar(depth / top)).collect(joining()));
    }
    print(table, partitions.size() - shown.size(), "partition");
  }

  private void printFiles(PartitionLayout partition, List<String> axes) {
    List<PartitionLayout.FileSpan> files = partition.spans();
    int shown = Math.min(MOST_FILES, files.size());
    int width = Math.max(WIDTH / 4, WIDTH / axes.size());
    TextTable table =
        new TextTable(
            Stream.concat(
                    Stream.of("file in " + Partitions.label(partition.partition()), ">size"),
                    axes.stream())
                .map(DisplayText::printable)
                .toArray(String[]::new));
    for (int turn = 0; turn < shown; turn++) {
      PartitionLayout.FileSpan file = files.get((int) ((long) turn * files.size() / shown));
      Stream<String> lines =
          IntStream.range(0, axes.size())
              .mapToObj(axis -> line(file.from().get(axis), file.to().get(axis), width));
      table.add(
          Stream.concat(Stream.of(shortName(file.file()), DisplayText.size(file.bytes())), lines)
              .toArray(String[]::new));
    }
    out.println();
    table.print(out);
    if (shown < files.size()) {
      say("These are %d of its %s.".formatted(shown, Numbers.count(files.size(), "file")));
    }
  }

  private void printAdvice(KeyAdvice advice) {
    TextTable keys = new TextTable("the workload reads", ">of the files", ">of the row groups");
    keys.add("today", percent(advice.today().files()), percent(advice.today().rowGroups()));
    advice.keys().stream()
        .limit(MOST_KEYS)
        .forEach(
            key ->
                keys.add(
                    "by " + keyText(key.columns(), key.layout()),
                    percent(key.predicted().files()),
                    percent(key.predicted().rowGroups())));
    print(keys, 0, "key");
    TextTable filters = new TextTable(">line", "filter", ">files today", ">by the best key");
    advice.filters().stream()
        .limit(MOST_FILTERS)
        .forEach(
            filter ->
                filters.add(
                    Integer.toString(filter.line()),
                    filter.filter().length() <= FILTER_CHARACTERS
                        ? filter.filter()
                        : filter.filter().substring(0, FILTER_CHARACTERS - 1) + "…",
                    percent(filter.today().files()),
                    percent(filter.predicted().files())));
    print(filters, advice.filters().size() - MOST_FILTERS, "filter");
    out.println();
    say(
        advice.keys().stream()
            .findFirst()
            .filter(
                best ->
                    best.predicted().files() + best.predicted().rowGroups()
                        < (1 - LEAST_SAVING)
                            * (advice.today().files() + advice.today().rowGroups()))
            .map(
                best ->
                    "To read least, run windrow cluster with --full --sort-by "
                        + String.join(",", best.columns())
                        + (best.layout() == Layout.LINEAR
                            ? ""
                            : " --layout " + nameOf(best.layout())))
            .orElse(
                "At these sizes of files and row groups, no sort key would make the filters read"
                    + " clearly less."));
  }

  private void print(TextTable table, int leftOut, String noun) {
    out.println();
    table.print(out);
    if (leftOut > 0) {
      say("--json also lists the other " + Numbers.count(leftOut, noun) + ".");
    }
  }

  private void say(String line) {
    out.println(DisplayText.printable(line));
  }

  /** The start and the end of a file's id, which tell the outputs of one group apart. */
  private static String shortName(String file) {
    return file.replaceFirst("_.*", "").replaceFirst("^(.{8}).{4,}(.{4})$", "$1…$2");
  }

  private static String bar(double share) {
    int level = (int) Math.max(1, Math.min(BARS.length(), Math.round(share * BARS.length())));
    return BARS.substring(level - 1, level);
  }

  private static String line(double from, double to, int width) {
    int start = (int) Math.min(width - 1, Math.round(from * width));
    int end = (int) Math.max(start + 1, Math.round(to * width));
    return "·".repeat(start) + "━".repeat(end - start) + "·".repeat(width - end);
  }

  private static String keyText(List<String> columns, Layout layout) {
    return String.join(",", columns) + (layout == Layout.LINEAR ? "" : " (" + nameOf(layout) + ")");
  }

  private static String nameOf(Layout layout) {
    return layout == Layout.ZORDER ? "z-order" : layout.name().toLowerCase(Locale.ROOT);
  }

  private static String depth(double depth) {
    return String.format(Locale.ROOT, "%.2f", depth);
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }
}

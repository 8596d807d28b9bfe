package dev.windrow.cli.inspect;

import static java.util.stream.Collectors.joining;

import dev.windrow.cli.output.DisplayText;
import dev.windrow.cli.output.TextTable;
import dev.windrow.services.health.HealthFigures;
import dev.windrow.services.health.HealthFinding;
import dev.windrow.services.health.IngestFigures;
import dev.windrow.services.health.Observation;
import dev.windrow.services.health.PlanGain;
import dev.windrow.services.health.TableHealth;
import dev.windrow.table.Numbers;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The report of {@code windrow status} for people: a row for each table, then what to do. */
record StatusText(List<TableHealth> tables, Map<String, String> unsearched, List<String> roots) {
  private static final String UNKNOWN = "-";

  void print(PrintWriter out) {
    Consumer<String> say = line -> out.println(DisplayText.printable(line));
    say.accept(summary());
    unsearched.forEach(
        (folder, reason) -> say.accept("Not searched: %s. %s".formatted(folder, reason)));
    if (tables.isEmpty()) {
      return;
    }
    out.println();
    TextTable rows =
        new TextTable(
            "HEALTH",
            "TABLE",
            "MODE",
            ">FILES",
            ">SMALL",
            ">LOGS",
            ">DEPTH",
            ">PLANS",
            ">SERVED",
            "A PLAN NOW");
    tables.forEach(table -> rows.add(rowOf(table)));
    rows.print(out);
    tables.forEach(table -> printDetails(table, say));
    printObserved(say);
  }

  private String summary() {
    String place = roots.size() == 1 ? " under " + roots.get(0) : "";
    if (tables.isEmpty()) {
      return "No table was found%s.".formatted(place);
    }
    return "%s%s: %s."
        .formatted(
            Numbers.count(tables.size(), "table"),
            tables.stream().allMatch(table -> !labelOf(table).equals(table.location()))
                ? place
                : "",
            StatusReport.countsOf(tables).entrySet().stream()
                .map(level -> Numbers.grouped(level.getValue()) + " " + level.getKey())
                .collect(joining(", ")));
  }

  /** Under a single root, a table goes by its path from there. */
  private String labelOf(TableHealth table) {
    return roots.size() == 1 && table.location().startsWith(roots.get(0) + "/")
        ? table.location().substring(roots.get(0).length() + 1)
        : table.location();
  }

  private String[] rowOf(TableHealth table) {
    Function<Function<HealthFigures, String>, String> cell =
        text -> table.figures().map(text).orElse(UNKNOWN);
    return new String[] {
      table.level().label(),
      labelOf(table),
      cell.apply(
          figures ->
              table.observation().isPresent()
                  ? "observe"
                  : figures.isPaused() ? "paused" : "serve"),
      cell.apply(figures -> Numbers.grouped(figures.files())),
      cell.apply(figures -> Numbers.grouped(figures.smallFiles())),
      cell.apply(figures -> Numbers.grouped(figures.logFiles())),
      cell.apply(
          figures ->
              figures.depth().isPresent()
                  ? String.format(Locale.ROOT, "%.1f", figures.depth().getAsDouble())
                  : UNKNOWN),
      cell.apply(figures -> Numbers.grouped(figures.pendingPlans().size())),
      cell.apply(figures -> figures.lastServed().map(last -> ago(last, table)).orElse(UNKNOWN)),
      table.work().isEmpty()
          ? UNKNOWN
          : table.work().stream().map(StatusText::describe).collect(joining("; "))
    };
  }

  private static String describe(PlanGain plan) {
    return "%s of %s into %s, %s"
        .formatted(
            plan.kind(),
            Numbers.count(plan.filesBefore(), "file"),
            Numbers.grouped(plan.filesAfter()),
            DisplayText.size(plan.bytesRewritten()));
  }

  private static String ago(Instant moment, TableHealth table) {
    Duration age = Duration.between(moment, table.checkedAt());
    if (age.toHours() >= 48) {
      return age.toDays() + "d ago";
    }
    return age.toMinutes() >= 120
        ? age.toHours() + "h ago"
        : Math.max(0, age.toMinutes()) + "m ago";
  }

  private void printDetails(TableHealth table, Consumer<String> say) {
    Optional<IngestFigures> ingestion = table.figures().flatMap(HealthFigures::ingestion);
    if (table.findings().isEmpty() && ingestion.isEmpty()) {
      return;
    }
    say.accept("");
    say.accept(labelOf(table));
    for (HealthFinding finding : table.findings()) {
      say.accept("  %s  %s".formatted(finding.level().label(), finding.text()));
      say.accept("           " + finding.remedy());
    }
    ingestion.ifPresent(
        own ->
            say.accept(
                "  ingest   Topic %s, last committed %s: %s unread, %s a second, %s in all."
                    .formatted(
                        own.topic(),
                        ago(own.committedAt(), table),
                        Numbers.count(own.lag(), "record"),
                        Numbers.grouped(Math.round(own.recordsPerSecond())),
                        Numbers.count(own.deadLetters(), "dead letter"))));
  }

  private void printObserved(Consumer<String> say) {
    Map<String, List<Observation>> byReason =
        tables.stream()
            .flatMap(table -> table.observation().stream())
            .collect(Collectors.groupingBy(Observation::reason, TreeMap::new, Collectors.toList()));
    byReason.forEach(
        (reason, observed) -> {
          say.accept("");
          say.accept(
              "A table is only observed while %s. That holds for %s."
                  .formatted(reason, Numbers.count(observed.size(), "table")));
          say.accept(
              "To serve one, give its writers the settings that windrow doctor prints. Then put its"
                  + " lines");
          say.accept("in the file of --config, with the lock that those writers take:");
          say.accept("");
          observed.forEach(table -> table.switchOn().forEach(line -> say.accept("  " + line)));
        });
  }
}

package dev.windrow.cli;

import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(name = "timeline", description = "List a table's active instants.")
final class TimelineCommand extends ReportCommand {
  record Row(
      InstantTime instant,
      String action,
      String state,
      @Nullable InstantTime completedAt,
      String operation,
      long filesWritten,
      long rowsWritten,
      long bytesWritten,
      long filesReplaced,
      String note) {}

  record Result(String table, List<Row> instants) {}

  @Override
  int run(Tables tables) {
    Table table = tables.open(location);
    Timeline timeline = table.readTimeline();
    List<Row> rows = timeline.instants().stream().map(instant -> row(timeline, instant)).toList();
    if (json) {
      printJson(new Result(table.location(), rows));
    } else if (rows.isEmpty()) {
      out().println("The timeline is empty.");
    } else {
      TextTable text =
          new TextTable("instant", "action", "state", "operation", ">files", ">rows", ">size", "");
      rows.forEach(row -> add(text, row));
      text.print(out());
    }
    return DONE;
  }

  private static void add(TextTable text, Row row) {
    boolean wrote = row.filesWritten() > 0;
    text.add(
        row.instant().text(),
        row.action(),
        row.state(),
        row.operation(),
        wrote ? Numbers.grouped(row.filesWritten()) : "",
        wrote ? Numbers.grouped(row.rowsWritten()) : "",
        wrote ? Text.size(row.bytesWritten()) : "",
        row.note());
  }

  /** A damaged instant is what a user comes here to find, so it is a row and not an error. */
  private static Row row(Timeline timeline, TimelineInstant instant) {
    CommitMetadata commit = CommitMetadata.EMPTY;
    String note = "";
    try {
      if (instant.isCompleted() && instant.action().writesData()) {
        commit = timeline.metadata(instant);
        note =
            commit.replaced().isEmpty()
                ? ""
                : "replaces " + Numbers.count(commit.replaced().size(), "file");
      } else {
        note = timeline.clusteringPlan(instant).map(TimelineCommand::describe).orElse("");
      }
    } catch (WindrowException damage) {
      note = String.valueOf(damage.getMessage());
    }
    List<WriteStat> stats = commit.writeStats();
    return new Row(
        instant.time(),
        instant.action().word(),
        instant.state().label(),
        instant.file().completion().orElse(null),
        commit.operation(),
        stats.size(),
        stats.stream().mapToLong(WriteStat::rows).sum(),
        stats.stream().mapToLong(WriteStat::bytes).sum(),
        commit.replaced().size(),
        note);
  }

  private static String describe(ClusteringPlan plan) {
    return "%s plan for %s in %s"
        .formatted(
            plan.notes().isPresent() ? "Windrow's" : "Hudi's",
            Numbers.count(plan.inputs().size(), "file"),
            Numbers.count(plan.groups().size(), "group"));
  }
}

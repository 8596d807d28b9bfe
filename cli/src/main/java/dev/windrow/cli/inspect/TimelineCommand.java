package dev.windrow.cli.inspect;

import static java.util.stream.Collectors.joining;

import dev.windrow.cli.command.ReportCommand;
import dev.windrow.cli.output.DisplayText;
import dev.windrow.cli.output.TextTable;
import dev.windrow.events.PlanMessage.GroupCounts;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.CommitNotes;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "timeline", description = "List a table's active instants, or its archived ones.")
public final class TimelineCommand extends ReportCommand {
  @Option(names = "--archived", description = "List the archived instants instead.")
  boolean archived;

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
      @Nullable GroupCounts groups,
      String note) {}

  record Result(String table, List<Row> instants) {}

  @Override
  protected int run(Table table) {
    List<Row> rows = archived ? archivedRows(table) : activeRows(table.readTimeline());
    if (json) {
      printJson(new Result(table.location(), rows));
    } else if (archived && rows.isEmpty()) {
      out().println("The archive is empty.");
    } else {
      print(rows, out());
    }
    return DONE;
  }

  static void print(List<Row> rows, PrintWriter out) {
    if (rows.isEmpty()) {
      out.println("The timeline is empty.");
    } else {
      TextTable text =
          new TextTable("instant", "action", "state", "operation", ">files", ">rows", ">size", "");
      rows.forEach(row -> add(text, row));
      text.print(out);
    }
  }

  private static List<Row> activeRows(Timeline timeline) {
    return timeline.instants().stream().map(instant -> row(timeline, instant)).toList();
  }

  private static List<Row> archivedRows(Table table) {
    List<Row> rows = new ArrayList<>();
    table
        .archive()
        .forEachFile(
            time -> true,
            Optional.empty(),
            (file, content) -> {
              if (file.state() == State.COMPLETED) {
                rows.add(archivedRow(file, content));
              }
            });
    rows.sort(Comparator.comparing(Row::instant));
    return rows;
  }

  private static Row archivedRow(InstantFile file, byte[] content) {
    try {
      boolean hasCommit = file.action().writesData();
      return row(file, hasCommit ? CommitCodec.decode(file, content) : CommitMetadata.EMPTY, "");
    } catch (MalformedException damage) {
      return row(file, CommitMetadata.EMPTY, "damaged: " + damage.getMessage());
    }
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
        wrote ? DisplayText.size(row.bytesWritten()) : "",
        row.note());
  }

  /** Shows a damaged instant as a row and not as an error, since users come here to find it. */
  private static Row row(Timeline timeline, TimelineInstant instant) {
    CommitMetadata commit = CommitMetadata.EMPTY;
    String note = "";
    try {
      if (instant.isCompleted() && instant.action().writesData()) {
        commit = timeline.metadata(instant);

      } else {
        note = timeline.plan(instant).map(TimelineCommand::describe).orElse("");
      }
    } catch (WindrowException damage) {
      note = String.valueOf(damage.getMessage());
    }
    return row(instant.file(), commit, note);
  }

  private static Row row(InstantFile file, CommitMetadata commit, String note) {
    List<WriteStat> stats = commit.writeStats();
    Optional<GroupCounts> groups = CommitNotes.of(commit).map(GroupCounts::of);
    return new Row(
        file.time(),
        file.action().word(),
        file.state().label(),
        file.completion().orElse(null),
        commit.operation(),
        stats.size(),
        stats.stream().mapToLong(WriteStat::rows).sum(),
        stats.stream().mapToLong(WriteStat::bytes).sum(),
        commit.replaced().size(),
        groups.orElse(null),
        Stream.of(
                commit.replaced().isEmpty()
                    ? note
                    : "replaces " + Numbers.count(commit.replaced().size(), "file"),
                groups.filter(counts -> counts.dropped() > 0).map(GroupCounts::describe).orElse(""))
            .filter(part -> !part.isEmpty())
            .collect(joining("; ")));
  }

  private static String describe(Plan plan) {
    return "%s plan for %s in %s"
        .formatted(
            plan.isOwnedByWindrow() ? "Windrow's" : "Hudi's",
            Numbers.count(
                plan.groups().stream().mapToLong(ClusteringGroup::inputFiles).sum(), "file"),
            Numbers.count(plan.groups().size(), "group"));
  }
}

package dev.windrow.cli.inspect;

import static java.util.stream.Collectors.groupingBy;

import dev.windrow.cli.output.BaseFileStats;
import dev.windrow.cli.output.Logging;
import dev.windrow.cli.output.TextTable;
import dev.windrow.events.EventLog;
import dev.windrow.table.Numbers;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.timeline.replay.AuditFinding;
import dev.windrow.timeline.replay.EventJson;
import dev.windrow.timeline.replay.FileTrace;
import dev.windrow.timeline.replay.InstantFileExporter;
import dev.windrow.timeline.replay.LoggedFile;
import dev.windrow.timeline.replay.Replay;
import dev.windrow.timeline.replay.ReplayedInstant;
import dev.windrow.timeline.replay.ReplayedTable;
import dev.windrow.timeline.replay.TraceStep;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "replay",
    description = "Show a table's timeline and live files at any time, from its events alone.")
public final class ReplayCommand extends EventLogCommand {
  record Result(
      String table,
      @Nullable InstantTime asOf,
      List<ReplayedInstant> instants,
      List<FilesCommand.Row> slices,
      BaseFileStats summary) {}

  record Written(String table, String folder, List<String> files) {}

  record Traced(String table, String file, List<TraceStep> steps) {}

  @Option(
      names = "--as-of",
      paramLabel = "TIME",
      order = 10,
      description = "An instant, for the table as it left it, or an ISO date or time.")
  @Nullable String asOf;

  @Option(
      names = "--active",
      order = 11,
      description = "Leave out the instants that were archived by then.")
  boolean onlyActive;

  @Option(
      names = "--into",
      paramLabel = "DIR",
      order = 12,
      description = "Write the instant files there, byte for byte.")
  @Nullable Path folder;

  @Option(
      names = "--trace",
      paramLabel = "FILE",
      order = 13,
      description =
          "Show what wrote, planned, replaced and deleted a data file, or the files of a file id.")
  @Nullable String traced;

  @Option(names = "--events", order = 14, description = "Print the events as JSON Lines.")
  boolean events;

  @Option(
      names = "--content",
      order = 15,
      description = "With --events, include the instant files in Base64.")
  boolean withContent;

  private int status = DONE;

  @Override
  protected void checkUsage() {
    requireTime(asOf);
    boolean showsState = asOf != null || folder != null || onlyActive;
    if (Stream.of(showsState, traced != null, events).filter(given -> given).count() > 1) {
      throw misuse(
          "--events and --trace cover the whole log, and go with neither each other nor --as-of,"
              + " --active or --into.");
    }
    if (withContent && !events) {
      throw misuse("--content needs --events.");
    }
    if (traced != null && RelativePaths.name(traced).isBlank()) {
      throw misuse("--trace needs a file's name or a file id.");
    }
  }

  @Override
  int run(Tables tables, String table, EventLog log) {
    if (events) {
      warnOf(EventJson.forEach(log, policy, withContent, line -> out().print(line + "\n")));
    } else if (traced != null) {
      trace(table, replay(log), traced);
    } else if (folder != null) {
      write(tables, table, replay(log), folder);
    } else {
      print(state(tables, table, replay(log)));
    }
    return status;
  }

  private Replay replay(EventLog log) {
    Replay replay = Replay.of(log, policy);
    warnOf(replay.findings());
    return replay;
  }

  /** Prints the findings. Only a broken hash chain fails the command: a true log may have gaps. */
  private void warnOf(List<AuditFinding> findings) {
    findings.forEach(finding -> err().println("windrow: " + Logging.safe(finding.toString())));
    status = findings.stream().anyMatch(finding -> finding.kind().breaksChain()) ? FAILED : DONE;
  }

  private Result state(Tables tables, String table, Replay replay) {
    Optional<InstantTime> time = timeOf(asOf, replay, tables);
    ReplayedTable state = time.map(replay::asOf).orElseGet(replay::latest);
    return new Result(
        table,
        time.orElse(null),
        state.instants().stream().filter(instant -> !onlyActive || !instant.archived()).toList(),
        state.slices().stream().map(slice -> FilesCommand.row(slice, Optional.empty())).toList(),
        BaseFileStats.of(state.slices()));
  }

  private void print(Result result) {
    if (json) {
      printJson(result);
      return;
    }
    TimelineCommand.print(result.instants().stream().map(ReplayCommand::row).toList(), out());
    out().println();
    FilesCommand.print(result.slices(), result.summary(), out());
  }

  private static TimelineCommand.Row row(ReplayedInstant instant) {
    StringJoiner note = new StringJoiner("; ");
    if (instant.filesReplaced() > 0) {
      note.add("replaces " + Numbers.count(instant.filesReplaced(), "file"));
    }
    List<InstantTime> undone = instant.undoes();
    if (!undone.isEmpty()) {
      note.add(
          "undoes "
              + (undone.size() == 1
                  ? undone.get(0)
                  : "%s from %s on"
                      .formatted(Numbers.count(undone.size(), "instant"), undone.get(0))));
    }
    if (instant.archived()) {
      note.add("archived");
    }
    return new TimelineCommand.Row(
        instant.instant(),
        instant.action(),
        instant.state(),
        instant.completedAt(),
        instant.operation(),
        instant.filesWritten(),
        instant.rowsWritten(),
        instant.bytesWritten(),
        instant.filesReplaced(),
        null,
        note.toString());
  }

  private void write(Tables tables, String table, Replay replay, Path into) {
    Optional<InstantTime> time = timeOf(asOf, replay, tables);
    List<LoggedFile> files = onlyActive ? replay.activeFiles(time) : replay.files(time);
    InstantFileExporter.write(replay, files, into);
    long rebuilt = files.stream().filter(file -> !file.isExact()).count();
    if (rebuilt > 0) {
      err()
          .printf(
              "windrow: The log has %s only from a version 6 archive, where Hudi keeps the meaning"
                  + " and not the bytes.%n",
              Numbers.count(rebuilt, "file"));
    }
    if (json) {
      List<String> names = files.stream().map(file -> file.file().name()).toList();
      printJson(new Written(table, into.toString(), names));
    } else {
      say("Wrote %s to %s.".formatted(Numbers.count(files.size(), "instant file"), into));
    }
  }

  private void trace(String table, Replay replay, String file) {
    List<TraceStep> steps = FileTrace.of(replay, file);
    if (steps.isEmpty()) {
      throw new WindrowException(
          "No instant of %s names %s. Give a data file's name or a file id."
              .formatted(table, file));
    }
    if (json) {
      printJson(new Traced(table, file, steps));
      return;
    }
    steps.stream()
        .collect(groupingBy(TraceStep::path, LinkedHashMap::new, Collectors.toList()))
        .forEach(this::printTrace);
  }

  private void printTrace(String path, List<TraceStep> steps) {
    say(path);
    TextTable text = new TextTable("", "was", "by", "instant", "");
    for (TraceStep step : steps) {
      String detail = (step.detail() + (step.undone() ? " (undone)" : "")).strip();
      text.add("", step.event().label(), step.action(), step.instant().text(), detail);
    }
    text.print(out());
  }
}

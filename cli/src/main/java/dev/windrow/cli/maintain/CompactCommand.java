package dev.windrow.cli.maintain;

import dev.windrow.cli.output.DisplayText;
import dev.windrow.cli.output.TextTable;
import dev.windrow.embedded.CommandPlanner;
import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.compaction.CompactionSettings;
import dev.windrow.services.compaction.LogCompaction;
import dev.windrow.services.plan.HudiPlans;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.Proposal;
import dev.windrow.services.plan.Skip;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.Partitions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "compact",
    description = "Fold a merge-on-read table's logs into its base files now.")
public final class CompactCommand extends PlanCommand {
  @Option(
      names = "--logs-only",
      description = "Merge each slice's log blocks into one, and leave the base files as they are.")
  boolean logsOnly;

  @Option(
      names = "--dry-run",
      description = "Say what would happen, and why slices with logs are skipped.")
  boolean dryRun;

  @Option(
      names = "--sort-by",
      paramLabel = "A,B",
      description = "Sort each new base file by these columns, ascending.")
  @Nullable String sortBy;

  record Slice(String partition, String fileId, int logFiles, long logBytes, long bytesRead) {
    static Slice of(ClusteringGroup group) {
      return new Slice(
          group.partition(),
          group.inputs().get(0).group().fileId(),
          group.logFiles(),
          group.logBytes(),
          group.bytes());
    }
  }

  record Preview(
      String table, List<Slice> slices, List<Skip> skipped, List<InstantTime> pendingPlans) {}

  @Override
  protected Map<String, String> flagSettings() {
    if (sortBy != null && logsOnly) {
      throw misuse("--sort-by needs new base files, which --logs-only does not write.");
    }
    return sortBy == null ? Map.of() : Map.of(CompactionSettings.SORT_COLUMNS.key(), sortBy);
  }

  @Override
  protected int run(Table table) {
    PlanKind kind = logsOnly ? new LogCompaction() : new Compaction();
    if (dryRun) {
      Timeline timeline = table.readTimeline();
      CommandPlanner planned = CommandPlanner.aroundWriters(table, kind, timeline);
      report(
          preview(table, kind, timeline, planned.proposal()),
          preview -> print(table, kind, preview));
      requireNoDamage(planned.damage(), List.of());
      return DONE;
    }
    warmUpBridge(table);
    Result<LogFileStats> result = runPlan(table, runner -> runner.run(kind), LogFileStats::of);
    requireSuccess(result.plans(), table.readTimeline());
    if (!json) {
      print(table, result);
    }
    requireNoDamage(result.damage(), result.plans());
    return DONE;
  }

  /** Fails for a plan that did not complete, unless it has ended and a later one ran. */
  private static void requireSuccess(List<PlanEnded> plans, Timeline timeline) {
    for (int index = 0; index < plans.size(); index++) {
      PlanEnded plan = plans.get(index);
      if (plan.ending() != Ending.COMPLETED
          && (index == plans.size() - 1 || timeline.isPending(plan.plan()))) {
        throw new WindrowException(plan.summary());
      }
    }
  }

  private void print(Table table, Result<LogFileStats> result) {
    if (result.plans().isEmpty() && result.damage().isEmpty()) {
      printNothingToDo(table);
    } else if (!result.plans().isEmpty()) {
      result.plans().forEach(plan -> say(plan.summary()));
      if (!logsOnly) {
        out().println();
        LogFileStats.printChange(result.before(), result.after(), out());
      }
    }
    printLeftOut(result, "slice");
  }

  private static Preview preview(Table table, PlanKind kind, Timeline timeline, Proposal proposal) {
    List<InstantTime> pending =
        Stream.concat(
                timeline.pendingOwnPlans().stream()
                    .filter(plan -> plan.action() == kind.storedAs().actionIn(table.version())),
                new HudiPlans(table, kind).next(timeline).stream())
            .map(TimelineInstant::time)
            .toList();
    return new Preview(
        table.location(),
        proposal.groups().stream().map(Slice::of).toList(),
        proposal.skips(),
        pending);
  }

  private void print(Table table, PlanKind kind, Preview preview) {
    for (InstantTime plan : preview.pendingPlans()) {
      say("Would first finish the pending " + kind.label() + " " + plan + ".");
    }
    if (!preview.slices().isEmpty()) {
      printSlices(preview.slices());
    } else if (preview.pendingPlans().isEmpty()) {
      printNothingToDo(table);
    }
    printSkips(preview.skipped(), Integer.MAX_VALUE);
  }

  private void printSlices(List<Slice> slices) {
    String logs = Numbers.count(slices.stream().mapToLong(Slice::logFiles).sum(), "log file");
    String count = Numbers.count(slices.size(), "slice");
    out().printf("Would merge %s of %s. Nothing was changed.%n%n", logs, count);
    TextTable table =
        new TextTable("partition", "file group", ">log files", ">log size", ">to read");
    for (Slice slice : slices) {
      table.add(
          Partitions.label(slice.partition()),
          slice.fileId(),
          Numbers.grouped(slice.logFiles()),
          DisplayText.size(slice.logBytes()),
          DisplayText.size(slice.bytesRead()));
    }
    table.print(out());
  }

  private void printNothingToDo(Table table) {
    String why =
        table.properties().isMergeOnRead() ? "" : ", which is copy-on-write and has no logs";
    say("Nothing to compact in " + table.location() + why + ".");
  }
}

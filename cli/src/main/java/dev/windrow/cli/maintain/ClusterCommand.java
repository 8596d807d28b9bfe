package dev.windrow.cli.maintain;

import dev.windrow.cli.output.BaseFileStats;
import dev.windrow.cli.output.DisplayText;
import dev.windrow.cli.output.TextTable;
import dev.windrow.embedded.CommandPlanner;
import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.clustering.ClusteringSettings;
import dev.windrow.services.clustering.SortOrders;
import dev.windrow.services.health.Preflight;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "cluster", description = "Cluster a table now, whatever its commit count.")
public final class ClusterCommand extends PlanCommand {
  @Option(
      names = "--sort-by",
      paramLabel = "A,B",
      description = "Sort rows by these columns, ascending.")
  @Nullable String sortBy;

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      description = "How the sort columns combine: linear, z-order or hilbert.")
  @Nullable String layout;

  @Option(
      names = "--full",
      description = "Rewrite every file that is unsorted or overlaps another, whatever its size.")
  boolean full;

  @Option(
      names = "--dry-run",
      description = "Say what would happen, and why each partition is skipped.")
  boolean dryRun;

  record Group(String partition, int inputFiles, long inputBytes, int outputFiles) {
    static Group of(ClusteringGroup group) {
      return new Group(
          group.partition(), group.inputs().size(), group.bytes(), group.outputFiles());
    }
  }

  record Preview(
      String table, List<Group> groups, List<Skip> skipped, List<InstantTime> pendingPlans) {}

  @Override
  protected Map<String, String> flagSettings() {
    Map<String, String> settings = new HashMap<>(Map.of(ClusteringSettings.SIZE_RATIO.key(), "0"));
    if (sortBy != null) {
      settings.put(ClusteringSettings.SORT_COLUMNS.key(), sortBy);
    }
    if (layout != null) {
      settings.put(ClusteringSettings.LAYOUT.key(), layout);
    }
    if (full) {
      settings.put(ClusteringSettings.MAX_DEPTH.key(), "1");
    }
    return settings;
  }

  @Override
  protected int run(Table table) {
    if (full && !SortOrders.configured(table.settings()).isSorted()) {
      throw misuse(
          "--full needs an order: give --sort-by, or set "
              + ClusteringSettings.SORT_COLUMNS.key()
              + ".");
    }
    if (dryRun) {
      return report(preview(table), this::print);
    }
    warmUpBridge(table);
    Preflight.require(table);
    PlanKind kind = Clustering.kindFor(table);
    Result<BaseFileStats> result =
        runPlan(
            table,
            runner -> full ? runner.runUntilDone(kind) : runner.run(kind),
            BaseFileStats::of);
    List<PlanEnded> plans = result.plans();
    if (!plans.isEmpty() && plans.get(plans.size() - 1).ending() != Ending.COMPLETED) {
      throw new WindrowException(plans.get(plans.size() - 1).summary());
    }
    if (!json) {
      print(result);
    }
    requireNoDamage(result.damage(), plans);
    return DONE;
  }

  private void print(Result<BaseFileStats> result) {
    List<PlanEnded> plans = result.plans();
    if (plans.isEmpty()) {
      say("Nothing to cluster in " + result.table() + ".");
    } else {
      plans.forEach(plan -> say(plan.summary()));
      out().println();
      BaseFileStats.printChange(result.before(), result.after(), out());
    }
    printLeftOut(result, "partition");
  }

  private static Preview preview(Table table) {
    PlanKind kind = Clustering.kindFor(table);
    Timeline timeline = table.readTimeline();
    kind.checkExecutable(table.settings());
    Proposal proposal = CommandPlanner.aroundWriters(table, kind, timeline).proposal();
    return new Preview(
        table.location(),
        proposal.groups().stream().map(Group::of).toList(),
        proposal.skips(),
        timeline.pendingOwnPlans().stream().map(TimelineInstant::time).toList());
  }

  private void print(Preview preview) {
    preview.pendingPlans().forEach(plan -> say("Would first end the pending plan " + plan + "."));
    if (preview.groups().isEmpty()) {
      say("Nothing to cluster in " + preview.table() + ".");
    } else {
      printGroups(preview.groups());
    }
    printSkips(preview.skipped(), Integer.MAX_VALUE);
  }

  private void printGroups(List<Group> groups) {
    String inputs = Numbers.count(groups.stream().mapToLong(Group::inputFiles).sum(), "file");
    String outputs = Numbers.grouped(groups.stream().mapToLong(Group::outputFiles).sum());
    out().printf("Would rewrite %s into %s. Nothing was changed.%n%n", inputs, outputs);
    TextTable table = new TextTable("partition", ">files", ">size", ">new files");
    for (Group group : groups) {
      table.add(
          Partitions.label(group.partition()),
          Numbers.grouped(group.inputFiles()),
          DisplayText.size(group.inputBytes()),
          Numbers.grouped(group.outputFiles()));
    }
    table.print(out());
  }
}

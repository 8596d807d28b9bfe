package dev.windrow.services.clustering;

import dev.windrow.client.read.CommittedFiles;
import dev.windrow.services.plan.DamagedInputsException;
import dev.windrow.services.plan.Exclusions;
import dev.windrow.services.plan.HotGroups;
import dev.windrow.services.plan.PlanProposer;
import dev.windrow.services.plan.Proposal;
import dev.windrow.services.plan.QuarantineFilter;
import dev.windrow.services.plan.RecentWrites;
import dev.windrow.services.plan.Skip;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSchema;
import dev.windrow.table.TableSupport;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.schema.SchemaHistory;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.StalledWriteDetector;
import dev.windrow.table.view.FileSystemView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;

/** Chooses the file slices of one table that a clustering plan rewrites. */
public final class ClusteringProposer implements PlanProposer {
  private final Table table;
  private final ClusteringPolicy policy;
  private final PartitionFilter filter;
  private final Exclusions exclusions;
  private final Grouping grouping;

  /** Refuses settings that contradict each other. */
  public ClusteringProposer(Table table, Exclusions exclusions) {
    this(table, exclusions, new SmallFileGrouping(table, exclusions));
  }

  ClusteringProposer(Table table, Exclusions exclusions, Grouping grouping) {
    this.grouping = grouping;
    this.table = table;
    this.exclusions = exclusions;
    ClusteringPolicy configured = ClusteringPolicy.from(table.settings());
    this.policy =
        new OperatorRequests(table.storage()).isClusteringRequested()
            ? configured.mergingAllSizes()
            : configured;
    this.filter = PartitionFilter.from(table.settings());
  }

  /** Refuses settings that contradict each other, before any table is known. */
  public static void checkSettings(Settings settings) {
    ClusteringPolicy.from(settings);
  }

  @Override
  public void check(Timeline timeline) {
    TableSupport.require(table, timeline, TableOperation.CLUSTER);
    if (!timeline.completedWrites().isEmpty()) {
      checkOrder(timeline);
    }
    String strategy = table.settings().get(ClusteringSettings.EXECUTION_STRATEGY);
    if (!strategy.equals(ClusteringSettings.EXECUTION_STRATEGY.defaultText())
        && SchemaHistory.of(table, timeline).isPresent()) {
      throw RefusalException.cannot(
          "cluster",
          table.location(),
          "schema-on-read, and the execution strategy '%s' might match columns by name"
              .formatted(strategy),
          "Use the default strategy.");
    }
  }

  /** Refuses sort columns that the table's schema does not allow. */
  public void checkOrder(Timeline timeline) {
    Schema schema = TableSchema.current(table, timeline).avro();
    try {
      policy.order().check(schema);
    } catch (WindrowException unsortable) {
      throw new WindrowException(table.location() + ": " + unsortable.getMessage(), unsortable);
    }
  }

  @Override
  public Proposal propose(Timeline timeline) {
    Proposal proposal = forecast(timeline);
    // Where each footer costs two requests, damage is left for the executor to find.
    if (!table.storage().supports(Capability.COSTLY_REQUESTS)) {
      DamagedInputsException.refuseIn(proposal, table, timeline);
    }
    return proposal;
  }

  @Override
  public Proposal forecast(Timeline timeline) {
    check(timeline);
    FileSystemView view = new FileSystemView(table, timeline);
    List<String> all = view.partitions();
    List<Skip> filtered = new ArrayList<>();
    List<String> chosen = filter.choose(all, Proposal.hourOfDay(table), filtered::add);
    Set<String> others = new HashSet<>(all);
    chosen.forEach(others::remove);
    Proposal proposal = fill(chosen, view, timeline).plus(filtered, List.copyOf(others));
    if (!proposal.isEmpty()) {
      TableSupport.require(table, timeline, TableOperation.CLUSTER, proposal.groups());
    }
    return proposal;
  }

  /** Refuses a plan that could not complete, since it would only block the writers' updates. */
  @Override
  public void requireNoHindrance(Timeline timeline) {
    table.requireNoMaintenance(timeline, "plan for");
    for (TimelineInstant write : timeline.pendingChanges()) {
      Optional<String> stalled = StalledWriteDetector.describe(table, write);
      if (stalled.isPresent()) {
        throw new WindrowException(
            "Cannot plan for %s: %s. Have Hudi finish it or roll it back, as its next write does."
                .formatted(table.location(), stalled.get()));
      }
    }
  }

  @Override
  public Proposal refresh(Proposal stale, Timeline timeline) {
    return stale.refreshedBy(
        fill(stale.plannedPartitions(), new FileSystemView(table, timeline), timeline));
  }

  private Proposal fill(List<String> partitions, FileSystemView view, Timeline timeline) {
    view.expect(partitions);
    return exclusions
        .limit()
        .cut(
            QuarantineFilter.planFailedGroupsLast(
                table,
                exclusions.backingOff(),
                quarantine -> fill(partitions, view, timeline, quarantine)));
  }

  private Proposal fill(
      List<String> partitions,
      FileSystemView view,
      Timeline timeline,
      QuarantineFilter quarantine) {

    CommittedFiles committed = new CommittedFiles(table, timeline);
    return PartitionRotation.fill(
        partitions,
        ClusteringBacklog.lastNotes(timeline).flatMap(PlanNotes::resumeAt),
        policy.maxGroups(),
        partition ->
            grouping.plan(
                partition,
                quarantine.markExcluded(committed.markIncomplete(view.latestSlices(partition))),
                policy,
                timeline));
  }

  @Override
  public Plan toPlan(Proposal proposal, Timeline timeline, String reason) {
    // A settle time in the notes makes another plan due once the writers have rested that long.
    Optional<Duration> settleTime =
        settleTime()
            .or(
                () ->
                    Optional.of(HotGroups.SHORTEST_COOLING)
                        .filter(cooling -> HotGroups.areLeftBy(proposal)));
    PlanNotes notes = notes(timeline, reason, proposal.resumeAt(), settleTime);
    return new ClusteringPlan(
        proposal.groups(),
        policy.order().columns(),
        proposal.partitionsLeft(),
        Optional.of(notes),
        grouping.ringChanges(proposal.groups(), timeline));
  }

  @Override
  public PlanNotes notes(Timeline timeline, String reason, Optional<String> resumeAt) {
    return notes(timeline, reason, resumeAt, settleTime());
  }

  private Optional<Duration> settleTime() {
    return exclusions.recent().map(RecentWrites::settleTime);
  }

  private PlanNotes notes(
      Timeline timeline, String reason, Optional<String> resumeAt, Optional<Duration> settleTime) {
    return new PlanNotes(
        reason,
        timeline.pendingChanges().stream().map(TimelineInstant::time).toList(),
        policy.order().layout().name(),
        table.settings().get(ClusteringSettings.EXECUTION_STRATEGY),
        policy.targetFileBytes(),
        resumeAt,
        settleTime);
  }
}

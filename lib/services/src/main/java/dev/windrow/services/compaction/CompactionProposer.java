package dev.windrow.services.compaction;

import dev.windrow.client.read.CommittedFiles;
import dev.windrow.services.plan.DamagedInputsException;
import dev.windrow.services.plan.Exclusions;
import dev.windrow.services.plan.PlanLimit;
import dev.windrow.services.plan.PlanProposer;
import dev.windrow.services.plan.Proposal;
import dev.windrow.services.plan.QuarantineFilter;
import dev.windrow.table.BucketIndex;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSchema;
import dev.windrow.table.TableSupport;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.CompactionPlan;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.StalledWriteDetector;
import dev.windrow.table.view.FileGroupClaims;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.util.List;
import java.util.Optional;

/** Chooses the slices of one table whose logs a compaction or a log compaction merges. */
public final class CompactionProposer implements PlanProposer {
  private final Table table;
  private final Plan.Kind kind;
  private final CompactionPolicy policy;
  private final Exclusions exclusions;

  CompactionProposer(Table table, Plan.Kind kind, Exclusions exclusions) {
    this.exclusions = exclusions;
    this.table = table;
    this.kind = kind;
    this.policy = CompactionPolicy.from(kind, table.settings());
  }

  /**
   * A pending write that a plan made now would harm. On version 6 its rows would go to the old
   * slice. Hudi 1.0 fails a write whose groups a later plan names, and a write announces them only
   * when it goes inflight.
   */
  static Optional<TimelineInstant> writeInTheWay(Table table, Timeline timeline) {
    return timeline.pendingChanges().stream()
        .filter(
            write ->
                !table.version().namesLogsByOwnInstant()
                    || (write.state() == State.REQUESTED
                        && !toleratesPlans(table, timeline)
                        && StalledWriteDetector.describe(table, write).isEmpty()))
        .findFirst();
  }

  /** Non-blocking writers check no conflicts, and may never all be at rest. */
  private static boolean toleratesPlans(Table table, Timeline timeline) {
    return table.version().toleratesPlansDuringWrites()
        || (table.version().namesLogsByOwnInstant()
            && BucketIndex.hasNonBlockingWriters(table, timeline));
  }

  @Override
  public void check(Timeline timeline) {
    TableSupport.require(table, timeline, TableOperation.of(kind));
    if (!timeline.completedWrites().isEmpty()) {
      CompactionSettings.orderIn(table.settings())
          .check(TableSchema.current(table, timeline).avro());
    }
    if (kind == Plan.Kind.LOG_COMPACTION
        && !table.version().namesLogsByOwnInstant()
        && table.storage().supports(Capability.APPEND)) {
      throw new RefusalException(
          "Cannot compact the logs of %s: on table version 6 and HDFS, a Hudi writer may append to the new log file before it is committed. Compact the table instead."
              .formatted(table.location()));
    }
  }

  @Override
  public Proposal propose(Timeline timeline) {
    Proposal proposal = forecast(timeline);
    DamagedInputsException.refuseIn(proposal, table, timeline);
    return proposal;
  }

  @Override
  public Proposal forecast(Timeline timeline) {
    check(timeline);
    return choose(new FileSystemView(table, timeline).latestSlices(), timeline);
  }

  @Override
  public Plan toPlan(Proposal proposal, Timeline timeline, String reason) {
    return new CompactionPlan(
        kind,
        proposal.groups(),
        proposal.partitionsLeft(),
        Optional.of(
            notes(
                timeline,
                reason,
                proposal.resumeAt().filter(partition -> PlanLimit.hasCut(proposal)))));
  }

  @Override
  public boolean waitsForWrites() {
    return true;
  }

  @Override
  public PlanNotes notes(Timeline timeline, String reason, Optional<String> resumeAt) {
    return new PlanNotes(
        reason,
        timeline.pendingChanges().stream().map(TimelineInstant::time).toList(),
        "",
        "",
        0,
        resumeAt);
  }

  @Override
  public void requireNoHindrance(Timeline timeline) {
    Optional<TimelineInstant> pending =
        timeline.pendingMaintenance().or(() -> writeInTheWay(table, timeline));
    if (pending.isEmpty()) {
      return;
    }
    Optional<String> stalled = StalledWriteDetector.describe(table, pending.get());
    if (stalled.isPresent()) {
      throw new WindrowException(
          "Cannot plan a %s for %s: %s. Have its writer finish it or roll it back, as its next write does."
              .formatted(kind.label(), table.location(), stalled.get()));
    }
    throw new TransientException(
        "Cannot plan a %s for %s while its %s %s is pending."
            .formatted(
                kind.label(),
                table.location(),
                pending.get().action().word(),
                pending.get().time()));
  }

  @Override
  public Proposal refresh(Proposal stale, Timeline timeline) {
    List<FileSlice> slices =
        new FileSystemView(table, timeline).latestSlicesIn(stale.plannedPartitions());
    return stale.refreshedBy(choose(slices, timeline));
  }

  private Proposal choose(List<FileSlice> slices, Timeline timeline) {
    FileGroupClaims claims =
        kind == Plan.Kind.COMPACTION
                && !timeline.pendingChanges().isEmpty()
                && toleratesPlans(table, timeline)
            ? FileGroupClaims.exceptDeltaCommits(timeline)
            : FileGroupClaims.on(timeline);
    List<FileSlice> marked = new CommittedFiles(table, timeline).markIncomplete(slices);
    Proposal proposal =
        policy.choose(
            new QuarantineFilter(exclusions.damaged())
                .markExcluded(QuarantineFilter.on(table).markExcluded(marked)),
            slice ->
                claims
                    .claimant(slice)
                    .map(who -> "claimed by " + who)
                    .or(slice::doubt)
                    .or(() -> tooFewBlocks(slice, timeline)));
    return exclusions.limit().cut(proposal);
  }

  /** Blocks of a single instant are never merged again, so log compaction comes to an end. */
  private Optional<String> tooFewBlocks(FileSlice slice, Timeline timeline) {
    if (kind != Plan.Kind.LOG_COMPACTION) {
      return Optional.empty();
    }
    List<InstantTime> blocks = DamagedInputsException.liveBlocks(slice.asInput(), table, timeline);
    if (blocks.size() < table.settings().get(CompactionSettings.MIN_BLOCKS)) {
      return Optional.of("below " + CompactionSettings.MIN_BLOCKS.key());
    }
    return blocks.stream().distinct().count() < 2
        ? Optional.of("all live blocks are of one instant")
        : Optional.empty();
  }
}

package dev.windrow.services.plan;

import dev.windrow.services.staging.PlanRetry;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanAdoption;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.BaseFile;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A pending plan of Windrow's, as one reading of the timeline shows it. */
public record PendingPlan(
    Table table,
    Timeline timeline,
    TimelineInstant instant,
    Plan plan,
    PlanNotes notes,
    Staging staging) {

  /** Reads the timeline, and gives nothing if the plan is no longer pending. */
  public static Optional<PendingPlan> read(Table table, InstantTime time) {
    Timeline timeline = table.readTimeline();
    Plan plan = timeline.pendingPlan(time).orElse(null);
    if (plan == null || !plan.isOwnedByWindrow()) {
      return Optional.empty();
    }
    TimelineInstant instant = timeline.write(time).orElseThrow();
    return Optional.of(
        new PendingPlan(
            table, timeline, instant, plan, plan.notes().get(), stagingOf(table, time, plan)));
  }

  /** A plan's current round. Only a kind that retries under its instant has more than one. */
  public static Staging stagingOf(Table table, InstantTime time, Plan plan) {
    Staging first = new Staging(table.storage(), time);
    return PlanKinds.of(plan).retriesUnderSameInstant() ? first.current() : first;
  }

  public InstantTime time() {
    return instant.time();
  }

  public ClusteringGroup group(int index) {
    return plan.groups().get(index);
  }

  public PlanKind kind() {
    return PlanKinds.of(plan);
  }

  public CommitRules rules() {
    return kind().commitRules();
  }

  /** Why the plan last backed off or began again, if it is of a kind that does. */
  public Optional<PlanRetry> retry() {
    return kind().retriesUnderSameInstant() ? staging.retry() : Optional.empty();
  }

  /** When Windrow made or adopted the plan, or when its current round was due. */
  public Instant since() {
    return retry()
        .map(retry -> retry.dueAt(table))
        .or(new PlanAdoption(table.storage(), time())::createdAt)
        .orElseGet(instant::startedAt);
  }

  /** Whether any write is pending or has ended since the plan was made. */
  public boolean hasWriters() {
    return !timeline.pendingChanges().isEmpty()
        || timeline.completedChanges().stream()
            .map(TimelineInstant::time)
            .anyMatch(write -> write.isAfter(time()) || notes.pendingWrites().contains(write));
  }

  /** The base files of this plan's instant that are in the partitions, whoever wrote them. */
  public List<String> filesInPartitions() {
    return ParallelRequests.to(table.storage())
        .map(
            plan.groups().stream().map(ClusteringGroup::partition).distinct().toList(),
            partition ->
                table.storage().list(partition).stream()
                    .filter(file -> fileIdOfOwnBaseFile(file.name()).isPresent())
                    .map(file -> RelativePaths.join(partition, file.name()))
                    .toList())
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  /** The file id in a name, if it is that of a base file of this plan's instant. */
  public Optional<String> fileIdOfOwnBaseFile(String name) {
    return BaseFile.parse(name, 0)
        .filter(file -> file.instant().equals(time()))
        .map(BaseFile::fileId);
  }
}

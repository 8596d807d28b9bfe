package dev.windrow.services.plan;

import dev.windrow.services.ManagerSettings;
import dev.windrow.services.TableService;
import dev.windrow.table.Table;
import dev.windrow.table.TableSupport;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanCodec;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.StalledWriteDetector;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the plans of one kind that a Hudi writer has scheduled and is not running. */
public record HudiPlans(Table table, PlanKind kind) {
  /** The oldest such plan that Windrow can carry out, unless a plan of its own comes first. */
  public Optional<TimelineInstant> next(Timeline timeline) {
    if (!kind.adoptsHudiPlans(table.settings())) {
      return Optional.empty();
    }
    Predicate<byte[]> isStandard = bytes -> PlanCodec.isStandardHudiPlan(kind.storedAs(), bytes);
    Predicate<Plan> isAdoptable =
        plan -> PlanKinds.of(plan).equals(kind) && !plan.isOwnedByWindrow() && isPlain(plan);
    return timeline.pendingWrites().stream()
        .filter(instant -> timeline.plan(instant).filter(isAdoptable).isPresent())
        .filter(instant -> isUnattended(instant, timeline) && !isLeftToWriter(instant))
        .filter(
            instant ->
                instant.file(State.REQUESTED).flatMap(timeline::bytes).stream()
                    .anyMatch(isStandard))
        .findFirst()
        .filter(instant -> PlanQueue.ahead(kind, table, timeline).isEmpty());
  }

  /** Refuses the next such plan if its inputs show a feature that the plan would harm. */
  public void checkNext(Timeline timeline) {
    next(timeline)
        .flatMap(timeline::plan)
        .ifPresent(plan -> TableSupport.require(table, timeline, kind.operation(), plan));
  }

  /** A compaction is adopted also when Hudi began to run it and then died. */
  private boolean isUnattended(TimelineInstant instant, Timeline timeline) {
    if (!kind.retriesUnderSameInstant()) {
      return instant.state() == State.REQUESTED && !timeline.hasRollbackOf(instant.time());
    }
    return (instant.state() == State.REQUESTED
            && timeline.unfinishedRollbackOf(instant.time()).isEmpty())
        || StalledWriteDetector.isStalledService(table, instant);
  }

  /**
   * A writer that uses a table service manager runs the plans that it does not hand over, moments
   * after it has scheduled them. In doubt, it gets a lease's time to begin.
   */
  private boolean isLeftToWriter(TimelineInstant instant) {
    Settings settings = table.settings();
    Duration lease = settings.get(TableSettings.LEASE);
    return Stream.of(TableService.values())
        .filter(service -> service.operation() == kind.operation())
        .anyMatch(
            service ->
                ManagerSettings.isKeptByWriters(service, settings)
                    ? !StalledWriteDetector.isStalledService(table, instant)
                    : ManagerSettings.isInDoubt(service, settings)
                        && !instant.entries().stream()
                            .allMatch(entry -> table.platform().isStale(entry.modified(), lease)));
  }

  /** Whether a plan has only features that Windrow's own plans have. */
  private static boolean isPlain(Plan plan) {
    List<ClusteringGroup.Input> inputs = plan.inputs();
    return !inputs.isEmpty()
        && inputs.stream().map(ClusteringGroup.Input::group).distinct().count() == inputs.size()
        && inputs.stream().noneMatch(input -> input.paths().isEmpty())
        && plan.groups().stream().allMatch(HudiPlans::isPlain);
  }

  private static boolean isPlain(ClusteringGroup group) {
    return group.outputFiles() > 0
        && group.inputs().stream().map(input -> input.group().partition()).distinct().count() == 1;
  }
}

package dev.windrow.server.api;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.windrow.planner.worker.Planner;
import dev.windrow.services.health.HealthLevel;
import dev.windrow.services.health.Preflight;
import dev.windrow.services.health.TableHealth;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanKinds;
import dev.windrow.services.plan.PlanTrigger;
import dev.windrow.services.plan.Proposal;
import dev.windrow.services.plan.TriggerDecision;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.timeline.Timeline;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says when a table's next plans are due, and what plans made now would contain. */
final class PlanForecasts {
  /**
   * When the next plan of one kind is due.
   *
   * @param commitsLeft null if the trigger does not count commits
   * @param needsWork whether a plan that is due comes only if there are files to rewrite
   */
  record NextPlan(
      String kind,
      boolean due,
      String reason,
      @Nullable Long commitsLeft,
      @JsonIgnore boolean needsWork) {
    /** A trigger does not look at the files, so it can fire although no plan will come. */
    NextPlan inViewOf(TableHealth report) {
      boolean isBarren =
          report.level() != HealthLevel.PROBLEM
              && report.figures().isPresent()
              && report.work().stream().noneMatch(work -> work.kind().equals(kind));
      return due && needsWork && isBarren
          ? new NextPlan(kind, false, "nothing to rewrite", commitsLeft, true)
          : this;
    }
  }

  record Rewrite(String partition, int inputFiles, long inputBytes, int outputFiles) {}

  record Skipped(String partition, String reason) {}

  /** The groups that a plan made now would contain, and why it would skip other partitions. */
  record Preview(String kind, List<Rewrite> groups, List<Skipped> skipped) {}

  private PlanForecasts() {}

  /** Returns an entry for each kind of plan made for the table, without listing partitions. */
  static List<NextPlan> nextPlans(Table table, Timeline timeline) {
    return enabledKinds(table).map(kind -> nextPlan(table, timeline, kind)).toList();
  }

  static List<Preview> previews(Table table, Timeline timeline) {
    return enabledKinds(table).map(kind -> preview(table, timeline, kind)).toList();
  }

  private static Stream<PlanKind> enabledKinds(Table table) {
    return PlanKinds.ALL.stream()
        .filter(kind -> kind.appliesTo(table) && kind.isEnabled(table.settings()));
  }

  private static NextPlan nextPlan(Table table, Timeline timeline, PlanKind kind) {
    try {
      Preflight.check(table, timeline, kind);
      PlanTrigger trigger = kind.newTrigger();
      TriggerDecision due = trigger.evaluate(table, timeline);
      return new NextPlan(
          kind.label(),
          due.isDue(),
          due.reason(),
          trigger.commitsLeft(table, timeline).orElse(null),
          !due.isHudisPlan());
    } catch (WindrowException refusal) {
      return new NextPlan(kind.label(), false, String.valueOf(refusal.getMessage()), null, true);
    }
  }

  private static Preview preview(Table table, Timeline timeline, PlanKind kind) {
    try {
      Proposal plan = new Planner(table, kind).propose(timeline);
      return new Preview(
          kind.label(),
          plan.groups().stream().map(PlanForecasts::rewriteOf).toList(),
          plan.skips().stream().map(skip -> new Skipped(skip.partition(), skip.reason())).toList());
    } catch (RefusalException refusal) {
      return new Preview(
          kind.label(), List.of(), List.of(new Skipped("", String.valueOf(refusal.getMessage()))));
    }
  }

  private static Rewrite rewriteOf(ClusteringGroup group) {
    return new Rewrite(
        group.partition(), group.inputs().size(), group.bytes(), group.outputFiles());
  }
}

package dev.windrow.committer;

import dev.windrow.services.plan.CommitRules;
import dev.windrow.services.plan.EarlierWrites;
import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.plan.PlanDeadline;
import dev.windrow.services.staging.Manifest;
import dev.windrow.services.staging.Winners;
import dev.windrow.table.Table;
import dev.windrow.table.TableSupport;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.StalledWriteDetector;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Decides, by the rules of a plan's kind, whether it must wait for writers. */
final class Conflicts {
  /** The longest that finished groups wait for writers once their plan's deadline has passed. */
  private static final Duration LONGEST_OVERTIME = Duration.ofMinutes(5);

  private Conflicts() {}

  /** Throws if the table has gained a feature that the plan would harm. */
  static void requireSupported(PendingPlan pending) {
    TableSupport.require(
        pending.table(), pending.timeline(), pending.kind().operation(), pending.plan());
  }

  /** Names a pending restore or rollback of a commit, until whose end no plan may change at all. */
  static Optional<String> reasonToStandStill(Timeline timeline) {
    return timeline.pendingUndo().map(Conflicts::stillPending);
  }

  /** Names a pending write that must end before the plan's inputs may be read. */
  static Optional<String> reasonNotToBegin(PendingPlan pending) {
    CommitRules rules = pending.rules();
    EarlierWrites.note(rules, pending.table(), pending::timeline, pending.time());
    return rules.awaitedBeforeRewrite(pending.table(), pending.timeline(), pending.time()).stream()
        .findFirst()
        .map(Conflicts::stillPending);
  }

  /** Names a pending instant that must end, or name its files, before these groups commit. */
  static Optional<String> reasonToWait(PendingPlan pending, List<Manifest> committing) {
    return pending
        .rules()
        .awaitedBeforeCommit(pending, committing)
        .findFirst()
        .or(pending.timeline()::pendingMaintenance)
        .map(Conflicts::stillPending)
        .or(
            () ->
                isBetweenWrites(pending, committing)
                    ? Optional.of("The next write is about to begin.")
                    : Optional.empty());
  }

  /** A compaction need not avoid the next write, since Hudi lets a later write pass it. */
  private static boolean isBetweenWrites(PendingPlan pending, List<Manifest> committing) {
    return !committing.isEmpty()
        && !pending.kind().retriesUnderSameInstant()
        && WriterRhythm.expectsUnseenWrite(pending.table(), pending.timeline());
  }

  /** Why a plan gives up its groups rather than wait any longer. A compaction never does. */
  static Optional<String> reasonToStopWaiting(PendingPlan pending, List<Manifest> committing) {
    if (pending.kind().retriesUnderSameInstant()) {
      return Optional.empty();
    }
    return deadWrite(pending, committing)
        .map("It cannot wait any longer: %s."::formatted)
        .or(
            () ->
                isOutOfTime(pending)
                    ? Optional.of("It has waited past " + PlanDeadline.SETTING.key() + ".")
                    : Optional.empty());
  }

  /** Whether the deadline has passed, and so has the overtime in which winners can be committed. */
  static boolean isOutOfTime(PendingPlan pending) {
    Table table = pending.table();
    Duration overtime =
        Collections.min(List.of(table.settings().get(PlanDeadline.SETTING), LONGEST_OVERTIME));
    return PlanDeadline.hasPassed(pending)
        && table
            .platform()
            .isStale(
                pending
                    .staging()
                    .winnersSince()
                    .orElseGet(
                        () -> pending.since().plus(table.settings().get(PlanDeadline.SETTING))),
                overtime);
  }

  /** Names the dead write that blocks a plan which cannot yield, until an operator steps in. */
  static Optional<String> blockingDeadWrite(PendingPlan pending) {
    if (!pending.kind().retriesUnderSameInstant()) {
      return Optional.empty();
    }
    String advice =
        "The %s %s of %s cannot go on: %s. Roll that write back, as windrow clean and the next"
            + " write do.";
    String location = pending.table().location();
    return deadWrite(pending, pending.staging().winners().map(Winners::winners).orElse(List.of()))
        .map(write -> advice.formatted(pending.kind().label(), pending.time(), location, write));
  }

  private static Optional<String> deadWrite(PendingPlan pending, List<Manifest> committing) {
    return pending
        .rules()
        .awaitedBeforeCommit(pending, committing)
        .flatMap(write -> StalledWriteDetector.describe(pending.table(), write).stream())
        .findFirst();
  }

  private static String stillPending(TimelineInstant other) {
    return "The %s %s is still pending.".formatted(other.action().word(), other.time());
  }
}

package dev.windrow.committer;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.staging.DroppedGroup;
import dev.windrow.services.staging.Manifest;
import dev.windrow.services.staging.PlanOutcome;
import dev.windrow.services.staging.Winners;
import dev.windrow.table.metadata.WriteStat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Which of a plan's groups would commit on one reading of the timeline.
 *
 * @param dropped every other group of the plan
 * @param copied those of the committing groups that failed, and have copies of their inputs
 */
record Verdict(List<Manifest> committing, List<DroppedGroup> dropped, List<DroppedGroup> copied) {
  /** The groups as the winners and the latest outcome leave them. */
  static Verdict recorded(Winners winners, Optional<PlanOutcome> outcome) {
    Map<Integer, DroppedGroup> dropped = new TreeMap<>();
    outcome.ifPresent(last -> last.dropped().forEach(group -> dropped.put(group.group(), group)));
    winners.dropped().forEach(group -> dropped.put(group.group(), group));
    return new Verdict(
        outcome.map(last -> last.committed(winners.winners())).orElse(winners.winners()),
        List.copyOf(dropped.values()),
        winners.copied().stream().filter(group -> !dropped.containsKey(group.group())).toList());
  }

  /** Also drops the groups whose inputs a writer has changed or named. */
  Verdict yieldingToWriters(PendingPlan pending) {
    Conflicts.requireSupported(pending);
    return committing.isEmpty() ? this : without(pending.rules().conflicts(pending, committing));
  }

  /** Drops every group. */
  Verdict abandoned(String reason) {
    return without(committing.stream().collect(toMap(Manifest::group, winner -> reason)));
  }

  private Verdict without(Map<Integer, String> reasons) {
    List<Manifest> staying = new ArrayList<>();
    List<DroppedGroup> more = new ArrayList<>(dropped);
    for (Manifest winner : committing) {
      String reason = reasons.get(winner.group());
      if (reason == null) {
        staying.add(winner);
      } else {
        more.add(
            new DroppedGroup(winner.group(), DroppedGroup.Cause.WRITER, reason, winner.bytes()));
      }
    }
    return new Verdict(
        staying,
        more,
        copied.stream().filter(group -> !reasons.containsKey(group.group())).toList());
  }

  /** Says why the plan cannot complete without the dropped groups, if that is so. */
  Optional<String> obstacle(PendingPlan pending) {
    return dropped.isEmpty()
        ? Optional.empty()
        : pending
            .rules()
            .obstacleToDropping(pending, dropped.stream().map(DroppedGroup::group).collect(toSet()))
            .map(obstacle -> reason() + " " + obstacle);
  }

  /** The groups that count as dropped for the operator, since nothing was gained for them. */
  List<DroppedGroup> lost() {
    return Stream.concat(dropped.stream(), copied.stream()).toList();
  }

  /** The reason of the first group with the most alarming cause, or empty if none is dropped. */
  String reason() {
    return lost().stream()
        .max(Comparator.comparing(DroppedGroup::cause))
        .map(DroppedGroup::reason)
        .orElse("");
  }

  /** The groups whose rewrite failed. If none was done in time, that is a failure of them all. */
  int failedGroups() {
    return (int)
        lost().stream()
            .map(DroppedGroup::cause)
            .filter(
                cause ->
                    cause == DroppedGroup.Cause.FAILURE
                        || (cause == DroppedGroup.Cause.DEADLINE && committing.isEmpty()))
            .count();
  }

  List<WriteStat> files() {
    return committing.stream().flatMap(manifest -> manifest.files().stream()).toList();
  }
}

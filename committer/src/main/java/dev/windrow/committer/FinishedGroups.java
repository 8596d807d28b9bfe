package dev.windrow.committer;

import dev.windrow.services.staging.Staging;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * Remembers which groups of a table's plans are finished, so that each is looked up once however
 * long its plan runs. No commit depends on it: the manifests are read when winners are chosen.
 */
public final class FinishedGroups {
  /** The attempt that finished a group. */
  record Finish(String attempt, Instant at) {}

  private record Round(InstantTime plan, int number) {}

  private final Map<Round, Map<Integer, Finish>> rounds = new HashMap<>();

  /** What is known of one round, by group. The caller adds to it. */
  Map<Integer, Finish> of(Staging staging) {
    return rounds.computeIfAbsent(
        new Round(staging.plan(), staging.round()), first -> new HashMap<>());
  }

  void forget(InstantTime plan) {
    rounds.keySet().removeIf(round -> round.plan().equals(plan));
  }

  void keepOnlyPending(Timeline timeline) {
    rounds.keySet().removeIf(round -> !timeline.isPending(round.plan()));
  }
}

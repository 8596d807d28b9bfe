package dev.windrow.services.plan;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.CommitNotes;
import dev.windrow.table.timeline.Timeline;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** How much one plan may hold to be done in half its deadline, at the last plan's rate. */
public record PlanLimit(long groups, long bytes) {
  public static final PlanLimit NONE = new PlanLimit(Long.MAX_VALUE, Long.MAX_VALUE);

  private static final String REASON =
      "left to a later plan, so that this one is done within " + PlanDeadline.SETTING.key();

  /** The limit for the table's next plan of a kind. */
  public static PlanLimit of(PlanKind kind, Table table, Timeline timeline) {
    return PlanQueue.lastCompleted(kind, timeline)
        .flatMap(last -> CommitNotes.of(timeline.metadata(last)))
        .map(notes -> at(notes.rate(), table.settings().get(PlanDeadline.SETTING)))
        .orElse(NONE);
  }

  /** A plan that took under a quarter of its time sets no limit: it mostly measured its start. */
  static PlanLimit at(CommitNotes.Rate rate, Duration deadline) {
    if (rate.time().multipliedBy(4).compareTo(deadline) < 0 || rate.groups() == 0) {
      return NONE;
    }
    double share = deadline.toMillis() / 2.0 / Math.max(1, rate.time().toMillis());
    return new PlanLimit(Math.round(rate.groups() * share), Math.round(rate.bytes() * share));
  }

  /** The same limit, with no more than these bytes. */
  public PlanLimit atMost(long otherBytes) {
    return new PlanLimit(groups, Math.min(bytes, otherBytes));
  }

  /** Whether a limit has left groups of this proposal to a later plan. */
  public static boolean hasCut(Proposal proposal) {
    return proposal.skips().stream().anyMatch(skip -> skip.reason().equals(REASON));
  }

  /** Keeps the first groups that fit, and always one. */
  public Proposal cut(Proposal proposal) {
    List<ClusteringGroup> all = proposal.groups();
    int taken = 0;
    long spent = 0;
    while (taken < all.size()
        && (taken == 0 || (taken < groups && all.get(taken).bytes() <= bytes - spent))) {
      spent += all.get(taken++).bytes();
    }
    if (taken == all.size()) {
      return proposal;
    }
    List<String> left =
        all.stream().skip(taken).map(ClusteringGroup::partition).distinct().toList();
    return new Proposal(
            all.subList(0, taken),
            proposal.skips(),
            proposal.partitionsLeft(),
            Optional.of(left.get(0)))
        .plus(left.stream().map(partition -> new Skip(partition, REASON)).toList(), left);
  }
}

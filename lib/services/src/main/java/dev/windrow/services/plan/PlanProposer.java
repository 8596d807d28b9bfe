package dev.windrow.services.plan;

import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.timeline.Timeline;
import java.util.Optional;

/** Chooses the groups of one kind of plan for one table. It writes nothing. */
public interface PlanProposer {
  /** Refuses a table that cannot be served as the settings ask. Lists no partition. */
  void check(Timeline timeline);

  /** What a plan made now would hold. Refuses a damaged input. */
  Proposal propose(Timeline timeline);

  /** Like {@link #propose}, for a report: it spends no request on looking for damage. */
  default Proposal forecast(Timeline timeline) {
    return propose(timeline);
  }

  /** Plans the same partitions again, so that the lock is not held for a whole listing. */
  Proposal refresh(Proposal stale, Timeline timeline);

  /** Throws if a pending instant would keep the plan from completing, or be harmed by it. */
  void requireNoHindrance(Timeline timeline);

  /** Whether that pending instant is usually a running write, which a command should wait for. */
  default boolean waitsForWrites() {
    return false;
  }

  /** Windrow's notes on a plan that is made or adopted now. */
  PlanNotes notes(Timeline timeline, String reason, Optional<String> resumeAt);

  Plan toPlan(Proposal proposal, Timeline timeline, String reason);
}

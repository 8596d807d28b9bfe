package dev.windrow.committer;

import dev.windrow.services.staging.PlanOutcome;
import java.util.Optional;

/** The committer's next step for one of Windrow's plans. {@link #of} decides without storage. */
sealed interface NextStep {
  record RollBack(PlanOutcome.Decision decision, String reason) implements NextStep {}

  record AwaitWriter(String reason) implements NextStep {}

  record AwaitGroups(GroupStatuses groups) implements NextStep {}

  /** The finished attempts are validated and recorded as the winners, and the rest are dropped. */
  record ChooseWinners(GroupStatuses groups) implements NextStep {}

  /** With a reason for impatience, the groups are dropped if a writer is still awaited. */
  record Publish(Optional<String> impatience) implements NextStep {}

  static NextStep of(PlanSnapshot plan) {
    if (plan.rollback().isPresent()) {
      return new RollBack(plan.rollback().get().decision(), plan.rollback().get().reason());
    }
    if (plan.awaited().isPresent() && plan.impatience().isEmpty()) {
      return new AwaitWriter(plan.awaited().get());
    }
    if (plan.groups().isEmpty()) {
      return new Publish(plan.impatience());
    }
    GroupStatuses groups = plan.groups().get();
    return groups.isOver() || plan.isCutOff() ? new ChooseWinners(groups) : new AwaitGroups(groups);
  }
}

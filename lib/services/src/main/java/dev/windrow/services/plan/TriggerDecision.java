package dev.windrow.services.plan;

import dev.windrow.services.TableService;
import dev.windrow.table.timeline.InstantTime;

/**
 * Whether a plan is due.
 *
 * @param reason why it is, or why not
 * @param isHudisPlan whether what is due is to adopt a plan that Hudi has scheduled
 */
public record TriggerDecision(boolean isDue, String reason, boolean isHudisPlan) {
  public static final TriggerDecision REQUESTED =
      new TriggerDecision(true, "an operator asked for it");
  public static final TriggerDecision CONTINUED =
      new TriggerDecision(true, "the last plan left work for the next");
  public static final TriggerDecision PAUSED = new TriggerDecision(false, "the table is paused");

  public TriggerDecision(boolean isDue, String reason) {
    this(isDue, reason, false);
  }

  public static TriggerDecision disabled(PlanKind kind) {
    return new TriggerDecision(
        false, TableService.SETTING.key() + " does not name " + kind.operation().label());
  }

  public static TriggerDecision behind(InstantTime pendingPlan) {
    return new TriggerDecision(false, "plan %s is still pending".formatted(pendingPlan));
  }

  public static TriggerDecision byHudi(InstantTime plan) {
    return new TriggerDecision(true, "Hudi has scheduled plan " + plan, true);
  }
}

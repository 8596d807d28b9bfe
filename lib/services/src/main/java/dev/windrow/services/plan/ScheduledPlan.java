package dev.windrow.services.plan;

import dev.windrow.events.Message;
import dev.windrow.events.PlanMessage;
import dev.windrow.events.RewriteTask;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.timeline.InstantTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A plan that is on the timeline. */
public record ScheduledPlan(String table, InstantTime time, Plan plan) {
  public long inputFiles() {
    return plan.groups().stream().mapToLong(ClusteringGroup::inputFiles).sum();
  }

  public String reason() {
    return plan.notes().map(PlanNotes::reason).orElse("");
  }

  /** The plan's announcement, then one task for each group. */
  public List<Message> messages(Instant now) {
    List<Message> messages = new ArrayList<>();
    messages.add(
        new PlanMessage.PlanScheduled(
            table,
            time,
            plan.kind().label(),
            reason(),
            plan.groups().size(),
            inputFiles(),
            plan.bytes(),
            now.toEpochMilli()));
    messages.addAll(RewriteTask.forEachGroup(table, time, plan));
    return messages;
  }
}

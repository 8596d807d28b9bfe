package dev.windrow.events;

import dev.windrow.table.metadata.Plan;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import java.util.stream.IntStream;

/** One group of one plan. It points to the plan file, so its size does not grow with the group. */
public record RewriteTask(String table, InstantTime plan, int group, long bytes)
    implements TableMessage {
  /** A task for each group, in the plan's order. */
  public static List<RewriteTask> forEachGroup(String table, InstantTime time, Plan plan) {
    return IntStream.range(0, plan.groups().size())
        .mapToObj(group -> new RewriteTask(table, time, group, plan.groups().get(group).bytes()))
        .toList();
  }

  @Override
  public Topic destination() {
    return Topic.TASKS;
  }

  @Override
  public String key() {
    return table + "#" + plan + "/" + group;
  }
}

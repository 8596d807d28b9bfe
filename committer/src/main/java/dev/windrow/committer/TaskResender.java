package dev.windrow.committer;

import dev.windrow.events.RewriteTask;
import dev.windrow.table.Backoff;
import dev.windrow.table.Platform;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Decides when to send again the tasks of one plan that nobody is working on. */
final class TaskResender {
  private static final Backoff PAUSES = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(32));
  private static final int PROBE_TASKS = 100;

  private record Wait(Instant since, Duration length) {}

  private final Platform platform;
  private Map<PlanStatus.Unattended, Wait> waits = Map.of();
  private Optional<Instant> probedAt = Optional.empty();
  private Set<RewriteTask> probe = Set.of();

  TaskResender(Platform platform) {
    this.platform = platform;
  }

  List<RewriteTask> due(PlanStatus.Rewriting plan, Duration lease) {
    return Stream.concat(dueAfterFailure(plan, lease).stream(), dueAsLost(plan, lease).stream())
        .toList();
  }

  /** A task whose attempt failed goes again after a pause that doubles. */
  private List<RewriteTask> dueAfterFailure(PlanStatus.Rewriting plan, Duration lease) {
    Map<PlanStatus.Unattended, Wait> next = new HashMap<>();
    List<RewriteTask> due = new ArrayList<>();
    for (PlanStatus.Unattended group : plan.unattended()) {
      if (group.attempts() > 0) {
        Wait wait =
            waits.getOrDefault(group, new Wait(platform.now(), PAUSES.after(group.attempts())));
        if (platform.isStale(wait.since(), wait.length())) {
          due.add(group.task());
          wait = new Wait(platform.now(), lease);
        }
        next.put(group, wait);
      }
    }
    waits = next;
    return due;
  }

  /**
   * A task with no attempt is taken to be in a queue for as long as other groups finish. After a
   * lease without that, only the plan's last tasks go again. If those are then done before the
   * others, the queue had been lost, and the others follow.
   */
  private List<RewriteTask> dueAsLost(PlanStatus.Rewriting plan, Duration lease) {
    List<RewriteTask> unbegun =
        plan.unattended().stream()
            .filter(group -> group.attempts() == 0)
            .map(PlanStatus.Unattended::task)
            .toList();
    if (!probe.isEmpty() && unbegun.stream().noneMatch(probe::contains)) {
      probe = Set.of();
      return unbegun;
    }
    if (unbegun.isEmpty()
        || !platform.isStale(plan.quietSince(), lease)
        || probedAt.filter(last -> !platform.isStale(last, lease)).isPresent()) {
      return List.of();
    }
    List<RewriteTask> last =
        unbegun.subList(Math.max(0, unbegun.size() - PROBE_TASKS), unbegun.size());
    probedAt = Optional.of(platform.now());
    probe = Set.copyOf(last);
    return last;
  }
}

package dev.windrow.committer;

import dev.windrow.events.RewriteTask;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.TableSettings;
import dev.windrow.table.staging.Attempt;
import dev.windrow.table.staging.Manifest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How far a plan's groups have come, from their attempt folders alone.
 *
 * @param finished one manifest for each group that has any, in the plan's order
 * @param hopeless the groups that will never be done, and why
 */
record Survey(
    List<Manifest> finished, List<Standing.Unattended> unattended, Map<Integer, String> hopeless) {

  static Survey of(PendingPlan pending) {
    Table table = pending.table();
    Duration lease = table.settings().get(TableSettings.LEASE);
    List<Manifest> finished = new ArrayList<>();
    List<Standing.Unattended> unattended = new ArrayList<>();
    Map<Integer, String> hopeless = new TreeMap<>();
    for (RewriteTask task :
        RewriteTask.forEachGroup(table.location(), pending.time(), pending.plan())) {
      List<Attempt> attempts = pending.staging().attempts(task.group());
      Optional<Manifest> manifest =
          attempts.stream().flatMap(attempt -> attempt.manifest().stream()).findFirst();
      manifest.ifPresent(finished::add);
      if (manifest.isEmpty()
          && attempts.stream().noneMatch(attempt -> attempt.isRunning(table.platform(), lease))) {
        unattended.add(new Standing.Unattended(task, attempts.size()));
        whyHopeless(table, task, attempts).ifPresent(reason -> hopeless.put(task.group(), reason));
      }
    }
    return new Survey(finished, unattended, hopeless);
  }

  private static Optional<String> whyHopeless(
      Table table, RewriteTask task, List<Attempt> attempts) {
    List<Attempt.Failure> failures =
        attempts.stream().flatMap(attempt -> attempt.failure().stream()).toList();
    Optional<String> permanent =
        failures.stream()
            .filter(Attempt.Failure::permanent)
            .map(Attempt.Failure::reason)
            .findFirst();
    if (permanent.isPresent() || attempts.size() < table.settings().get(Attempt.LIMIT)) {
      return permanent;
    }
    return Optional.of(
        "Group %d failed %s. %s"
            .formatted(
                task.group(),
                Numbers.count(attempts.size(), "time"),
                failures.isEmpty()
                    ? "Its executors died without a word."
                    : failures.get(0).reason()));
  }
}

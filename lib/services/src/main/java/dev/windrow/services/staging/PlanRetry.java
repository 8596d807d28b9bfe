package dev.windrow.services.staging;

import dev.windrow.table.Backoff;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.timeline.InstantTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Why a compaction, whose plan is never removed, backs off or has begun another round.
 *
 * @param failures how often in a row it has failed; 0 if its last round only gave way
 */
public record PlanRetry(String reason, int failures, Instant since) {
  public static final Setting<Duration> FIRST_REST =
      Setting.duration(
          "windrow.compaction.retry.after",
          "30s",
          "How long the services leave a compaction that failed. Each further failure doubles it,"
              + " up to an hour.");

  /** The meter that counts the rests, and the rounds after the first. */
  public static final String METER = "windrow.committer.compactions.retried";

  private static final Duration LONGEST_REST = Duration.ofHours(1);

  /** The retry of a plan that has failed. */
  public static Optional<PlanRetry> afterFailure(Table table, InstantTime plan) {
    return new Staging(table.storage(), plan).current().retry().filter(retry -> retry.failures > 0);
  }

  /** When the services send the plan's tasks again. */
  public Instant dueAt(Table table) {
    if (failures == 0) {
      return since;
    }
    return since.plus(new Backoff(table.settings().get(FIRST_REST), LONGEST_REST).after(failures));
  }

  public boolean isBackingOff(Table table) {
    return failures > 0 && !table.platform().isStale(since, Duration.between(since, dueAt(table)));
  }

  /** Tells the operator the cause, and when the plan is tried again. */
  public String describe(Table table, InstantTime plan) {
    return "Compaction %s of %s has failed %s and stays pending. %s The services try again at %s, and windrow compact does so at once."
        .formatted(
            plan,
            table.location(),
            Numbers.count(failures, "time"),
            reason,
            dueAt(table).truncatedTo(ChronoUnit.SECONDS));
  }
}

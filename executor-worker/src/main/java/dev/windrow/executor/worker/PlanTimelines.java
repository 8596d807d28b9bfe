package dev.windrow.executor.worker;

import dev.windrow.table.Table;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Lends tasks the timeline that an earlier task of their plan has read, as long as it has not
 * changed. A timeline keeps the plan, the commits and the listings that were read through it, each
 * of which would cost every task of a large plan as much as the plan is large. Thread-safe.
 */
public final class PlanTimelines {
  /** One task's timeline. The age limits how long a file that no instant announces goes unseen. */
  record Loan(String table, InstantTime plan, Timeline timeline, Instant readAt) {}

  private final Deque<Loan> returned = new ConcurrentLinkedDeque<>();

  Loan borrow(Table table, InstantTime plan) {
    Timeline now = table.readTimeline();
    Duration lease = table.settings().get(TableSettings.LEASE);
    return Optional.ofNullable(returned.poll())
        .filter(last -> last.table().equals(table.location()) && last.plan().equals(plan))
        .filter(last -> !table.platform().isStale(last.readAt(), lease))
        .filter(last -> last.timeline().entries().equals(now.entries()))
        .orElseGet(() -> new Loan(table.location(), plan, now, table.platform().now()));
  }

  void giveBack(Loan loan) {
    returned.push(loan);
  }
}

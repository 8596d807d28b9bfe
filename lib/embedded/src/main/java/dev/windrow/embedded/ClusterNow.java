package dev.windrow.embedded;

import dev.windrow.committer.Committer;
import dev.windrow.committer.Standing;
import dev.windrow.events.Message;
import dev.windrow.events.Outbox;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.executor.TaskExecutor;
import dev.windrow.planner.HudiPlans;
import dev.windrow.planner.Planner;
import dev.windrow.planner.Proposal;
import dev.windrow.table.Table;
import dev.windrow.table.TableSettings;
import dev.windrow.table.Tables;
import dev.windrow.table.TransientException;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Leftovers;
import dev.windrow.table.transaction.Transaction;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Clusters one table now: the planner, an executor and the committer in turn, with no broker. */
public final class ClusterNow {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterNow.class);
  private static final Duration PAUSE = Duration.ofMillis(200);

  /**
   * What a run did.
   *
   * @param endings of the plans that an earlier run or Hudi left pending, then of this run's plan
   */
  public record Report(Proposal proposal, List<PlanEnded> endings) {}

  private final Tables tables;
  private final String location;
  private final Outbox outbox;
  private final TaskExecutor executor;
  private volatile boolean stopping;

  /** The observer sees the messages that the services would have sent. */
  public ClusterNow(Tables tables, String location, Consumer<Message> observer) {
    this.tables = tables;
    this.location = location;
    this.outbox = messages -> messages.forEach(observer);
    this.executor = new TaskExecutor(tables, outbox, new SimpleMeterRegistry());
  }

  /** Ends the plans that are pending, then makes and carries out one more if there is work. */
  public Report run() {
    return run("asked for by windrow cluster");
  }

  /** The same, with the reason that a new plan records. */
  Report run(String reason) {
    Table table = tables.open(location);
    Preflight.require(table);
    Duration patience = table.settings().get(TableSettings.LOCK_WAIT);
    List<PlanEnded> endings = new ArrayList<>(committer().clearUp(outbox));
    Leftovers.freeLock(table, patience);
    Leftovers.sweep(table);
    Timeline earlier = table.readTimeline();
    for (TimelineInstant pending : earlier.pendingOwnPlans()) {
      LOG.warn("Plan {} is pending from an earlier run, and comes first.", pending.time());
      ClusteringPlan plan = earlier.clusteringPlan(pending).orElseThrow();
      endings.addAll(
          carryOut(new Planner.Scheduled(table.location(), pending.time(), plan), patience));
    }
    while (!stopping) {
      Optional<Planner.Scheduled> adopted =
          new HudiPlans(table).adoptNext(table.readTimeline(), patience);
      if (adopted.isEmpty()) {
        break;
      }
      endings.addAll(carryOut(adopted.get(), patience));
    }
    Planner planner = new Planner(table);
    Timeline timeline = table.readTimeline();
    Proposal proposal = planner.propose(timeline);
    if (!stopping) {
      planner
          .schedule(proposal, timeline, reason, patience)
          .ifPresent(scheduled -> endings.addAll(carryOut(scheduled, patience)));
    }
    return new Report(proposal, endings);
  }

  /** Rolls back the plan in hand, unless it is being committed. Called from another thread. */
  public void stop() {
    stopping = true;
    executor.stop();
  }

  /** Nobody continues after this process, so it rolls back a plan that it cannot finish. */
  private List<PlanEnded> carryOut(Planner.Scheduled plan, Duration patience) {
    outbox.send(plan.messages(tables.platform().now()));
    Optional<Instant> stuckSince = Optional.empty();
    for (Standing standing = advance(plan.time());
        !(standing instanceof Standing.Ended);
        standing = advance(plan.time())) {
      if (standing instanceof Standing.TakenOver taken) {
        throw new WindrowException(taken.describe(plan.table(), plan.time()));
      } else if (stopping) {
        giveUp(plan.time(), "Windrow was asked to stop.");
      } else if (standing instanceof Standing.Waiting waiting) {
        if (stuckSince.isEmpty()) {
          LOG.warn(
              "Plan {} waits up to {} s. {}", plan.time(), patience.toSeconds(), waiting.reason());
          stuckSince = Optional.of(tables.platform().now());
        } else if (tables.platform().isStale(stuckSince.get(), patience)) {
          giveUp(
              plan.time(),
              "It waited %d s in vain. %s".formatted(patience.toSeconds(), waiting.reason()));
        }
        tables.platform().sleep(PAUSE);
      } else if (standing instanceof Standing.Rewriting rewriting) {
        // With none unattended, another process has the rest, or died less than a lease ago.
        rewriting.unattended().stream()
            .findFirst()
            .ifPresentOrElse(
                group -> executor.handle(group.task()), () -> tables.platform().sleep(PAUSE));
      }
    }
    return committer().clearUp(outbox);
  }

  private Standing advance(InstantTime plan) {
    try {
      return committer().advance(plan);
    } catch (TransientException mayPass) {
      return new Standing.Waiting(String.valueOf(mayPass.getMessage()));
    }
  }

  private void giveUp(InstantTime plan, String reason) {
    if (committer().fail(plan, reason) instanceof Standing.Waiting waiting) {
      throw new WindrowException(
          "Plan %s of %s stays pending. %s".formatted(plan, location, waiting.reason()));
    }
  }

  private Committer committer() {
    return new Committer(tables.open(location), Transaction.BRIEF_WAIT);
  }
}

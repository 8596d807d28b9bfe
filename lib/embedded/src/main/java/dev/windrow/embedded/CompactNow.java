package dev.windrow.embedded;

import dev.windrow.events.Message;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.planner.PlanMaker;
import dev.windrow.planner.PlanQueue;
import dev.windrow.planner.Proposal;
import dev.windrow.table.Table;
import dev.windrow.table.TableSettings;
import dev.windrow.table.TransientException;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.timeline.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compacts one table now, or only its logs, with no broker. */
public final class CompactNow {
  private static final Logger LOG = LoggerFactory.getLogger(CompactNow.class);
  private static final Duration PAUSE = Duration.ofMillis(200);

  private final Table table;
  private final Plan.Kind kind;
  private final OneShot steps;

  /**
   * Prepares a run.
   *
   * @param kind compaction or log compaction
   * @param observer sees the messages that the services would have sent
   */
  public CompactNow(Table table, Plan.Kind kind, Consumer<Message> observer) {
    this.table = table;
    this.kind = kind;
    this.steps = new OneShot(table.tables(), table.location(), observer);
  }

  /** Ends the plans that are pending, then makes and carries out one more if there is work. */
  public ClusterNow.Report run() {
    List<PlanEnded> endings = endPending();
    ClusterNow.Report own = planAndCarryOut("asked for by windrow compact");
    endings.addAll(own.endings());
    return new ClusterNow.Report(own.proposal(), endings);
  }

  /** Leaves a compaction pending, and rolls a log compaction back. Called from another thread. */
  public void stop() {
    steps.stop();
  }

  List<PlanEnded> endPending() {
    PlanMaker.of(table, kind).check(table.readTimeline());
    return steps.endPending(table, kind);
  }

  /** On older table versions no plan is made during a write, which is waited for like the lock. */
  ClusterNow.Report planAndCarryOut(String reason) {
    PlanMaker maker = PlanMaker.of(table, kind);
    Duration patience = table.settings().get(TableSettings.LOCK_WAIT);
    Instant start = table.platform().now();
    for (int tries = 0; ; tries++) {
      Timeline timeline = table.readTimeline();
      Proposal proposal = maker.propose(timeline);
      try {
        return new ClusterNow.Report(
            proposal, steps.carryOut(table, maker, proposal, timeline, reason));
      } catch (TransientException hindered) {
        if (steps.isStopping()
            || table.platform().isStale(start, patience)
            || !PlanQueue.ahead(kind, table, table.readTimeline()).isEmpty()) {
          throw hindered;
        }
        if (tries == 0) {
          LOG.warn("Waiting up to {} s. {}", patience.toSeconds(), hindered.getMessage());
        }
        table.platform().sleep(PAUSE);
      }
    }
  }
}

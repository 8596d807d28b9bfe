package dev.windrow.embedded;

import dev.windrow.events.Message;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.planner.Planner;
import dev.windrow.planner.Proposal;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.timeline.Timeline;
import java.util.List;
import java.util.function.Consumer;

/** Clusters one table now, with no broker. */
public final class ClusterNow {
  /**
   * What a run did.
   *
   * @param endings of the plans that an earlier run or Hudi left pending, then of this run's plan
   */
  public record Report(Proposal proposal, List<PlanEnded> endings) {}

  private final Tables tables;
  private final String location;
  private final OneShot steps;

  /** The observer sees the messages that the services would have sent. */
  public ClusterNow(Tables tables, String location, Consumer<Message> observer) {
    this.tables = tables;
    this.location = location;
    this.steps = new OneShot(tables, location, observer);
  }

  /** Ends the plans that are pending, then makes and carries out one more if there is work. */
  public Report run() {
    return run("asked for by windrow cluster");
  }

  /** The same, with the reason that a new plan records. */
  Report run(String reason) {
    Table table = tables.open(location);
    Preflight.require(table);
    List<PlanEnded> endings = steps.endPending(table, Plan.Kind.CLUSTERING);
    Planner planner = new Planner(table);
    Timeline timeline = table.readTimeline();
    Proposal proposal = planner.propose(timeline);
    endings.addAll(steps.carryOut(table, planner, proposal, timeline, reason));
    return new Report(proposal, endings);
  }

  /** Rolls back the plan in hand, unless it is being committed. Called from another thread. */
  public void stop() {
    steps.stop();
  }
}

package dev.windrow.services.health;

import dev.windrow.services.health.Doctor.Finding;
import dev.windrow.services.plan.HudiPlans;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanKinds;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Heartbeat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Describes the pending writes and plans that have neither failed nor become stuck. */
final class PendingAdvice {
  private final Table table;
  private final Timeline timeline;
  private final List<Finding> findings = new ArrayList<>();

  private PendingAdvice(Table table, Timeline timeline) {
    this.table = table;
    this.timeline = timeline;
  }

  static List<Finding> judge(Table table, Timeline timeline) {
    PendingAdvice advice = new PendingAdvice(table, timeline);
    advice.examinePendingInstants();
    return advice.findings;
  }

  private void examinePendingInstants() {
    InstantCheck check = new InstantCheck(table, timeline);
    for (TimelineInstant pending : timeline.pendingWrites()) {
      String name =
          "%s %s is %s".formatted(pending.action().word(), pending.time(), pending.state().label());
      boolean isWrite = timeline.pendingChanges().contains(pending);
      if ((isWrite ? check.failed(pending) : check.stuck(pending)).isPresent()) {
        continue;
      }
      if (isWrite) {
        examineWrite(pending, name);
      } else if (timeline.pendingOwnPlans().contains(pending)) {
        examineOwnPlan(pending, name);
      } else {
        examineHudiPlan(pending, name);
      }
    }
  }

  private void examineOwnPlan(TimelineInstant plan, String name) {
    PlanKind kind = PlanKinds.of(timeline, plan).orElseThrow();
    String finish = ". windrow run or %s finishes it".formatted(kind.command());
    String finishOrCancel = finish + ", and windrow cancel rolls it back.";
    if (kind.retriesUnderSameInstant()) {
      ok(name + ", and blocks no writer" + finish + ".");
    } else if (kind.blocksUpdates()) {
      warn(
          name
              + ", and blocks updates to its files by writers without the settings below"
              + finishOrCancel);
    } else {
      ok(name + finishOrCancel);
    }
  }

  private void examineHudiPlan(TimelineInstant plan, String name) {
    PlanKind kind = PlanKinds.of(timeline, plan).orElse(null);
    if (kind == null || !new HudiPlans(table, kind).next(timeline).equals(Optional.of(plan))) {
      String text =
          ". It is Hudi's plan, which Windrow does not run now, and whose files it leaves alone.";
      warn(name + text);
    } else if (kind.blocksUpdates()) {
      String text =
          "%s. Hudi scheduled it. windrow run or %s carries it out, and windrow cancel removes it.";
      warn(text.formatted(name, kind.command()));
    } else {
      ok(name + ". Hudi scheduled it, and windrow run or compact carries it out.");
    }
  }

  private void examineWrite(TimelineInstant write, String name) {
    if (new Heartbeat(table.storage(), write.time()).lastSignOfLife().isEmpty()) {
      warn(
          name
              + ", and has no heartbeat: its writer has died, or has Hudi's defaults and checks no"
              + " conflicts. Hudi's next write rolls a dead one back, also after commits of"
              + " Windrow's.");
    } else {
      ok(name);
    }
  }

  private void ok(String text) {
    findings.add(new Finding(HealthLevel.OK, "pending", text));
  }

  private void warn(String text) {
    findings.add(new Finding(HealthLevel.WARNING, "pending", text));
  }
}

package dev.windrow.server.api;

import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.events.PlanMessage.PlanScheduled;
import dev.windrow.table.metadata.Plan;
import java.util.stream.Stream;

/** Recovers from its messages the figures that a plan had while it was on the active timeline. */
final class EndedPlans {
  private EndedPlans() {}

  /** The announcement counts log files too, so it is used only where nothing counts the slices. */
  static long slices(PlanScheduled plan, PlanEnded end) {
    if (kindOf(end) != Plan.Kind.CLUSTERING) {
      return plan.groups();
    }
    return end.ending() == Ending.COMPLETED && end.groups().dropped() == 0
        ? end.replacedFiles()
        : plan.inputFiles();
  }

  static InstantReports.Written written(PlanEnded end) {
    Plan.Kind kind = kindOf(end);
    return new InstantReports.Written(
        kind.operation(),
        (int) end.outputFiles(),
        end.outputBytes(),
        end.rows(),
        kind == Plan.Kind.CLUSTERING ? (int) end.replacedFiles() : 0);
  }

  private static Plan.Kind kindOf(PlanEnded end) {
    return Stream.of(Plan.Kind.values())
        .filter(kind -> kind.label().equals(end.kind()))
        .findAny()
        .orElse(Plan.Kind.CLUSTERING);
  }
}

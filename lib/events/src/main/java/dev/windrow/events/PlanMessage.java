package dev.windrow.events;

import dev.windrow.table.Numbers;
import dev.windrow.table.timeline.InstantTime;

/** The beginning and end of plans. */
public sealed interface PlanMessage extends TableMessage {
  @Override
  default Topic destination() {
    return Topic.PLANS;
  }

  record TableWatched(String table, long at) implements PlanMessage {}

  record PlanScheduled(
      String table,
      InstantTime plan,
      String kind,
      String reason,
      int groups,
      long inputFiles,
      long inputBytes,
      long at)
      implements PlanMessage {}

  enum Ending {
    COMPLETED,
    YIELDED,
    FAILED
  }

  record PlanEnded(
      String table,
      InstantTime plan,
      Ending ending,
      String reason,
      long replacedFiles,
      long outputFiles,
      long outputBytes,
      long rows,
      long at,
      String kind)
      implements PlanMessage {
    /** The end of a clustering. */
    public PlanEnded(
        String table,
        InstantTime plan,
        Ending ending,
        String reason,
        long replacedFiles,
        long outputFiles,
        long outputBytes,
        long rows,
        long at) {
      this(
          table,
          plan,
          ending,
          reason,
          replacedFiles,
          outputFiles,
          outputBytes,
          rows,
          at,
          "clustering");
    }

    /** How the plan ended, for people. */
    public String summary() {
      return switch (ending) {
        case COMPLETED ->
            "Completed clustering %s of %s: %s became %s, with %s."
                .formatted(
                    plan,
                    table,
                    Numbers.count(replacedFiles, "file"),
                    Numbers.grouped(outputFiles),
                    Numbers.count(rows, "row"));
        case YIELDED ->
            "Clustering %s of %s was rolled back, and can be planned again. %s"
                .formatted(plan, table, reason);
        case FAILED ->
            "Clustering %s of %s failed and was rolled back. %s".formatted(plan, table, reason);
      };
    }
  }
}

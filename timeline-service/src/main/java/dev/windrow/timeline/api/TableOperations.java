package dev.windrow.timeline.api;

import dev.windrow.table.Table;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the API needs of the other services' cores. Any thread may call. */
public interface TableOperations {
  /**
   * When one kind of plan is next made.
   *
   * @param commitsLeft null where no count of commits decides
   */
  record NextPlan(String kind, boolean due, String reason, @Nullable Long commitsLeft) {}

  record Rewrite(String partition, int inputFiles, long inputBytes, int outputFiles) {}

  record Skipped(String partition, String reason) {}

  /** What a plan made now would hold, and why it would leave out the rest. */
  record Preview(String kind, List<Rewrite> groups, List<Skipped> skipped) {}

  record Check(Health level, String topic, String text) {}

  /** Throws unless the services can do for this table what its settings ask. */
  void requireServable(Table table);

  /** One for each kind of plan that the services make for the table. Lists no partition. */
  List<NextPlan> nextPlans(Table table, Timeline timeline);

  List<Preview> previews(Table table, Timeline timeline);

  List<Check> examine(Table table);

  /** Leaves a request for the planner, or throws why it would not be served. */
  void requestClustering(Table table);

  /** Returns false if the plan was not pending. */
  boolean cancel(Table table, InstantTime plan);
}

package dev.windrow.timeline.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One plan, as the API describes it.
 *
 * @param reason why it was made
 * @param outcome why it was rolled back, or why a pending compaction last failed
 * @param groups while it is pending; of a large plan only some, the running ones first
 */
record PlanReport(
    InstantTime instant,
    String kind,
    PlanState state,
    String reason,
    String outcome,
    boolean cancellable,
    long inputFiles,
    long inputBytes,
    Instants.@Nullable Written written,
    int groupsTotal,
    long groupsFinished,
    List<Group> groups,
    List<Failure> failures) {
  enum PlanState {
    @JsonProperty("pending")
    PENDING,
    @JsonProperty("completed")
    COMPLETED,
    @JsonProperty("rolled-back")
    ROLLED_BACK,
    @JsonProperty("failed")
    FAILED
  }

  enum GroupState {
    @JsonProperty("waiting")
    WAITING,
    @JsonProperty("running")
    RUNNING,
    @JsonProperty("finished")
    FINISHED,
    @JsonProperty("failed")
    FAILED
  }

  /**
   * One group.
   *
   * @param executor empty until one has reported
   */
  record Group(
      int group,
      String partition,
      int inputFiles,
      long inputBytes,
      GroupState state,
      int attempts,
      String executor,
      long rowsDone,
      long rowsTotal) {}

  record Failure(int group, String attempt, String executor, String reason) {}
}

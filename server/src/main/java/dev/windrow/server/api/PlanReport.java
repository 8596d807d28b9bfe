package dev.windrow.server.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.windrow.events.PlanMessage.GroupCounts;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One plan, as the API describes it.
 *
 * @param reason why the plan was made
 * @param outcome why the plan was rolled back or dropped groups, or why a pending compaction last
 *     failed
 * @param groups empty unless the plan is pending; a large plan lists only some, preferring running
 *     ones
 * @param groupCounts what became of the groups, if Windrow has ended the plan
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
    InstantReports.@Nullable Written written,
    int groupsTotal,
    long groupsFinished,
    List<Group> groups,
    List<Failure> failures,
    @Nullable GroupCounts groupCounts) {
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
   * One group of the plan.
   *
   * @param executor empty until an executor has reported on the group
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

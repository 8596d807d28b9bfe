package dev.windrow.services.plan;

import dev.windrow.services.staging.Manifest;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the commit protocol asks of a kind of plan. Rules judge writes by effect, not by time. */
public interface CommitRules {
  /** Whether the rules read which writes may have begun before the plan appeared. */
  default boolean needsEarlierWrites(Table table) {
    return false;
  }

  /** The pending writes that may still add to the inputs, and must end before those are read. */
  default List<TimelineInstant> awaitedBeforeRewrite(
      Table table, Timeline timeline, InstantTime plan) {
    return List.of();
  }

  /** The pending writes that might fail, or be undone, if these groups were committed now. */
  Stream<TimelineInstant> awaitedBeforeCommit(PendingPlan pending, List<Manifest> committing);

  /** For each group whose rewrite would undo a write, a sentence that names the write. */
  Map<Integer, String> conflicts(PendingPlan pending, List<Manifest> finished);

  /** Says why the plan cannot complete without these groups, if that is so. */
  default Optional<String> obstacleToDropping(PendingPlan pending, Set<Integer> groups) {
    return Optional.empty();
  }

  /**
   * Stages copies of a failed group's inputs, if the plan can complete safely only with those in
   * the group's place.
   */
  default Optional<Manifest> standIn(PendingPlan pending, int group) {
    return Optional.empty();
  }

  /** Whether an executor may give an output of this group this name. */
  boolean ownsFile(PendingPlan pending, ClusteringGroup group, WriteStat file);

  /** Throws unless a group's outputs account for every row of its inputs. */
  void requireAllRows(PendingPlan pending, ClusteringGroup group, Manifest manifest);

  /** The write stats of one group, as the completed instant records them. */
  List<WriteStat> writeStats(Manifest manifest);

  /** The file groups that the completed instant takes out of the table for one committed group. */
  default List<FileGroupId> replacedGroups(ClusteringGroup group) {
    return List.of();
  }

  /** The file groups that the completed instant takes out of the table for one dropped group. */
  default List<FileGroupId> replacedIfDropped(PendingPlan pending, int group) {
    return List.of();
  }

  /**
   * Brings what the plan keeps outside its partitions in line with the groups that commit. It runs
   * under the lock, just before the completion, and returns false if there is no such thing.
   */
  default boolean prepareCompletion(
      Transaction transaction, PendingPlan pending, List<Manifest> committing) {
    return false;
  }

  /** Says why the plan has to complete, if only without its groups, as the end of a sentence. */
  default Optional<String> obstacleToRollback(Table table, Plan plan) {
    return Optional.empty();
  }

  /** Deletes what the plan keeps outside its partitions, once its rollback is decided. */
  default void prepareRollback(PendingPlan pending) {}

  /** Removes notes that the plan's completion has made obsolete. */
  default void afterCompletion(Table table, InstantTime plan) {}
}

package dev.windrow.services.plan;

import dev.windrow.rewrite.RewriteProgress;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.timeline.Timeline;
import java.util.ServiceLoader;

/**
 * A table service that rewrites file slices by a plan. The planner, the executors and the committer
 * ask this object for all that differs between kinds of plan. Implementations keep no state, and
 * are listed for {@link ServiceLoader}.
 */
public interface PlanKind {
  /** Which of Hudi's plan records holds such a plan on the timeline. */
  Plan.Kind storedAs();

  /** The name in messages. A kind that shares its record with another needs a name of its own. */
  default String label() {
    return storedAs().label();
  }

  /** Whether a plan is of this kind, where two kinds are stored as the same Hudi record. */
  default boolean recognizes(Plan plan) {
    return false;
  }

  /** The operation under which {@code TableSupport} checks the table's features. */
  default TableOperation operation() {
    return TableOperation.of(storedAs());
  }

  /** Whether a table of this type has such plans at all. */
  default boolean appliesTo(Table table) {
    return true;
  }

  /** Whether the settings ask the services for such plans. */
  boolean isEnabled(Settings settings);

  /** Whether the settings let Windrow carry out such plans when Hudi has scheduled them. */
  default boolean adoptsHudiPlans(Settings settings) {
    return false;
  }

  /** When several kinds are due, the one with the lowest number is planned first. */
  int priority(Timeline timeline);

  /**
   * Whether writers attach log files to a pending plan. Such a plan is never removed, waits for no
   * other kind, and runs again after a failure. Any other plan drops the groups that fail, and they
   * are planned anew.
   */
  default boolean retriesUnderSameInstant() {
    return false;
  }

  /** Whether a writer with Hudi's default settings cannot update the files of a pending plan. */
  default boolean blocksUpdates() {
    return true;
  }

  /** The command that finishes a pending plan, as {@code windrow doctor} names it. */
  default String command() {
    return operation().label();
  }

  /** Whether a group is one slice, which is too little work to share between threads. */
  default boolean hasSingleSliceGroups() {
    return false;
  }

  /** A new trigger, which keeps the state of one table. */
  PlanTrigger newTrigger();

  /** Throws if the table's settings contradict each other. */
  PlanProposer proposer(Table table, Exclusions exclusions);

  /** Throws if this process could not rewrite the groups of a plan that these settings make. */
  default void checkExecutable(Settings settings) {}

  /** Rewrites one group into the folder of its attempt. */
  RewriteResult rewrite(GroupRewrite group, RewriteProgress progress);

  CommitRules commitRules();
}

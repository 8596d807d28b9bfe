package dev.windrow.events;

import dev.windrow.table.Numbers;
import dev.windrow.table.metadata.CommitNotes;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.timeline.InstantTime;
import java.util.Locale;

/** Announces that a plan was scheduled or has ended, or prompts the workers to check a table. */
public sealed interface PlanMessage extends TableMessage {
  @Override
  default Topic destination() {
    return Topic.PLANS;
  }

  /** Asks the planner and the committer to look at the table. */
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

  /** What became of a plan's groups. The failed ones are among the dropped. */
  record GroupCounts(int committed, int dropped, int failed, long wastedBytes) {
    public static final GroupCounts NONE = new GroupCounts(0, 0, 0, 0);

    /** As "3 of 4 groups committed, 1 dropped, 2,048 bytes wasted". */
    public String describe() {
      return "%s of %s committed, %s dropped, %s wasted"
          .formatted(
              Numbers.grouped(committed),
              Numbers.count((long) committed + dropped, "group"),
              Numbers.grouped(dropped),
              Numbers.count(wastedBytes, "byte"));
    }

    /** How a plan ended whose instant completed with these counts. */
    public Ending endingOfCommit() {
      if (committed > 0 || dropped == 0) {
        return Ending.COMPLETED;
      }
      return failed > 0 ? Ending.FAILED : Ending.YIELDED;
    }

    public static GroupCounts of(CommitNotes notes) {
      return new GroupCounts(
          notes.committedGroups(),
          notes.droppedGroups(),
          notes.failedGroups(),
          notes.wastedBytes());
    }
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
      String kind,
      GroupCounts groups)
      implements PlanMessage {
    /** Whether the plan failed, or completed without a group whose rewrite failed. */
    public boolean hasFailure() {
      return ending == Ending.FAILED || groups.failed() > 0;
    }

    /** Returns a sentence for the operator on how the plan ended. */
    public String summary() {
      String plan = "%s %s of %s".formatted(kind, this.plan, table);
      String subject = plan.substring(0, 1).toUpperCase(Locale.ROOT) + plan.substring(1);
      boolean stays = kind.equals(Plan.Kind.COMPACTION.label()) && groups.dropped() == 0;
      return switch (ending) {
        case COMPLETED ->
            groups.dropped() == 0
                ? "Completed %s: %s.".formatted(plan, result())
                : "Completed %s: %s (%s). %s".formatted(plan, result(), groups.describe(), reason);
        case YIELDED ->
            "%s changed nothing, and can be planned again. %s".formatted(subject, reason);
        case FAILED ->
            "%s failed and %s. %s"
                .formatted(
                    subject,
                    stays ? "stays pending, to be tried again" : "changed nothing",
                    reason);
      };
    }

    private String result() {
      if (kind.equals(Plan.Kind.CLUSTERING.label())) {
        return "%s became %s, with %s"
            .formatted(
                Numbers.count(replacedFiles, "file"),
                Numbers.grouped(outputFiles),
                Numbers.count(rows, "row"));
      }
      return "%s, with %s"
          .formatted(
              Numbers.count(
                  outputFiles,
                  kind.equals(Plan.Kind.COMPACTION.label()) ? "new base file" : "merged log file"),
              Numbers.count(rows, "row"));
    }
  }
}

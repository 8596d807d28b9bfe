package dev.windrow.table.undo;

import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSupport;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.Transaction;

/** Plans restores and rollbacks, and carries them out. After a kill, do the same again. */
public final class Undo {
  private Undo() {}

  /** What going back to a savepoint would remove, or why that is refused. Changes nothing. */
  public static UndoPlan planRestore(Table table, InstantTime savepoint) {
    return plan(table, table.readTimeline(), UndoPlan.Kind.RESTORE, savepoint);
  }

  /** The same for a failed write, or for the latest completed one. */
  public static UndoPlan planRollback(Table table, InstantTime write) {
    return plan(table, table.readTimeline(), UndoPlan.Kind.ROLLBACK, write);
  }

  /**
   * Plans again under the table lock, and carries that plan out. Table services may have gone on
   * since the first plan, but a write that it does not name is never lost.
   *
   * @return what was done
   */
  public static UndoPlan apply(Table table, UndoPlan agreed) {
    if (!agreed.table().equals(table.location())) {
      throw new WindrowException(
          "This plan is for %s, and not for %s.".formatted(agreed.table(), table.location()));
    }
    try (Transaction transaction =
        Transaction.begin(table, table.settings().get(TableSettings.LOCK_WAIT))) {
      Timeline timeline = table.readTimeline();
      UndoPlan plan = plan(table, timeline, agreed.kind(), agreed.target());
      for (InstantTime lost : plan.lostWrites()) {
        if (!agreed.lostWrites().contains(lost)) {
          throw new UndoChecks(table, timeline, agreed.kind(), agreed.target())
              .refusal(
                  "the write %s has completed since the plan was shown, and would be lost too. Nothing was changed"
                      .formatted(lost));
        }
      }
      if (plan.hasWork()) {
        switch (plan.kind()) {
          case RESTORE -> Restore.run(transaction, timeline, plan);
          case ROLLBACK -> WriteRollback.run(transaction, timeline, plan);
        }
      }
      return plan;
    }
  }

  private static UndoPlan plan(
      Table table, Timeline timeline, UndoPlan.Kind kind, InstantTime target) {
    // A clean deletes files and tells the metadata table too, so the same features endanger it.
    TableSupport.require(table, timeline, TableOperation.CLEAN);
    UndoChecks checks = new UndoChecks(table, timeline, kind, target);
    return switch (kind) {
      case RESTORE -> new RestorePlanner(table, timeline, target, checks).plan();
      case ROLLBACK -> new WriteRollback(table, timeline, target, checks).plan();
    };
  }
}

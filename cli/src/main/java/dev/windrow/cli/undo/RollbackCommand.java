package dev.windrow.cli.undo;

import dev.windrow.table.Table;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.undo.Undo;
import dev.windrow.table.undo.UndoPlan;
import picocli.CommandLine.Command;

@Command(name = "rollback", description = "Undo a failed write, or the latest completed one.")
public final class RollbackCommand extends UndoCommand {
  @Override
  UndoPlan plan(Table table, InstantTime target) {
    return Undo.planRollback(table, target);
  }
}

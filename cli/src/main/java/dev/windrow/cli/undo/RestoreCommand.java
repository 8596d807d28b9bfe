package dev.windrow.cli.undo;

import dev.windrow.table.Table;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.undo.Undo;
import dev.windrow.table.undo.UndoPlan;
import picocli.CommandLine.Command;

@Command(
    name = "restore",
    description = "Go back to a savepoint, and delete all that came after it.")
public final class RestoreCommand extends UndoCommand {
  @Override
  UndoPlan plan(Table table, InstantTime target) {
    return Undo.planRestore(table, target);
  }
}

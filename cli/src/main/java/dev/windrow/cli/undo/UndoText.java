package dev.windrow.cli.undo;

import dev.windrow.cli.output.DisplayText;
import dev.windrow.cli.output.TextTable;
import dev.windrow.table.Numbers;
import dev.windrow.table.undo.UndoPlan;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.LongFunction;

/** The plan of a restore or rollback, for people. */
record UndoText(UndoPlan plan, PrintWriter out) {
  void printPreview(boolean listsFiles) {
    if (print("Would restore %2$s to savepoint %1$s", "Would roll back %s in %s") && listsFiles) {
      for (UndoPlan.Step step : plan.steps()) {
        step.files().forEach(file -> say("Would delete " + file));
        step.cancelledLogs()
            .forEach(
                log -> say("Would cancel the blocks of %s in %s".formatted(step.instant(), log)));
      }
      say("Nothing was changed.");
    }
  }

  void printOutcome() {
    print("Restored %2$s to savepoint %1$s", "Rolled back %s in %s");
  }

  /** Returns false if there is nothing to do. */
  private boolean print(String ofRestore, String ofRollback) {
    boolean isRestore = plan.kind() == UndoPlan.Kind.RESTORE;
    if (!plan.hasWork()) {
      say(
          (isRestore
                  ? "Nothing to restore: %2$s is at savepoint %1$s."
                  : "Nothing to roll back: %s is already undone in %s.")
              .formatted(plan.target(), plan.table()));
      return false;
    }
    say(
        (isRestore ? ofRestore : ofRollback).formatted(plan.target(), plan.table())
            + (plan.resumes() ? ", which an earlier run began" : "")
            + ". That takes away the changes of %s, and %s:"
                .formatted(
                    Numbers.count(plan.lostWrites().size(), "completed write"),
                    Numbers.count(
                        plan.steps().stream().mapToInt(step -> step.files().size()).sum(),
                        "file")));
    TextTable steps =
        new TextTable(
            "instant",
            "action",
            "state",
            "operation",
            ">inserted",
            ">updated",
            ">deleted",
            ">files");
    for (UndoPlan.Step step : plan.steps()) {
      LongFunction<String> rows = count -> step.changedRows() ? Numbers.grouped(count) : "";
      steps.add(
          step.instant().text(),
          step.action(),
          step.state(),
          step.operation().toLowerCase(Locale.ROOT),
          rows.apply(step.inserted()),
          rows.apply(step.updated()),
          rows.apply(step.deleted()),
          Numbers.grouped(step.files().size()));
    }
    out.println();
    steps.print(out);
    out.println();
    plan.keptPlans()
        .forEach(
            time ->
                say(
                    "The compaction %s stays pending, because saved rows lie in its logs."
                        .formatted(time)));
    plan.offsets()
        .forEach(
            (partition, offset) ->
                say("Ingestion resumes %s at offset %d.".formatted(partition, offset)));
    plan.warnings().forEach(this::say);
    return true;
  }

  private void say(String line) {
    out.println(DisplayText.printable(line));
  }
}

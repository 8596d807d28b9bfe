package dev.windrow.cli.undo;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.windrow.cli.command.ReportCommand;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.undo.Undo;
import dev.windrow.table.undo.UndoPlan;
import java.io.Console;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that shows what will be lost, asks, and then deletes it. */
abstract class UndoCommand extends ReportCommand {
  @Parameters(
      index = "1",
      paramLabel = "INSTANT",
      description = "The instant time, as 'windrow timeline' lists it.")
  String instant;

  @Option(names = "--yes", description = "Do not ask. Without a terminal this is required.")
  boolean isConfirmed;

  @Option(names = "--dry-run", description = "List the instants and files that would be removed.")
  boolean dryRun;

  @Option(
      names = "--force",
      description = "Also undo Flink's pending writes, which may hold acknowledged rows.")
  boolean force;

  record Result(boolean dryRun, @JsonUnwrapped UndoPlan plan) {}

  abstract UndoPlan plan(Table table, InstantTime target);

  @Override
  protected void checkUsage() {
    if (!InstantTime.isValid(instant)) {
      throw misuse(InstantTime.objectionTo(instant));
    }
  }

  @Override
  protected Map<String, String> flagSettings() {
    return force ? Map.of("windrow.flink.allow", "rollback") : Map.of();
  }

  @Override
  protected int run(Table table) {
    if (!dryRun) {
      warmUpBridge(table);
    }
    UndoPlan plan = plan(table, new InstantTime(instant));
    if (dryRun || !plan.hasWork()) {
      return report(
          new Result(dryRun, plan), result -> new UndoText(plan, out()).printPreview(true));
    }
    if (!isConfirmed) {
      new UndoText(plan, err()).printPreview(false);
      requireConsent();
    }
    UndoPlan done = Undo.apply(table, plan);
    return report(new Result(false, done), result -> new UndoText(done, out()).printOutcome());
  }

  @SuppressWarnings("SystemConsoleNull")
  private void requireConsent() {
    // The default console of Java 22 to 24 exists without a terminal too, and would wait on a pipe.
    System.setProperty("jdk.console", "java.base");
    Console terminal = System.console();
    if (terminal == null) {
      throw new WindrowException(
          "Nothing was changed: there is no terminal to ask on. Add --yes to go ahead.");
    }
    String answer = terminal.readLine("This cannot be undone. Go ahead? [y/N] ");
    if (answer == null || !Set.of("y", "yes").contains(answer.strip().toLowerCase(Locale.ROOT))) {
      throw new WindrowException("Nothing was changed.");
    }
  }
}

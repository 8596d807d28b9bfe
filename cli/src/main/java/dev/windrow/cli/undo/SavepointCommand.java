package dev.windrow.cli.undo;

import dev.windrow.cli.command.ReportCommand;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.undo.Savepoint;
import dev.windrow.table.undo.Savepoints;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "savepoint", description = "Keep a state of a table, so that it can be restored.")
public final class SavepointCommand extends ReportCommand {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "INSTANT",
      description = "The commit to save, as 'windrow timeline' lists it. By default the latest.")
  @Nullable String instant;

  @Option(
      names = "--delete",
      description = "Delete the savepoint, so that its files can be cleaned.")
  boolean deletes;

  @Option(names = "--dry-run", description = "Say what would be done, and change nothing.")
  boolean dryRun;

  record Saved(
      String table,
      boolean dryRun,
      InstantTime savepoint,
      boolean created,
      int files,
      List<InstantTime> unfinished) {}

  record Deleted(String table, boolean dryRun, InstantTime savepoint, boolean deleted) {}

  @Override
  protected void checkUsage() {
    if (instant != null && !InstantTime.isValid(instant)) {
      throw misuse(InstantTime.objectionTo(instant));
    }
    if (deletes && instant == null) {
      throw misuse("--delete needs the savepoint's INSTANT, as 'windrow timeline' lists it.");
    }
  }

  @Override
  protected int run(Table table) {
    Optional<InstantTime> commit = InstantTime.parse(instant);
    if (deletes) {
      InstantTime time = commit.orElseThrow();
      boolean deleted =
          dryRun ? Savepoints.previewDeletion(table, time) : Savepoints.delete(table, time);
      return report(new Deleted(table.location(), dryRun, time, deleted), this::print);
    }
    Savepoint saved = dryRun ? Savepoints.preview(table, commit) : Savepoints.create(table, commit);
    return report(
        new Saved(
            table.location(),
            dryRun,
            saved.instant(),
            saved.isNew(),
            saved.files(),
            saved.unfinished()),
        this::print);
  }

  private void print(Saved result) {
    String verb = !result.created() ? "There already is" : dryRun ? "Would make" : "Made";
    say(
        "%s savepoint %s of %s, which keeps %s."
            .formatted(
                verb, result.savepoint(), result.table(), Numbers.count(result.files(), "file")));
    for (InstantTime pending : result.unfinished()) {
      say(
          "The earlier instant %s is still pending. If Hudi cleans or archives this table, make a savepoint after it has ended."
              .formatted(pending));
    }
    say("Archival stops there until you delete the savepoint.");
  }

  private void print(Deleted result) {
    say(
        result.deleted()
            ? "%s savepoint %s of %s."
                .formatted(dryRun ? "Would delete" : "Deleted", result.savepoint(), result.table())
            : "Nothing to delete: %s has no savepoint %s."
                .formatted(result.table(), result.savepoint()));
  }
}

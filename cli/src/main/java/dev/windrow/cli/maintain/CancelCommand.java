package dev.windrow.cli.maintain;

import dev.windrow.cli.command.ReportCommand;
import dev.windrow.committer.Cancellation;
import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "cancel", description = "End a pending clustering plan, and delete what it wrote.")
public final class CancelCommand extends ReportCommand {
  @Parameters(
      index = "1",
      paramLabel = "INSTANT",
      description = "The plan's instant time, as 'windrow timeline' lists it.")
  String instant;

  @Option(
      names = "--force",
      description = "Also if a Hudi writer has begun to run it. Stop that writer first.")
  boolean force;

  @Option(names = "--dry-run", description = "Say what would be deleted, and change nothing.")
  boolean dryRun;

  record Result(String table, InstantTime plan, boolean cancelled) {}

  record Preview(String table, InstantTime plan, boolean wouldCancel, List<String> files) {}

  @Override
  protected void checkUsage() {
    if (!InstantTime.isValid(instant)) {
      throw misuse(InstantTime.objectionTo(instant));
    }
  }

  @Override
  protected int run(Table table) {
    InstantTime plan = new InstantTime(instant);
    if (dryRun) {
      return preview(table, plan);
    }
    boolean cancelled = new TableServiceRunner(table).cancel(plan, force);
    String text =
        cancelled
            ? "Cancelled clustering " + plan + " of " + table.location() + "."
            : nothingToCancel(table, plan);
    return report(new Result(table.location(), plan, cancelled), result -> say(text));
  }

  private int preview(Table table, InstantTime plan) {
    Optional<List<String>> files = new Cancellation(table, plan, force).preview();
    Preview preview =
        new Preview(table.location(), plan, files.isPresent(), files.orElse(List.of()));
    String text =
        preview.wouldCancel()
            ? "Would cancel clustering %s of %s, and delete its staging folder and %s in partitions. Nothing was changed."
                .formatted(plan, table.location(), Numbers.count(preview.files().size(), "file"))
            : nothingToCancel(table, plan);
    return report(
        preview,
        result -> {
          say(text);
          result.files().forEach(file -> say("  " + file));
        });
  }

  private static String nothingToCancel(Table table, InstantTime plan) {
    return "Nothing to cancel: " + plan + " is not pending in " + table.location() + ".";
  }
}

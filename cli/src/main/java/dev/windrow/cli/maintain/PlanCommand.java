package dev.windrow.cli.maintain;

import dev.windrow.cli.command.ReportCommand;
import dev.windrow.cli.command.Shutdown;
import dev.windrow.cli.output.PlanProgress;
import dev.windrow.cli.output.TextTable;
import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.services.plan.DamagedInputsException;
import dev.windrow.services.plan.Skip;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.view.Partitions;
import java.util.List;
import java.util.function.Function;

/** A command that makes one plan and runs it to its end, or previews it with --dry-run. */
abstract class PlanCommand extends ReportCommand {
  /** After a real run, a longer list of skipped partitions would bury the result. */
  private static final int MAX_SKIPS_AFTER_RUN = 10;

  /** The plans that ended, and the table's statistics before and after them. */
  record Result<S>(
      String table,
      List<PlanEnded> plans,
      S before,
      S after,
      List<Skip> skipped,
      boolean moreToDo,
      List<String> damage) {}

  /** Runs the plan with a progress display, and stops it at a signal. Prints the JSON result. */
  final <S> Result<S> runPlan(
      Table table,
      Function<TableServiceRunner, TableServiceRunner.Report> work,
      Function<Table, S> statistics) {
    S before = statistics.apply(table);
    TableServiceRunner.Report report;
    try (PlanProgress progress = new PlanProgress(err())) {
      TableServiceRunner runner = new TableServiceRunner(table, progress);
      try (Shutdown.Signal signal = new Shutdown.Signal(runner::stop)) {
        report = work.apply(runner);
      }
    }
    Result<S> result =
        new Result<>(
            table.location(),
            report.endings(),
            before,
            statistics.apply(table),
            report.proposal().skips(),
            report.proposal().resumeAt().isPresent(),
            report.damage());
    if (json) {
      printJson(result);
    }
    return result;
  }

  /** Prints what a real run left out. A plan is made of units: partitions or slices. */
  final void printLeftOut(Result<?> result, String unit) {
    printSkips(result.skipped(), MAX_SKIPS_AFTER_RUN);
    if (result.moreToDo()) {
      say("One plan did not take every " + unit + ". Run this again for the rest.");
    }
  }

  /** Fails for a damaged slice or a failed group, once the rest of the result has been printed. */
  static void requireNoDamage(List<String> damage, List<PlanEnded> plans) {
    if (!damage.isEmpty()) {
      throw new WindrowException(
          "%s %s%s"
              .formatted(
                  damage.get(0),
                  DamagedInputsException.REMEDY,
                  damage.size() == 1 ? "" : " In all, " + damage.size() + " slices are damaged."));
    }
    for (PlanEnded plan : plans) {
      if (plan.ending() == Ending.COMPLETED && plan.hasFailure()) {
        throw new WindrowException(
            "%s of %s %s failed, and the others are committed. %s"
                .formatted(
                    Numbers.count(plan.groups().failed(), "group"),
                    plan.kind(),
                    plan.plan(),
                    plan.reason()));
      }
    }
  }

  final void printSkips(List<Skip> skips, int limit) {
    if (skips.isEmpty()) {
      return;
    }
    TextTable table = new TextTable("skipped", "why");
    skips.stream()
        .limit(limit)
        .forEach(skip -> table.add(Partitions.label(skip.partition()), skip.reason()));
    out().println();
    table.print(out());
    if (skips.size() > limit) {
      say("and " + Numbers.grouped(skips.size() - limit) + " more, which --dry-run lists.");
    }
  }
}

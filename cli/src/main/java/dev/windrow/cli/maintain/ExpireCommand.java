package dev.windrow.cli.maintain;

import dev.windrow.cli.command.ReportCommand;
import dev.windrow.cli.command.Shutdown;
import dev.windrow.cli.output.ReplaceText;
import dev.windrow.client.Commit;
import dev.windrow.client.PartitionClient;
import dev.windrow.client.TableClient;
import dev.windrow.client.replace.ExpiryPlan;
import dev.windrow.client.replace.ExpirySettings;
import dev.windrow.client.replace.ReplacePlan;
import dev.windrow.client.replace.ReplaceResult;
import dev.windrow.embedded.InlineServices;
import dev.windrow.table.Table;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "expire",
    description = "Drop the partitions that are older than Hudi's TTL settings allow.")
public final class ExpireCommand extends ReportCommand {
  @Option(
      names = "--days",
      paramLabel = "N",
      description =
          "The age at which a partition is dropped. It sets"
              + " hoodie.partition.ttl.strategy.days.retain.")
  @Nullable Integer days;

  @Option(
      names = "--force",
      description = "Go on although more than windrow.expire.max.percent of the table has expired.")
  boolean force;

  @Option(names = "--dry-run", description = "List what would be dropped.")
  boolean dryRun;

  record Result(
      String table,
      boolean dryRun,
      @Nullable String instant,
      ReplacePlan plan,
      String cutoff,
      Map<String, String> postponed,
      int percent,
      boolean needsForce) {}

  @Override
  protected boolean reportsSettingProblems() {
    return true;
  }

  @Override
  protected void checkUsage() {
    if (days != null && days < 1) {
      throw misuse("--days must be 1 or more.");
    }
  }

  @Override
  protected Map<String, String> flagSettings() {
    return days == null ? Map.of() : Map.of(ExpirySettings.DAYS.key(), days.toString());
  }

  @Override
  protected int run(Table table) {
    PartitionClient client =
        new TableClient(table.tables(), table.location(), new InlineServices()).partitions();
    ReplaceResult<ExpiryPlan> done =
        dryRun
            ? new ReplaceResult<>(client.previewExpiry(), Optional.empty())
            : expire(table, client);
    ExpiryPlan plan = done.plan();
    report(
        new Result(
            table.location(),
            dryRun,
            done.commit().map(Commit::instant).orElse(null),
            plan.drop(),
            plan.cutoff(),
            plan.postponed(),
            plan.percent(),
            plan.needsForce()),
        this::print);
    if (!force) {
      // A dry run lists the partitions, and then ends as the real run would.
      plan.requireWithinLimit(table);
    }
    return DONE;
  }

  private ReplaceResult<ExpiryPlan> expire(Table table, PartitionClient client) {
    warmUpBridge(table);
    try (Shutdown.Signal signal = new Shutdown.Signal(Thread.currentThread()::interrupt)) {
      return client.expire(force);
    }
  }

  private void print(Result result) {
    say(
        "Partitions older than %s hold %d%% of the table's bytes."
            .formatted(result.cutoff(), result.percent()));
    result
        .postponed()
        .forEach((path, reason) -> say("%s is left to a later run: %s.".formatted(path, reason)));
    new ReplaceText(result.plan(), dryRun).printDrop(result.table(), result.instant(), out());
  }
}

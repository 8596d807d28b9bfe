package dev.windrow.cli.maintain;

import dev.windrow.cli.command.ReportCommand;
import dev.windrow.cli.command.Shutdown;
import dev.windrow.cli.output.ReplaceText;
import dev.windrow.client.Commit;
import dev.windrow.client.PartitionClient;
import dev.windrow.client.TableClient;
import dev.windrow.client.replace.ReplacePlan;
import dev.windrow.client.replace.ReplaceResult;
import dev.windrow.embedded.InlineServices;
import dev.windrow.table.Table;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "drop-partition", description = "Drop whole partitions, as one replacecommit.")
public final class DropPartitionCommand extends ReportCommand {
  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "PATH",
      description = "A partition's whole path inside the table, such as day=2024-01-31.")
  List<String> paths = new ArrayList<>();

  @Option(names = "--dry-run", description = "List what would be dropped.")
  boolean dryRun;

  record Result(String table, boolean dryRun, @Nullable String instant, ReplacePlan plan) {}

  @Override
  protected int run(Table table) {
    PartitionClient client =
        new TableClient(table.tables(), table.location(), new InlineServices()).partitions();
    Result result;
    if (dryRun) {
      result = new Result(table.location(), true, null, client.previewDrop(paths));
    } else {
      warmUpBridge(table);
      try (Shutdown.Signal signal = new Shutdown.Signal(Thread.currentThread()::interrupt)) {
        ReplaceResult<ReplacePlan> done = client.drop(paths);
        result =
            new Result(
                table.location(),
                false,
                done.commit().map(Commit::instant).orElse(null),
                done.plan());
      }
    }
    return report(
        result,
        shown ->
            new ReplaceText(shown.plan(), dryRun).printDrop(shown.table(), shown.instant(), out()));
  }
}

package dev.windrow.cli.rows;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.cli.command.Shutdown;
import dev.windrow.cli.output.ReplaceText;
import dev.windrow.client.Commit;
import dev.windrow.client.Operation;
import dev.windrow.client.PartitionClient;
import dev.windrow.client.TableClient;
import dev.windrow.client.input.Input;
import dev.windrow.client.replace.ReplacePlan;
import dev.windrow.client.replace.ReplaceResult;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.embedded.InlineServices;
import dev.windrow.table.MergeRules;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.SettingParsers;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "write",
    description = "Write files into a table as one commit, and print its instant.")
public final class WriteCommand extends BaseCommand {
  @Parameters(index = "0", paramLabel = "TABLE", description = "A path or a Hadoop URI.")
  String location;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "Avro, Parquet, JSON, JSON Lines or CSV, perhaps gzipped; a folder of such files; or -"
              + " for standard input.")
  List<String> inputs = new ArrayList<>();

  @Option(
      names = "--op",
      paramLabel = "OP",
      converter = OperationName.class,
      description =
          "upsert, insert, bulk-insert, delete, overwrite (the partitions that get rows) or"
              + " overwrite-table. The default is upsert, or insert if the table has no key.")
  @Nullable Operation operation;

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "Tell the services on this cluster of the commit at once.")
  @Nullable String kafka;

  @Option(
      names = "--dry-run",
      description = "Check the rows of an overwrite, and list what it would replace.")
  boolean dryRun;

  @Option(
      names = "--allow-empty",
      description = "Let overwrite-table empty the table if there are no rows.")
  boolean allowsEmpty;

  @Option(names = "--json", description = "Print what an overwrite replaces as JSON.")
  boolean json;

  @CommandLine.Mixin InputFlags inputFlags = new InputFlags();

  static final class OperationName implements CommandLine.ITypeConverter<Operation> {
    @Override
    public Operation convert(String text) {
      try {
        boolean isShort = text.toLowerCase(Locale.ROOT).startsWith("overwrite");
        return SettingParsers.choice(Operation.class, isShort ? "insert-" + text : text);
      } catch (IllegalArgumentException unknown) {
        throw new CommandLine.TypeConversionException(
            "'%s' is not upsert, insert, bulk-insert, delete, overwrite or overwrite-table"
                .formatted(text));
      }
    }
  }

  record OverwriteResult(
      String table, boolean dryRun, @Nullable String instant, ReplacePlan plan) {}

  @Override
  protected void checkUsage() {
    if ((dryRun || json) && (operation == null || !operation.overwrites())) {
      throw misuse("--dry-run and --json need --op overwrite or --op overwrite-table.");
    }
    if (allowsEmpty && operation != Operation.INSERT_OVERWRITE_TABLE) {
      throw misuse("--allow-empty needs --op overwrite-table.");
    }
  }

  @Override
  protected Map<String, String> flagSettings() {
    Map<String, String> settings = inputFlags.settings();
    if (allowsEmpty) {
      settings.put(ClientSettings.ALLOWS_EMPTY_OVERWRITE.key(), "true");
    }
    if (kafka != null) {
      settings.put("windrow.kafka.bootstrap.servers", kafka);
    }
    return settings;
  }

  @Override
  protected int run(Tables tables) {
    if (Collections.frequency(inputs, "-") > 1) {
      throw misuse("Standard input can be read only once.");
    }
    Table table = tables.open(location);
    if (!dryRun) {
      warmUpBridge(table);
    }
    Operation usual =
        table.properties().keyFields().isEmpty() ? Operation.INSERT : Operation.UPSERT;
    TableClient client = new TableClient(tables, location, new InlineServices());
    try (Shutdown.Signal signal = new Shutdown.Signal(Thread.currentThread()::interrupt)) {
      Input[] files = inputs.stream().map(InputFlags::named).toArray(Input[]::new);
      if (operation != null && operation.overwrites()) {
        overwrite(table, client.partitions(), operation, files);
      } else {
        report(table, client.write(Objects.requireNonNullElse(operation, usual), files));
      }
    }
    return DONE;
  }

  private void overwrite(Table table, PartitionClient client, Operation kind, Input[] files) {

    ReplaceResult<ReplacePlan> result =
        dryRun
            ? new ReplaceResult<>(client.previewOverwrite(kind, files), Optional.empty())
            : client.overwrite(kind, files);
    ReplacePlan plan = result.plan();
    ReplaceText text = new ReplaceText(plan, dryRun);
    String rows =
        Numbers.count(
            plan.partitions().stream().mapToLong(ReplacePlan.Partition::newRows).sum(), "row");
    String amount = text.amount(plan.partitions().size());
    if (json) {
      printJson(
          new OverwriteResult(
              table.location(), dryRun, result.commit().map(Commit::instant).orElse(null), plan));
    } else if (dryRun) {
      text.sideEffects().forEach(this::say);
      say(
          "Would replace %s of %s with %s. Nothing was changed."
              .formatted(amount, table.location(), rows));
      text.printPartitions(out());
    } else {
      out().println(result.commit().orElseThrow().instant());
      text.sideEffects().forEach(err()::println);
      err().printf("Replaced %s with %s.%n", amount, rows);
    }
  }

  private void report(Table table, Commit commit) {
    out().println(commit.instant());
    PrintWriter err = err();
    err.printf(
        "Committed %s inserted, %s updated and %s deleted rows in %s.%n",
        Numbers.grouped(commit.inserted()),
        Numbers.grouped(commit.updated()),
        Numbers.grouped(commit.deleted()),
        Numbers.count(commit.files(), "file"));
    if (commit.outdated() > 0) {
      err.printf(
          "%s lost to newer stored ones and changed nothing: of two versions of a key, the table"
              + " keeps that with the greater %s.%n",
          Numbers.count(commit.outdated(), "row"),
          String.join(", ", MergeRules.of(table).orderingFields()));
    }
  }
}

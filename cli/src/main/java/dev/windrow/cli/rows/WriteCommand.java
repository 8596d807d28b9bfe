package dev.windrow.cli.rows;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.cli.command.Shutdown;
import dev.windrow.client.Commit;
import dev.windrow.client.Operation;
import dev.windrow.client.TableClient;
import dev.windrow.client.input.Input;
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
import java.util.Map;
import java.util.Objects;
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
          "upsert, insert, bulk-insert or delete. The default is upsert, or insert if the table has"
              + " no key.")
  @Nullable Operation operation;

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "Tell the services on this cluster of the commit at once.")
  @Nullable String kafka;

  @CommandLine.Mixin InputFlags inputFlags = new InputFlags();

  static final class OperationName implements CommandLine.ITypeConverter<Operation> {
    @Override
    public Operation convert(String text) {
      try {
        return SettingParsers.choice(Operation.class, text);
      } catch (IllegalArgumentException unknown) {
        throw new CommandLine.TypeConversionException(
            "'%s' is not upsert, insert, bulk-insert or delete".formatted(text));
      }
    }
  }

  @Override
  protected Map<String, String> flagSettings() {
    Map<String, String> settings = inputFlags.settings();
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
    warmUpBridge(table);
    Operation usual =
        table.properties().keyFields().isEmpty() ? Operation.INSERT : Operation.UPSERT;
    TableClient client = new TableClient(tables, location, new InlineServices());
    try (Shutdown.Signal signal = new Shutdown.Signal(Thread.currentThread()::interrupt)) {
      Input[] files = inputs.stream().map(InputFlags::named).toArray(Input[]::new);
      report(table, client.write(Objects.requireNonNullElse(operation, usual), files));
    }
    return DONE;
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

package dev.windrow.cli.rows;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.cli.output.DisplayText;
import dev.windrow.client.TableCreator;
import dev.windrow.client.TableSpec;
import dev.windrow.client.input.Input;
import dev.windrow.client.key.TimePeriods;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.SchemaFormatter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "create", description = "Create an empty table, and print its schema.")
public final class CreateCommand extends BaseCommand {
  enum Type {
    COW,
    MOR
  }

  static final class Columns {
    @Option(
        names = "--like",
        paramLabel = "FILE",
        description = "Infer the schema from a file, a folder of files, or - for standard input.")
    @Nullable String like;

    @Option(names = "--schema", paramLabel = "FILE.avsc", description = "Take this Avro schema.")
    @Nullable Path schema;
  }

  @Parameters(index = "0", paramLabel = "TABLE", description = "A path or a Hadoop URI.")
  String location;

  @CommandLine.ArgGroup(multiplicity = "1")
  Columns columns = new Columns();

  @Option(
      names = "--key",
      split = ",",
      paramLabel = "F",
      description =
          "The columns that identify a row. Without them the table takes only inserts, and keys are"
              + " generated.")
  List<String> key = new ArrayList<>();

  @Option(
      names = "--partition-by",
      split = ",",
      paramLabel = "F",
      description =
          "The columns that name a row's folder. A time column can be F:year, F:month, F:day or"
              + " F:hour.")
  List<String> partitions = new ArrayList<>();

  @Option(
      names = "--ordering",
      split = ",",
      paramLabel = "F",
      description =
          "Of two rows with one key, keep the one that is greater here. Otherwise the last write"
              + " wins.")
  List<String> ordering = new ArrayList<>();

  @Option(
      names = "--type",
      paramLabel = "cow|mor",
      description = "Copy-on-write, the default, or merge-on-read.")
  @Nullable Type type;

  @Option(
      names = "--table-version",
      paramLabel = "6|8|9",
      description = "6 for Hudi 0.14 and 0.15, 8 for 1.0, and by default 9.")
  @Nullable String version;

  @CommandLine.Mixin InputFlags inputFlags = new InputFlags();

  @Override
  protected Map<String, String> flagSettings() {
    Map<String, String> settings = inputFlags.settings();
    if (type != null) {
      settings.put(
          ClientSettings.TABLE_TYPE.key(), type == Type.COW ? "COPY_ON_WRITE" : "MERGE_ON_READ");
    }
    if (version != null) {
      settings.put(ClientSettings.TABLE_VERSION.key(), version);
    }
    return settings;
  }

  @Override
  protected int run(Tables given) {
    Tables tables =
        Tables.onRealStorage(given.settings().forNewTable(location), given.metadataTable());
    Schema schema =
        columns.like != null
            ? InputFlags.named(columns.like).inferSchema(tables.settings())
            : parse(Objects.requireNonNull(columns.schema));
    String[] partitionNames = columnNames(partitions, schema);
    Table table =
        TableCreator.create(
            tables,
            location,
            TableSpec.of(schema, columnNames(key, schema))
                .partitionBy(partitionNames)
                .orderBy(columnNames(ordering, schema)));
    out()
        .println(
            SchemaFormatter.format(
                "json/pretty",
                TimePeriods.of(
                        schema, List.of(partitionNames), tables.settings(), WindrowException::new)
                    .schema()));
    err().println(DisplayText.printable("Created " + table.location() + "."));
    return DONE;
  }

  /** Matches each name to its column, and keeps a suffix such as {@code :day}. */
  private static String[] columnNames(List<String> names, Schema schema) {
    return names.stream().map(name -> columnName(name.strip(), schema)).toArray(String[]::new);
  }

  private static String columnName(String name, Schema schema) {
    String whole = Input.columnFor(name, schema);
    int colon = whole.lastIndexOf(':');
    return colon < 0
        ? whole
        : Input.columnFor(whole.substring(0, colon), schema) + whole.substring(colon);
  }

  private static Schema parse(Path file) {
    String reason;
    try {
      Schema schema = new Schema.Parser().parse(file.toFile());
      if (schema.getType() == Schema.Type.RECORD) {
        return schema;
      }
      reason = "it is not a record";
    } catch (IOException | RuntimeException failure) {
      reason =
          Files.exists(file)
              ? String.valueOf(failure.getMessage())
                  .replaceAll("^[\\w.]+Exception: |\\s*\\R.*|\\.$", "")
              : "there is no such file";
    }
    throw new WindrowException("Cannot read %s as an Avro schema: %s.".formatted(file, reason));
  }
}

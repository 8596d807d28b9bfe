package dev.windrow.cli.rows;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.client.Query;
import dev.windrow.client.input.InputSettings;
import dev.windrow.client.read.ReadPlan;
import dev.windrow.client.read.SliceScanner;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Tables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "read",
    description = "Print a table's rows: now, at a past time, or those changed since a checkpoint.")
public final class ReadCommand extends BaseCommand {
  enum Format {
    TABLE,
    JSONL,
    CSV
  }

  enum View {
    SNAPSHOT,
    READ_OPTIMIZED
  }

  @Parameters(index = "0", paramLabel = "TABLE", description = "A path or a Hadoop URI.")
  String location;

  @Option(
      names = "--as-of",
      paramLabel = "T",
      description = "The rows at this instant, or ISO date or time.")
  @Nullable String asOf;

  @Option(
      names = "--since",
      paramLabel = "T",
      description =
          "The rows changed by commits that completed after this checkpoint, commit or time. 0 is"
              + " the beginning.")
  @Nullable String since;

  @Option(names = "--until", paramLabel = "T", description = "The end of the changes.")
  @Nullable String until;

  @Option(
      names = "--checkpoint-file",
      paramLabel = "FILE",
      description =
          "Go on from the checkpoint in this file, if it exists, and store the next one there.")
  @Nullable Path checkpointFile;

  @Option(
      names = "--columns",
      split = ",",
      paramLabel = "F",
      description = "Only these columns, in this order.")
  List<String> columns = new ArrayList<>();

  @Option(
      names = "--partition",
      paramLabel = "PATH",
      description = "Only the partitions at or below this path. May be repeated.")
  List<String> partitions = new ArrayList<>();

  @Option(names = "--meta", description = "With Hudi's five columns.")
  boolean meta;

  @Option(
      names = "--view",
      paramLabel = "snapshot|read-optimized",
      converter = ViewName.class,
      description = "The second reads base files alone, without the logs of a merge-on-read table.")
  View view = View.SNAPSHOT;

  @Option(
      names = "--format",
      paramLabel = "table|jsonl|csv",
      description = "By default a table, for people.")
  Format format = Format.TABLE;

  @Override
  protected int run(Tables tables) {
    if (asOf != null && (since != null || until != null)) {
      throw misuse("--as-of cannot go with --since or --until.");
    }
    if (view == View.READ_OPTIMIZED && (since != null || checkpointFile != null)) {
      throw misuse(
          "--view read-optimized cannot go with --since or --checkpoint-file, since it lacks the"
              + " changes that are in logs.");
    }
    if (until != null && since == null && checkpointFile == null) {
      throw misuse("--until needs --since. For the rows at a time, use --as-of.");
    }
    Optional<CheckpointFile> stored = Optional.ofNullable(checkpointFile).map(CheckpointFile::new);
    Optional<String> start =
        since != null || asOf != null
            ? Optional.ofNullable(since)
            : stored.flatMap(CheckpointFile::read);
    ReadPlan plan = ReadPlan.of(tables.open(location), query(start));
    try {
      print(plan);
    } catch (RowOutput.PipeClosedException closed) {
      return DONE;
    }
    String checkpoint = plan.selection().checkpoint().toString();
    stored.ifPresent(file -> file.write(checkpoint));
    if (start.isPresent() || stored.isPresent()) {
      err().println("Next checkpoint: " + checkpoint);
    }
    return DONE;
  }

  private void print(ReadPlan plan) {
    RowOutput output = new RowOutput(out());
    SliceScanner scanner = new SliceScanner(plan);
    if (format == Format.JSONL) {
      try (RewriteThreads workers = scanner.newThreads()) {
        JsonLinesPrinter printer = new JsonLinesPrinter(plan.rowType(), output, workers);
        scanner.forEachBatch(workers, printer::print);
        printer.finish();
      }
    } else {
      RowPrinter printer =
          format == Format.TABLE
              ? new RowPrinter.Aligned(plan.rowType(), output)
              : new RowPrinter.Csv(
                  plan.rowType(),
                  output,
                  plan.table().settings().get(InputSettings.GUARDS_FORMULAS));
      scanner.forEach(printer::print);
      printer.finish();
    }
    output.flush();
  }

  private Query query(Optional<String> start) {
    String end = until != null ? until : asOf;
    Query rows =
        start
            .map(from -> end == null ? Query.changesSince(from) : Query.changesBetween(from, end))
            .orElseGet(() -> end == null ? Query.snapshot() : Query.asOf(end))
            .select(columns.stream().map(String::strip).toArray(String[]::new))
            .inPartitions(partitions.toArray(String[]::new));
    Query viewed = view == View.READ_OPTIMIZED ? rows.readOptimized() : rows;
    return meta ? viewed.withMetaColumns() : viewed;
  }

  /** Also accepts Hudi's spelling, read_optimized. */
  static final class ViewName implements CommandLine.ITypeConverter<View> {
    @Override
    public View convert(String name) {
      for (View view : View.values()) {
        if (view.name().equalsIgnoreCase(name.replace('-', '_'))) {
          return view;
        }
      }
      throw new CommandLine.TypeConversionException(
          "'%s' is neither snapshot nor read-optimized. For changes, use --since.".formatted(name));
    }
  }
}

package dev.windrow.cli.rows;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.cli.output.DisplayText;
import dev.windrow.client.Query;
import dev.windrow.client.filter.FilterException;
import dev.windrow.client.read.ReadPlan;
import dev.windrow.client.read.ScanReport;
import dev.windrow.table.Tables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "read",
    description = "Print a table's rows: now, at a past time, or those changed since a checkpoint.")
public final class ReadCommand extends BaseCommand {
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

  @Option(
      names = "--where",
      paramLabel = "FILTER",
      description = "Only the rows that meet this condition of SQL. If repeated, all must hold.")
  List<String> filters = new ArrayList<>();

  @Option(names = "--limit", paramLabel = "N", description = "At most so many rows.")
  @Nullable Long limit;

  @Option(names = "--meta", description = "With Hudi's five columns.")
  boolean meta;

  @Option(
      names = "--view",
      paramLabel = "snapshot|read-optimized",
      converter = ViewName.class,
      description = "The second reads base files alone, without the logs of a merge-on-read table.")
  View view = View.SNAPSHOT;

  @Mixin OutputFlags output;

  @Override
  protected void checkUsage() {
    output.check(this);
    if (limit != null && limit < 0) {
      throw misuse("--limit must be 0 or more.");
    }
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
  }

  @Override
  protected int run(Tables tables) {
    Optional<CheckpointFile> stored = Optional.ofNullable(checkpointFile).map(CheckpointFile::new);
    Optional<String> start =
        since != null || asOf != null
            ? Optional.ofNullable(since)
            : stored.flatMap(CheckpointFile::read);
    ReadPlan plan;
    ScanReport report;
    try {
      plan = ReadPlan.of(tables.open(location), query(start));
      report = output.deliver(plan, out(), err());
    } catch (FilterException wrong) {
      throw misuse(DisplayText.printable(String.valueOf(wrong.getMessage())));
    } catch (RowOutput.PipeClosedException closed) {
      return DONE;
    }
    if (!filters.isEmpty()) {
      err().println(report.describe());
    }
    if (start.isPresent() || stored.isPresent()) {
      advance(plan.selection().checkpoint().toString(), stored, report.rows());
    }
    return DONE;
  }

  /** Moves the checkpoint only if every row that was asked for has been printed. */
  private void advance(String checkpoint, Optional<CheckpointFile> stored, long rows) {
    if (output.counts || (limit != null && rows == limit)) {
      err()
          .println(
              "The checkpoint stays where it was, since %s."
                  .formatted(
                      output.counts ? "--count prints no rows" : "--limit may have left rows out"));
      return;
    }
    stored.ifPresent(file -> file.write(checkpoint));
    if (!filters.isEmpty() || !partitions.isEmpty()) {
      err()
          .printf(
              "The checkpoint also passes the rows that %s left out.%n",
              filters.isEmpty() ? "--partition" : "--where");
    }
    err().println("Next checkpoint: " + checkpoint);
  }

  private Query query(Optional<String> start) {
    String end = until != null ? until : asOf;
    Query rows =
        start
            .map(from -> end == null ? Query.changesSince(from) : Query.changesBetween(from, end))
            .orElseGet(() -> end == null ? Query.snapshot() : Query.asOf(end))
            .select(columns.stream().map(String::strip).toArray(String[]::new))
            .inPartitions(partitions.toArray(String[]::new));
    for (String filter : filters) {
      rows = rows.where(filter);
    }
    rows = limit == null ? rows : rows.limit(limit);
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

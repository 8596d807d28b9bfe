package dev.windrow.cli.rows;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.cli.command.Shutdown;
import dev.windrow.cli.output.DisplayText;
import dev.windrow.client.input.InputSettings;
import dev.windrow.client.read.ParquetExport;
import dev.windrow.client.read.ReadPlan;
import dev.windrow.client.read.ScanReport;
import dev.windrow.client.read.SliceScanner;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Numbers;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what becomes of the rows of a read. */
final class OutputFlags {
  enum Format {
    TABLE,
    JSONL,
    CSV,
    PARQUET
  }

  @Option(names = "--count", description = "Print only the number of rows.")
  boolean counts;

  @Option(
      names = "--format",
      paramLabel = "table|jsonl|csv|parquet",
      description = "By default a table, for people.")
  Format format = Format.TABLE;

  @Option(
      names = "--output",
      paramLabel = "PATH",
      description = "The new file for --format parquet: a path or a Hadoop URI.")
  @Nullable String output;

  void check(BaseCommand command) {
    if (counts && (output != null || format == Format.PARQUET)) {
      throw command.misuse(
          "--count prints a number, so it cannot go with --format parquet or --output.");
    }
    if (format == Format.PARQUET && (output == null || output.equals("-"))) {
      throw command.misuse("--format parquet needs --output with the path of a new file.");
    }
    if (format != Format.PARQUET && output != null) {
      throw command.misuse(
          "--output needs --format parquet. The other formats go to standard output.");
    }
  }

  /** Prints, counts or exports the rows. */
  ScanReport deliver(ReadPlan plan, PrintWriter out, PrintWriter err) {
    return output != null ? export(plan, output, err) : print(plan, out);
  }

  private static ScanReport export(ReadPlan plan, String file, PrintWriter err) {
    try (Shutdown.Signal signal = new Shutdown.Signal(Thread.currentThread()::interrupt)) {
      ScanReport report = ParquetExport.write(plan, file);
      err.println(
          DisplayText.printable(
              "Wrote %s to %s.".formatted(Numbers.count(report.rows(), "row"), file)));
      return report;
    }
  }

  private ScanReport print(ReadPlan plan, PrintWriter out) {
    RowOutput lines = new RowOutput(out);
    SliceScanner scanner = new SliceScanner(plan);
    ScanReport report;
    if (counts) {
      report = scanner.count();
      lines.line(Long.toString(report.rows()));
    } else if (format == Format.JSONL) {
      try (RewriteThreads workers = scanner.newThreads()) {
        JsonLinesPrinter printer = new JsonLinesPrinter(plan.rowType(), lines, workers);
        report = scanner.forEachBatch(workers, printer::print);
        printer.finish();
      }
    } else {
      RowPrinter printer =
          format == Format.TABLE
              ? new RowPrinter.Aligned(plan.rowType(), lines)
              : new RowPrinter.Csv(
                  plan.rowType(),
                  lines,
                  plan.table().settings().get(InputSettings.GUARDS_FORMULAS));
      report = scanner.forEach(printer::print);
      printer.finish();
    }
    lines.flush();
    return report;
  }
}

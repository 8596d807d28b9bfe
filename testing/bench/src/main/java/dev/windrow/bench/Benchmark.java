package dev.windrow.bench;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The entry point. */
@Command(
    name = "benchmark",
    description = "Times Windrow beside Hudi and DuckDB, and at its limits.",
    footer = "%nExit status: 0 every target met, 1 one missed or a part failed, 2 wrong usage.")
public final class Benchmark implements Callable<Integer> {
  private static final double SMALLEST_SCALE = 0.001;
  private static final double LARGEST_SCALE = 10;

  @CommandLine.Spec CommandLine.Model.CommandSpec spec;

  @Parameters(paramLabel = "PART", description = "Any of ${COMPLETION-CANDIDATES}. All by default.")
  List<Part> parts = new ArrayList<>();

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description =
          "Size of the tables, from 0.001 to 10. Targets are judged only at 1, the default.")
  double scale = 1;

  @Option(
      names = "--work",
      paramLabel = "DIR",
      description = "Where tables are kept between runs: ${DEFAULT-VALUE} by default.")
  Path work = Path.of(System.getProperty("user.home"), ".cache", "windrow-benchmark");

  @Option(names = "--prepare", description = "Only make the tables that the parts need.")
  boolean onlyPrepare;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private Benchmark() {}

  public static void main(String[] arguments) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
    System.exit(new CommandLine(new Benchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (!(scale >= SMALLEST_SCALE && scale <= LARGEST_SCALE)) {
      throw new CommandLine.ParameterException(
          spec.commandLine(), "The scale must be from 0.001 to 10.");
    }
    List<Part> chosen = parts.isEmpty() ? List.of(Part.values()) : parts;
    PrintWriter progress = spec.commandLine().getErr();
    Report report = new Report(progress, scale == 1);
    try (Workshop shop = new Workshop(work.toAbsolutePath(), scale, report)) {
      for (Part part : chosen) {
        for (Recipe recipe : part.tables()) {
          shop.fixture(recipe);
        }
      }
      if (!onlyPrepare) {
        chosen.forEach(part -> run(part, shop));
        spec.commandLine().getOut().printf("%s, scale %s%n", Machine.describe(), scale);
        report.print(spec.commandLine().getOut());
      }
    }
    return report.isClean() ? 0 : 1;
  }

  /** A part that fails does not cost the figures of the others. */
  private static void run(Part part, Workshop shop) {
    shop.report().progress("Running " + part + ".");
    try {
      part.run(shop);
    } catch (Exception failure) {
      shop.report().fail(part, failure);
    }
  }
}

package dev.windrow.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.cli.output.DisplayText;
import dev.windrow.cli.output.Logging;
import dev.windrow.cli.output.RequestReport;
import dev.windrow.embedded.AllSettings;
import dev.windrow.events.Secrets;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.codec.Json;
import dev.windrow.table.settings.SettingCatalog;
import dev.windrow.table.settings.SettingProblem;
import dev.windrow.table.settings.SettingSource;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.SettingsReloader;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The base of all commands. It reads settings from the environment, then files, then flags. */
public abstract class BaseCommand implements Callable<Integer> {
  protected static final int DONE = 0;
  protected static final int FAILED = 1;

  @Spec protected CommandSpec spec;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      order = 100,
      description = "A properties file of settings. A Hudi writer's file loads as it is.")
  List<Path> files = new ArrayList<>();

  @Option(names = "--set", paramLabel = "KEY=VALUE", order = 101, description = "One setting.")
  Map<String, String> assignments = new LinkedHashMap<>();

  @Option(names = "--verbose", order = 102, description = "Log details, and libraries' warnings.")
  boolean verbose;

  @Option(
      names = "--requests",
      order = 103,
      description = "Report the requests sent to S3, by kind.")
  boolean reportsRequests;

  protected abstract int run(Tables tables);

  /** Refuses wrong flags before a table is opened or a broker is started. */
  protected void checkUsage() {}

  /** The settings that this command's own flags stand for. They override every other source. */
  protected Map<String, String> flagSettings() {
    return Map.of();
  }

  /** Whether the command reports serious setting problems itself, and so needs no warning. */
  protected boolean reportsSettingProblems() {
    return false;
  }

  /** Whether the command runs for long, and so takes up changes to its files of settings. */
  protected boolean takesUpChangedFiles() {
    return false;
  }

  @Override
  public final Integer call() {
    if (verbose) {
      Logging.showEverything();
    }
    SettingCatalog catalog = AllSettings.CATALOG;
    List<SettingSource> sources = new ArrayList<>();
    sources.add(catalog.source("The environment", catalog.fromEnvironment(System.getenv())));
    files.forEach(file -> sources.add(catalog.source(file)));
    sources.add(catalog.source("--set", assignments));
    catalog.check(flagSettings(), "The command line");
    Settings settings = Settings.from(sources, this::warnOfSettings).pinning(flagSettings());
    Logging.hide(Secrets.in(settings));
    checkUsage();
    SettingsReloader reloader =
        new SettingsReloader(settings, sources, catalog, () -> Logging.hide(Secrets.in(settings)));
    try (Platform.Repetition reloading =
        takesUpChangedFiles() && !files.isEmpty()
            ? Platform.system().repeat(SettingsReloader.INTERVAL, reloader::look)
            : null) {
      return run(Tables.onRealStorage(settings, new HudiMetadataTable()));
    } finally {
      if (reportsRequests) {
        RequestReport.soFar().print(err());
      }
    }
  }

  /** Is called once for each problem in the settings of a table that the command opens. */
  private void warnOfSettings(SettingProblem problem) {
    if (problem.stops() == SettingProblem.Stops.NOTHING || !reportsSettingProblems()) {
      err().println("windrow: warning: " + Logging.safe(problem.text()));
    }
  }

  protected final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  protected final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  /** Prints one line of the result, with control characters escaped. */
  protected final void say(String line) {
    out().println(DisplayText.printable(line));
  }

  /** A report that is one object takes the requests as a field, if they were asked for. */
  protected final void printJson(Object result) {
    Object printed = result;
    if (reportsRequests && Json.toTree(result) instanceof ObjectNode report) {
      printed = report.set("requests", Json.toTree(RequestReport.soFar().rows()));
      reportsRequests = false;
    }
    Json.print(printed, out());
    out().println();
  }

  /** An error in the command line, which ends the command with status 2. */
  public final ParameterException misuse(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  /** Starts Hudi's library in the background, so that the first commit does not wait for it. */
  protected static void warmUpBridge(Table table) {
    if (table.properties().hasMetadataTable()) {
      Thread thread =
          new Thread(() -> HudiMetadataTable.warmUp(table.storage()), "windrow-warm-up");
      thread.setDaemon(true);
      thread.start();
    }
  }
}

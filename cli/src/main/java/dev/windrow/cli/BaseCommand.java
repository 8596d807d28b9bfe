package dev.windrow.cli;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.embedded.AllSettings;
import dev.windrow.events.Secrets;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.SettingsFile;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every command has: settings from the environment, files and flags, in that order. */
abstract class BaseCommand implements Callable<Integer> {
  static final int DONE = 0;
  static final int FAILED = 1;

  @Spec CommandSpec spec;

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

  abstract int run(Tables tables);

  /** Settings that this command's own flags stand for, which win over all others. */
  Map<String, String> flagSettings() {
    return Map.of();
  }

  @Override
  public final Integer call() {
    if (verbose) {
      Logging.showEverything();
    }
    Map<String, Map<String, String>> sources = new LinkedHashMap<>();
    sources.put("The environment", AllSettings.CATALOG.fromEnvironment(System.getenv()));
    files.forEach(file -> sources.put(file.toString(), SettingsFile.read(file)));
    sources.put("--set", assignments);
    sources.put("The command line", flagSettings());
    Map<String, String> texts = new HashMap<>();
    sources.forEach(
        (source, given) -> {
          AllSettings.CATALOG.check(given, source);
          texts.putAll(given);
        });
    Logging.hide(Secrets.in(Settings.of(texts)));
    return run(
        Tables.onRealStorage(Settings.of(texts).pinning(flagSettings()), new HudiMetadataTable()));
  }

  final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  final PrintWriter err() {
    return spec.commandLine().getErr();
  }
}

package dev.windrow.cli.command;

import dev.windrow.services.lake.LakeSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The flags that choose among the tables under a root. */
public final class LakePatterns {
  @Option(
      names = "--include",
      paramLabel = "PATTERN",
      description = "Take only the tables whose paths below the root match, as in 'sales/*'.")
  List<String> included = new ArrayList<>();

  @Option(
      names = "--exclude",
      paramLabel = "PATTERN",
      description = "Leave out the tables and folders whose paths below the root match.")
  List<String> excluded = new ArrayList<>();

  public Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>();
    if (!included.isEmpty()) {
      settings.put(LakeSettings.INCLUDE.key(), String.join(",", included));
    }
    if (!excluded.isEmpty()) {
      settings.put(LakeSettings.EXCLUDE.key(), String.join(",", excluded));
    }
    return settings;
  }
}

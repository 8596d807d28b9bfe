package dev.windrow.cli.serve;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.embedded.HttpSettings;
import dev.windrow.events.lanes.DispatcherSettings;
import dev.windrow.server.HttpAccess;
import dev.windrow.services.lake.LakeSettings;
import dev.windrow.table.settings.Settings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The HTTP port of a command that runs services. */
final class HttpFlags {
  @Option(
      names = "--port",
      paramLabel = "N",
      description =
          "Serve HTTP on this port, or with 0 on any free one: probes, meters and, where tables are"
              + " watched, the console.")
  @Nullable Integer port;

  Map<String, String> settings() {
    return port == null ? Map.of() : Map.of(HttpSettings.PORT.key(), port.toString());
  }

  /** Refuses to start with no table and no way to add one, or with an unprotected HTTP port. */
  static void checkWatching(BaseCommand command, Settings settings, List<String> locations) {
    if (locations.isEmpty()
        && settings.get(LakeSettings.ROOTS).isEmpty()
        && (settings.get(HttpSettings.PORT).isEmpty()
            || settings.get(DispatcherSettings.ROOTS).isEmpty())) {
      throw command.misuse(
          "Missing required option: '--table=TABLE' or '--lake=ROOT'. To add tables in the console instead, give --port and set %s."
              .formatted(DispatcherSettings.ROOTS.key()));
    }
    HttpAccess.requireGuarded(settings);
  }
}

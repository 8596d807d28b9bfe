package dev.windrow.embedded;

import dev.windrow.services.ManagerSettings;
import dev.windrow.table.settings.Setting;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The settings of a process's HTTP port. */
public final class HttpSettings {
  private static final int LAST_PORT = 65_535;

  public static final Setting<Optional<Integer>> PORT =
      Setting.integer(
              "windrow.http.port",
              "",
              "Port for the probes and meters and, where tables are watched, the console, the API"
                  + " and Hudi's commit callback. Empty opens none, 0 any free one.")
          .requiring(port -> port <= LAST_PORT, "a port up to " + LAST_PORT)
          .optional();

  public static final Setting<String> HOST =
      Setting.text(
          "windrow.http.host",
          "127.0.0.1",
          "Address that the HTTP port is bound to. The API needs a token on any but loopback.");

  public static final Setting<Optional<String>> TOKEN =
      Setting.text(
              "windrow.http.token",
              "",
              "Token of at least 16 characters that the API asks for. Empty asks for none.")
          .optional();

  static final List<Setting<?>> ALL =
      Stream.<Setting<?>>concat(Stream.of(PORT, HOST, TOKEN), ManagerSettings.ALL.stream())
          .toList();

  private HttpSettings() {}
}

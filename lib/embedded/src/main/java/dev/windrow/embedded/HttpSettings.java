package dev.windrow.embedded;

import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.Settings;
import dev.windrow.timeline.api.Guard;
import java.util.List;
import java.util.Optional;

/** Where a process listens for HTTP, and for whom. */
public final class HttpSettings {
  private static final int LAST_PORT = 65_535;
  private static final int SHORTEST_TOKEN = 16;

  public static final Setting<Optional<Integer>> PORT =
      Setting.integer(
              "windrow.http.port",
              "",
              "Port for the probes and meters and, where tables are watched, the console, the API"
                  + " and Hudi's commit callback. Empty opens none, 0 any free one.")
          .requiring(port -> port <= LAST_PORT, "a port up to " + LAST_PORT)
          .optional();

  static final Setting<String> HOST =
      Setting.text(
          "windrow.http.host",
          "127.0.0.1",
          "Address that the HTTP port is bound to. The API needs a token on any but loopback.");

  static final Setting<Optional<String>> TOKEN =
      Setting.text(
              "windrow.http.token",
              "",
              "Token of at least 16 characters that the API asks for. Empty asks for none.")
          .optional();

  static final List<Setting<?>> ALL = List.of(PORT, HOST, TOKEN);

  private HttpSettings() {}

  /**
   * Refuses settings that would leave the API open to other machines. It never quotes the token.
   */
  public static void requireGuarded(Settings settings) {
    if (settings.get(PORT).isEmpty()) {
      return;
    }
    Optional<String> token = settings.get(TOKEN);
    if (token
        .filter(text -> text.length() < SHORTEST_TOKEN || !text.matches("\\p{Graph}+"))
        .isPresent()) {
      throw new SettingException(
          "The setting %s must be at least %d ASCII characters without spaces, such as 'openssl rand -hex 24' prints."
              .formatted(TOKEN.key(), SHORTEST_TOKEN));
    }
    if (token.isEmpty() && !Guard.isLoopback(settings.get(HOST))) {
      throw new SettingException(
          "The setting %s is '%s', where other machines could steer the tables. Set %s too, or listen on 127.0.0.1."
              .formatted(HOST.key(), settings.get(HOST), TOKEN.key()));
    }
  }
}

package dev.windrow.timeline.signing;

import dev.windrow.client.input.SmallTextFile;
import dev.windrow.events.SigningKey;
import dev.windrow.table.Numbers;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.Settings;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** The configured keys. The first signs new events, and all of them check stored ones. */
public record SigningKeys(List<SigningKey> all) {
  public static final SigningKeys NONE = new SigningKeys(List.of());

  public static final Setting<List<String>> FILES =
      Setting.list(
          "windrow.audit.key.files",
          "",
          "Files with the keys of the event log. The first signs new events, and all check stored"
              + " ones. Empty signs and checks nothing.");

  private static final int MAX_FILE_BYTES = 4096;
  private static final int FEWEST_DIGITS = 64;
  private static final String HOW_TO_MAKE = "Make a key with 'openssl rand -hex 32 > FILE'.";

  /** Reads the key files. No error quotes what a file holds. */
  public static SigningKeys of(Settings settings) {
    return new SigningKeys(settings.get(FILES).stream().map(SigningKeys::read).toList());
  }

  /** Returns the key that signs new events. */
  public Optional<SigningKey> current() {
    return all.stream().findFirst();
  }

  Optional<SigningKey> withId(String id) {
    return all.stream().filter(key -> key.id().equals(id)).findFirst();
  }

  private static SigningKey read(String file) {
    if (file.length() >= FEWEST_DIGITS && isHex(file)) {
      throw new SettingException(
          "The setting %s holds a key itself, but must name the key's file."
              .formatted(FILES.key()));
    }
    String digits = textOf(file).strip();
    if (!isHex(digits)) {
      throw refusal(file, "has something other than one line of hex digits");
    }
    if (digits.length() < FEWEST_DIGITS || digits.length() % 2 != 0) {
      throw refusal(
          file,
          "has %s, but needs an even number of at least %d"
              .formatted(Numbers.count(digits.length(), "hex digit"), FEWEST_DIGITS));
    }
    return new SigningKey(HexFormat.of().parseHex(digits));
  }

  private static String textOf(String file) {
    try {
      return SmallTextFile.read(Path.of(file), MAX_FILE_BYTES, Settings.DEFAULTS);
    } catch (WindrowException | InvalidPathException unreadable) {
      throw new SettingException(
          "The setting %s names an unusable key file. %s %s"
              .formatted(FILES.key(), unreadable.getMessage(), HOW_TO_MAKE));
    }
  }

  private static boolean isHex(String text) {
    return text.chars().allMatch(HexFormat::isHexDigit);
  }

  private static SettingException refusal(String file, String fault) {
    return new SettingException(
        "The key file %s, which %s names, %s. %s".formatted(file, FILES.key(), fault, HOW_TO_MAKE));
  }
}

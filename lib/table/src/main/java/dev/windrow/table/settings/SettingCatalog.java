package dev.windrow.table.settings;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Every declared setting, against which a user's keys and values are checked at the start. */
public final class SettingCatalog {
  private static final Pattern FOR_ONE_TABLE =
      Pattern.compile(Pattern.quote(Settings.TABLE_PREFIX) + ".+?\\.((?:hoodie|windrow)\\..+)");

  private final Map<String, Setting<?>> declared = new LinkedHashMap<>();
  private final List<String> passedThrough;

  /**
   * A catalog of these settings.
   *
   * @param passedThrough prefixes of keys that go to a library unchecked
   */
  public SettingCatalog(List<Setting<?>> settings, List<String> passedThrough) {
    settings.forEach(setting -> declared.put(setting.key(), setting));
    this.passedThrough = List.copyOf(passedThrough);
  }

  /**
   * Refuses malformed values and unknown {@code windrow.} keys. Other unknown keys pass, so that a
   * Hudi writer's file loads as it is.
   *
   * @param source where the keys came from, for the message
   */
  public void check(Map<String, String> texts, String source) {
    try {
      new TreeMap<>(texts).forEach(this::checkOne);
    } catch (SettingException wrong) {
      throw new SettingException(source + ": " + wrong.getMessage());
    }
  }

  /** The settings among environment variables: a key in capitals, with {@code _} for dots. */
  public Map<String, String> fromEnvironment(Map<String, String> environment) {
    Map<String, String> texts = new HashMap<>();
    environment.forEach(
        (name, text) ->
            passedThrough.stream()
                .filter(prefix -> name.startsWith(variableOf(prefix)))
                .forEach(
                    prefix -> texts.put(name.toLowerCase(Locale.ROOT).replace('_', '.'), text)));
    for (String key : declared.keySet()) {
      String text = environment.get(variableOf(key));
      if (text != null) {
        texts.put(key, text);
      }
    }
    return texts;
  }

  private static String variableOf(String key) {
    return key.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
  }

  private void checkOne(String fullKey, String text) {
    Matcher forOneTable = FOR_ONE_TABLE.matcher(fullKey);
    String key = forOneTable.matches() ? forOneTable.group(1) : fullKey;
    Setting<?> setting = declared.get(key);
    if (setting != null) {
      setting.parse(text);
    } else if (key.regionMatches(true, 0, "windrow.", 0, "windrow.".length())
        && passedThrough.stream().noneMatch(key::startsWith)) {
      throw new SettingException(
          "There is no setting %s. Did you mean %s?".formatted(key, nearestTo(key)));
    }
  }

  private String nearestTo(String key) {
    return Collections.min(declared.keySet(), Comparator.comparingInt(known -> edits(key, known)));
  }

  /** Levenshtein's distance, one row at a time. */
  private static int edits(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0];
      row[0] = i + 1;
      for (int j = 0; j < to.length(); j++) {
        int replace = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replace, Math.min(row[j], row[j + 1]) + 1);
      }
    }
    return row[to.length()];
  }
}

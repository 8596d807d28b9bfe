package dev.windrow.table.settings;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Every declared setting, against which a user's keys and values are checked at the start. */
public final class SettingCatalog {
  /** Windrow's other variables, such as the launcher's, are no settings. */
  private static final Pattern HUDI_VARIABLE = Pattern.compile("(WINDROW_TABLE_\\w+_)?HOODIE_\\w+");

  private final Map<String, Setting<?>> declared = new LinkedHashMap<>();
  private final List<String> passedThrough;

  /** Keys with a prefix in {@code passedThrough} go to a library unchecked. */
  public SettingCatalog(List<Setting<?>> settings, List<String> passedThrough) {
    settings.forEach(setting -> declared.put(setting.key(), setting));
    this.passedThrough = List.copyOf(passedThrough);
  }

  /**
   * Refuses malformed values and unknown {@code windrow.} keys, naming their source. Other unknown
   * keys pass, so that a Hudi writer's file loads as it is.
   */
  public void check(Map<String, String> texts, String source) {
    try {
      new TreeMap<>(texts).forEach(this::checkOne);
      SourceIndex unused = new SourceIndex(List.of(SettingSource.of(source, texts)));
    } catch (SettingException wrong) {
      throw new SettingException(source + ": " + wrong.getMessage());
    }
  }

  /** Checks some settings, and notes the unknown keys that are near misses of known ones. */
  public SettingSource source(String name, Map<String, String> texts) {
    check(texts, name);
    Map<String, String> misspelt = new HashMap<>();
    texts
        .keySet()
        .forEach(key -> meantBy(withoutTable(key)).ifPresent(meant -> misspelt.put(key, meant)));
    return new SettingSource(name, SettingSource.Kind.KEYS, texts, misspelt);
  }

  /** Reads and checks the settings in a file. */
  public SettingSource source(Path file) {
    SettingSource read = source(file.toString(), SettingsFile.read(file));
    return new SettingSource(read.name(), SettingSource.Kind.FILE, read.texts(), read.misspelt());
  }

  /** The settings among environment variables: a key in capitals, with {@code _} for dots. */
  public Map<String, String> fromEnvironment(Map<String, String> environment) {
    Map<String, String> texts = new HashMap<>();
    Map<String, String> keys = new HashMap<>();
    declared.keySet().forEach(key -> keys.put(variableOf(key), key));
    environment.forEach(
        (name, text) -> {
          String key = keys.getOrDefault(name, name.toLowerCase(Locale.ROOT).replace('_', '.'));
          if (keys.containsKey(name)
              || HUDI_VARIABLE.matcher(name).matches()
              || passedThrough.stream().anyMatch(prefix -> name.startsWith(variableOf(prefix)))) {
            texts.put(key, text);
          }
        });
    return texts;
  }

  private static String variableOf(String key) {
    return key.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
  }

  private void checkOne(String fullKey, String text) {
    String key = withoutTable(fullKey);
    Setting<?> setting = declared.get(key);
    if (setting != null) {
      setting.parse(text);
    } else if (key.regionMatches(true, 0, "windrow.", 0, "windrow.".length())
        && !isPassedThrough(key)) {
      throw new SettingException(
          "There is no setting %s. Did you mean %s?"
              .formatted(
                  key, meantBy(key).orElseGet(() -> NearMisses.nearest(key, declared.keySet()))));
    }
  }

  /** Whether a key goes to a library unchecked. */
  public boolean isPassedThrough(String key) {
    return passedThrough.stream().anyMatch(key::startsWith);
  }

  private Optional<String> meantBy(String key) {
    return declared.containsKey(key) || isPassedThrough(key)
        ? Optional.empty()
        : NearMisses.ofKey(key, declared.keySet());
  }

  private static String withoutTable(String key) {
    Matcher own = SettingSource.FOR_ONE_TABLE.matcher(key);
    return own.matches() ? own.group(2) : key;
  }
}

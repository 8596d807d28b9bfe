package dev.windrow.table.settings;

import static java.util.stream.Collectors.toMap;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The settings that come from one place, such as a file or the {@code --set} flags.
 *
 * @param misspelt the keys that are near misses of known ones, each with the key that it resembles
 */
public record SettingSource(
    String name, Kind kind, Map<String, String> texts, Map<String, String> misspelt) {
  public enum Kind {
    /** Only a file can belong to one table as a whole. */
    FILE,
    /** Any other settings of a user's. */
    KEYS,
    /** A program's changes to single keys, which replace no family. */
    CHANGES
  }

  /**
   * Starts a key for one table alone, or for those that a pattern matches: {@code
   * windrow.table.NAME.KEY}.
   */
  static final String TABLE_PREFIX = "windrow.table.";

  /** The options of a Flink writer by which Windrow judges a table. They have no prefix. */
  private static final String FLINK_KEYS =
      "index\\.(?:type|bootstrap\\.enabled)|write\\.(?:operation|merge\\.mode)"
          + "|(?:write\\.)?payload\\.class|record\\.merger\\.(?:impls|strategy)";

  static final Pattern FOR_ONE_TABLE =
      Pattern.compile(
          Pattern.quote(TABLE_PREFIX) + "(.+?)\\.((?:hoodie|windrow)\\..+|" + FLINK_KEYS + ")");

  public SettingSource {
    texts = Map.copyOf(texts);
    misspelt = Map.copyOf(misspelt);
  }

  static SettingSource of(String name, Map<String, String> texts) {
    return new SettingSource(name, Kind.KEYS, texts, Map.of());
  }

  boolean isFile() {
    return kind == Kind.FILE;
  }

  /** The NAME in a key that is for one table alone. */
  static Optional<String> tableIn(String key) {
    Matcher own = FOR_ONE_TABLE.matcher(key);
    return own.matches() ? Optional.of(own.group(1)) : Optional.empty();
  }

  /** The keys for one table alone, without their prefix. */
  SettingSource ownOf(String table) {
    String prefix = TABLE_PREFIX + table + ".";
    return new SettingSource(
        "%s (%s%s)".formatted(name, TABLE_PREFIX, table),
        Kind.KEYS,
        under(prefix, texts),
        under(prefix, misspelt));
  }

  /** What {@link #ownOf} gives, for each NAME that has keys. */
  Map<String, SettingSource> byTable() {
    Map<String, Map<String, String>> grouped = new HashMap<>();
    texts.forEach(
        (key, text) ->
            tableIn(key)
                .ifPresent(
                    table ->
                        grouped.computeIfAbsent(table, first -> new HashMap<>()).put(key, text)));
    return grouped.entrySet().stream()
        .collect(
            toMap(
                Map.Entry::getKey,
                own ->
                    new SettingSource(
                            name,
                            kind,
                            own.getValue(),
                            filter(misspelt, own.getValue()::containsKey))
                        .ownOf(own.getKey())));
  }

  SettingSource only(Predicate<String> keys) {
    return new SettingSource(name, kind, filter(texts, keys), filter(misspelt, keys));
  }

  static Map<String, String> under(String prefix, Map<String, String> texts) {
    return texts.entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(prefix))
        .collect(toMap(entry -> entry.getKey().substring(prefix.length()), Map.Entry::getValue));
  }

  private static Map<String, String> filter(Map<String, String> texts, Predicate<String> keys) {
    return texts.entrySet().stream()
        .filter(entry -> keys.test(entry.getKey()))
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Omits the values, which may be secrets. */
  @Override
  public String toString() {
    return name;
  }
}

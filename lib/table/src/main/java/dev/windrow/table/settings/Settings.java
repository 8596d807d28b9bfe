package dev.windrow.table.settings;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** An immutable set of keys and their texts, read through {@link Setting}s. */
public final class Settings {
  /** Starts a key for one table alone: {@code windrow.table.NAME.KEY}. */
  static final String TABLE_PREFIX = "windrow.table.";

  public static final Settings DEFAULTS = of(Map.of());

  private final Map<String, String> texts;
  private final Map<String, String> pinned;

  private Settings(Map<String, String> texts, Map<String, String> pinned) {
    Map<String, String> all = new HashMap<>(texts);
    all.putAll(pinned);
    this.texts = Map.copyOf(all);
    this.pinned = Map.copyOf(pinned);
  }

  public static Settings of(Map<String, String> texts) {
    return new Settings(texts, Map.of());
  }

  public <T> T get(Setting<T> setting) {
    return setting.parse(texts.getOrDefault(setting.key(), setting.defaultText()));
  }

  /** A setting with two spellings. Where both are given the newer wins, as in Hudi. */
  public <T> T get(Setting<T> newer, Setting<T> older) {
    return get(texts.containsKey(newer.key()) ? newer : older);
  }

  /** The text given for a key, declared or not. */
  public Optional<String> given(String key) {
    return Optional.ofNullable(texts.get(key));
  }

  public Settings with(Map<String, String> overrides) {
    Map<String, String> merged = new HashMap<>(texts);
    merged.putAll(overrides);
    return new Settings(merged, pinned);
  }

  /** With values that nothing overrides, not even a table's own: what a user typed as a flag. */
  public Settings pinning(Map<String, String> values) {
    return new Settings(texts, values);
  }

  /** The keys that start with a prefix, without it. */
  public Map<String, String> under(String prefix) {
    Map<String, String> found = new HashMap<>();
    texts.forEach(
        (key, text) -> {
          if (key.startsWith(prefix)) {
            found.put(key.substring(prefix.length()), text);
          }
        });
    return found;
  }

  /** These settings with those of the named table on top. */
  public Settings forTable(String name) {
    return with(under(TABLE_PREFIX + name + "."));
  }
}

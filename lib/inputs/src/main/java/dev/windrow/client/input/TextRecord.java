package dev.windrow.client.input;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON object or a CSV row. A value is null, a {@link TextValue}, a list or another record. */
public record TextRecord(List<String> names, List<@Nullable Object> values, long line) {
  /** Returns the value of the field with exactly this name, or null. */
  public @Nullable Object get(String name) {
    int index = names.indexOf(name);
    return index < 0 ? null : values.get(index);
  }
}

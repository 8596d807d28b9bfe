package dev.windrow.table.bucket;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The two ways in which Hudi's releases take a record key apart into the values that they hash. */
public enum KeyParser {
  /** Hudi 0.15 cuts at every comma, and always keeps a piece that has no name. */
  AT_COMMAS {
    @Override
    List<@Nullable String> values(String key, List<String> fields) {
      if (key.indexOf(':') < 0) {
        return new ArrayList<>(List.of(key));
      }
      List<@Nullable String> values = new ArrayList<>();
      for (String piece : key.replaceFirst(",+$", "").split(",", -1)) {
        int colon = piece.indexOf(':');
        if (colon < 0) {
          values.add(piece);
        } else if (fields.contains(piece.substring(0, colon))) {
          values.add(spelt(piece.substring(colon + 1)));
        }
      }
      return values;
    }
  },

  /** From Hudi 1.0 on, a value runs to the last comma before the next name. */
  AT_NAMES {
    @Override
    List<@Nullable String> values(String key, List<String> fields) {
      List<@Nullable String> values = new ArrayList<>();
      int start = key.indexOf(',') < 0 ? key.length() : 0;
      for (int colon = key.indexOf(':', start); colon >= 0; colon = key.indexOf(':', start)) {
        int comma = key.indexOf(',', colon);
        int nextColon = comma < 0 ? -1 : key.indexOf(':', comma);
        int end = nextColon < 0 ? key.length() : key.lastIndexOf(',', nextColon);
        if (fields.contains(key.substring(start, colon))) {
          values.add(spelt(key.substring(colon + 1, end)));
        }
        start = end + 1;
      }
      return values.isEmpty() ? Collections.singletonList(key) : values;
    }
  };

  /** The values of these fields, in the key's own order. */
  abstract List<@Nullable String> values(String key, List<String> fields);

  private static @Nullable String spelt(String text) {
    return switch (text) {
      case "__null__" -> null;
      case "__empty__" -> "";
      default -> text;
    };
  }
}

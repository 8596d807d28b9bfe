package dev.windrow.client.input;

import java.util.Locale;
import java.util.Set;

/** A single value of JSON or CSV, as it is written. */
public record TextValue(String text, Kind kind, long line) {
  /** JSON has strings, numbers and booleans. A CSV field has no type. */
  public enum Kind {
    STRING,
    NUMBER,
    BOOLEAN,
    FIELD
  }

  private static final Set<String> NULLS =
      Set.of("null", "none", "nil", "na", "n/a", "#n/a", "\\n", "-");

  /** Returns the text without surrounding spaces, including non-breaking ones. */
  String stripped() {
    int from = 0;
    int to = text.length();
    while (from < to && isSpace(text.charAt(from))) {
      from++;
    }
    while (from < to && isSpace(text.charAt(to - 1))) {
      to--;
    }
    return text.substring(from, to);
  }

  static boolean isSpace(char letter) {
    return letter <= ' ' || (letter > 127 && Character.isSpaceChar(letter));
  }

  /** Whether the value stands for null in a column that does not hold text. */
  boolean meansNull() {
    String word = stripped();
    return word.isEmpty()
        || (kind == Kind.FIELD
            && word.length() <= 4
            && !Character.isDigit(word.charAt(0))
            && NULLS.contains(word.toLowerCase(Locale.ROOT)));
  }
}

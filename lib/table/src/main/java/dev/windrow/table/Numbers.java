package dev.windrow.table;

import java.util.Locale;

/** Numbers as people read them in messages, whatever the JVM's locale. */
public final class Numbers {
  private Numbers() {}

  public static String grouped(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** As in "1 file" and "1,024 files". */
  public static String count(long value, String noun) {
    return grouped(value) + " " + noun + (value == 1 ? "" : "s");
  }
}

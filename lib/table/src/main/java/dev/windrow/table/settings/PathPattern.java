package dev.windrow.table.settings;

import java.nio.file.FileSystems;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A glob that matches the end of a path by whole folders, or the whole path if it begins with a
 * slash. {@code *} stays within a folder's name, and {@code **} does not.
 */
public final class PathPattern {
  private static final int MAX_LENGTH = 1_000;

  /** Each wildcard multiplies the time that a failing match can take. */
  private static final int MAX_WILDCARDS = 6;

  private static final Pattern WILDCARD = Pattern.compile("\\*+");
  private static final Pattern SPECIAL = Pattern.compile("[*?/\\[{]");

  private final String text;
  private final PathMatcher matcher;

  /** Throws {@link IllegalArgumentException} with what it expected instead. */
  public PathPattern(String text) {
    if (text.length() > MAX_LENGTH || WILDCARD.matcher(text).results().count() > MAX_WILDCARDS) {
      throw new IllegalArgumentException(
          "a pattern of at most %d characters and %d wildcards"
              .formatted(MAX_LENGTH, MAX_WILDCARDS));
    }
    this.text = text;
    String glob = text.replaceFirst("(?<=.)/+$", "");
    try {
      this.matcher =
          FileSystems.getDefault()
              .getPathMatcher("glob:" + (glob.startsWith("/") ? glob : "**/" + glob));
    } catch (PatternSyntaxException malformed) {
      throw new IllegalArgumentException(
          "a pattern such as sales/* or *_raw, whose brackets are closed", malformed);
    }
  }

  /** Whether a text is a pattern, and not a plain name. */
  static boolean isPattern(String text) {
    return SPECIAL.matcher(text).find();
  }

  /** How many characters stand for themselves. The pattern with more says more about a table. */
  static int specificityOf(String text) {
    return SPECIAL.matcher(text).replaceAll("").length();
  }

  public boolean matches(String path) {
    try {
      return matcher.matches(Path.of("/" + path));
    } catch (InvalidPathException unnameable) {
      throw new SettingException(
          "Cannot match '%s' with the pattern %s: %s. Run Windrow in a UTF-8 locale."
              .formatted(path, text, unnameable.getReason()));
    }
  }

  @Override
  public String toString() {
    return text;
  }
}

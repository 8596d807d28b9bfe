package dev.windrow.events.lanes;

import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The folders under which the services may open tables. Anyone who can write to a topic can name
 * any location, so each is checked first: a remote one by its spelling alone. Thread-safe.
 */
public final class TableRoots {
  private static final Pattern LOCAL = Pattern.compile("(?:file:(?://(?:localhost)?)?)?(/.*)");
  private static final Pattern REMOTE = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+://[^/]+(/.*)?");

  /** Matches forbidden path parts. Hudi's metadata table in {@code .hoodie} looks like a table. */
  private static final Pattern DETOUR = Pattern.compile("/(?:\\.|\\.\\.|\\.hoodie)(?:/|$)|\\p{Cc}");

  /** Each root ends with a slash, so that {@code /data} does not admit {@code /database}. */
  private final List<String> roots;

  private TableRoots(List<String> roots) {
    this.roots = roots;
  }

  /**
   * Returns the configured roots. The default is the watched tables, or else the local disks.
   *
   * @param watched the process's own tables and lakes, as messages spell them
   */
  public static TableRoots of(Settings settings, List<String> watched) {
    List<String> given = settings.get(DispatcherSettings.ROOTS);
    if (given.isEmpty()) {
      return new TableRoots(
          watched.isEmpty()
              ? List.of("file:/")
              : watched.stream().map(table -> resolve(table).orElse(table + "/")).toList());
    }
    TableRoots roots = new TableRoots(given.stream().map(TableRoots::resolveRoot).toList());
    for (String table : watched) {
      if (!roots.admits(table)) {
        throw new SettingException(
            "The table or lake %s lies outside %s. Add its folder there."
                .formatted(table, DispatcherSettings.ROOTS.key()));
      }
    }
    return roots;
  }

  /** Whether a table is a root or lies below one, after symbolic links are followed. */
  boolean admits(String table) {
    return rootOf(table).isPresent();
  }

  /** Returns the first root that contains a table. */
  public Optional<String> rootOf(String table) {
    return resolve(table).flatMap(place -> roots.stream().filter(place::startsWith).findFirst());
  }

  private static String resolveRoot(String root) {
    return resolve(root)
        .orElseThrow(
            () ->
                new SettingException(
                    ("The setting %s has '%s', but each root must be an absolute path or a URI with"
                            + " a host, without '.', '..' or a broken link.")
                        .formatted(DispatcherSettings.ROOTS.key(), root)));
  }

  private static Optional<String> resolve(String location) {
    if (DETOUR.matcher(location).find()) {
      return Optional.empty();
    }
    Matcher local = LOCAL.matcher(location);
    Optional<String> place =
        local.matches()
            ? followLinks(local.group(1)).filter(real -> !DETOUR.matcher(real).find())
            : Optional.of(location).filter(REMOTE.asMatchPredicate());
    return place.map(text -> text.endsWith("/") ? text : text + "/");
  }

  /** Resolves the part of the path that exists, since a table may be created later. */
  private static Optional<String> followLinks(String text) {
    try {
      Path path = Path.of(text);
      Path existing = path;
      while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS) && existing.getParent() != null) {
        existing = existing.getParent();
      }
      return Optional.of("file:" + existing.toRealPath().resolve(existing.relativize(path)));
    } catch (IOException | InvalidPathException unresolvable) {
      return Optional.empty();
    }
  }
}

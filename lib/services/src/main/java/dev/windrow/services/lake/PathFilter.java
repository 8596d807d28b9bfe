package dev.windrow.services.lake;

import dev.windrow.table.settings.PathPattern;
import dev.windrow.table.settings.Settings;
import java.util.List;

/** The include and exclude patterns. One that matches a folder covers all that is in it. */
record PathFilter(List<PathPattern> included, List<PathPattern> excluded) {
  static PathFilter of(Settings settings) {
    return new PathFilter(settings.get(LakeSettings.INCLUDE), settings.get(LakeSettings.EXCLUDE));
  }

  boolean takesAll() {
    return included.isEmpty() && excluded.isEmpty();
  }

  /** Judges a table by its path below the root. A root that is a table is always taken. */
  boolean takes(String path) {
    return path.isEmpty() || ((included.isEmpty() || covers(included, path)) && !excludes(path));
  }

  boolean excludes(String path) {
    return covers(excluded, path);
  }

  private static boolean covers(List<PathPattern> patterns, String path) {
    int slash = path.lastIndexOf('/');
    return patterns.stream().anyMatch(pattern -> pattern.matches(path))
        || (slash > 0 && covers(patterns, path.substring(0, slash)));
  }
}

package dev.windrow.services.lake;

import dev.windrow.table.TableProperties;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/**
 * Finds the tables under one root, a level of folders at a time. A table costs one request and is
 * never listed. Hidden folders hold metadata tables, trash and snapshots, and are passed over.
 */
public final class TableFinder {
  private static final int MAX_DEPTH = 32;
  private static final String META_FOLDER = ".hoodie";

  /** One of these shows a table whose properties are being replaced, or have been lost. */
  private static final List<String> OTHER_SIGNS =
      List.of(
          TableProperties.PATH + ".backup", META_FOLDER + "/timeline", META_FOLDER + "/archived");

  /**
   * What a search has found.
   *
   * @param tables in order, and spelled as {@link Tables#canonical} does
   * @param unsearched why each of these folders could not be searched
   */
  public record Found(List<String> tables, SortedMap<String, String> unsearched) {
    /** Whether the search shows that there is no table at this location. */
    public boolean rulesOut(String table) {
      return Collections.binarySearch(tables, table) < 0
          && unsearched.keySet().stream().noneMatch(folder -> contains(folder, table));
    }
  }

  private final Tables tables;
  private final Storage root;
  private final List<String> otherRoots;
  private final PathFilter filter;
  private final Set<String> found = new ConcurrentSkipListSet<>();
  private final SortedMap<String, String> unsearched = new ConcurrentSkipListMap<>();

  private TableFinder(Tables tables, Storage root, List<String> otherRoots) {
    this.otherRoots = otherRoots;

    this.tables = tables;
    this.root = root;
    this.filter = PathFilter.of(tables.settings().latest());
  }

  /** Searches a folder, which may itself be a table, with the process's patterns. */
  public static Found find(Tables tables, String root) {
    return find(tables, root, tables.settings().get(LakeSettings.ROOTS));
  }

  /** The same, where a link into one of the other roots is left to the search of that root. */
  public static Found find(Tables tables, String root, List<String> otherRoots) {
    return new TableFinder(tables, open(tables, root), otherRoots).search();
  }

  /** Opens a root, unless it lies among a table's own files. */
  public static Storage open(Tables tables, String root) {
    Storage storage = tables.storageAt().apply(root);
    if ((storage.location() + "/").contains("/" + META_FOLDER + "/")) {
      throw new SettingException(
          "%s lies in a table's %s. Name a folder above the tables.".formatted(root, META_FOLDER));
    }
    return storage;
  }

  /** Whether a location is this folder or lies below it. Both are spelled canonically. */
  public static boolean contains(String folder, String location) {
    return (location + "/").startsWith(withSlash(folder));
  }

  /** Returns the path below a folder of a location that it contains. */
  static String pathIn(String folder, String location) {
    return location.substring(Math.min(location.length(), withSlash(folder).length()));
  }

  private static String withSlash(String folder) {
    return folder.endsWith("/") ? folder : folder + "/";
  }

  private Found search() {
    List<String> level = List.of("");
    for (int depth = 0; depth <= MAX_DEPTH && !level.isEmpty(); depth++) {
      level =
          ParallelRequests.to(root).map(level, this::tryToVisit).stream()
              .flatMap(List::stream)
              .toList();
    }
    level.forEach(
        path ->
            unsearched.put(
                locationOf(path), "It lies more than %d folders deep.".formatted(MAX_DEPTH)));
    return new Found(List.copyOf(found), unsearched);
  }

  private List<String> tryToVisit(String path) {
    try {
      return visit(path);
    } catch (WindrowException failure) {
      unsearched.put(locationOf(path), String.valueOf(failure.getMessage()));
      return List.of();
    }
  }

  /** Notes a table, or returns the folders below this one. */
  private List<String> visit(String path) {
    Storage folder = tables.storageAt().apply(locationOf(path));
    if (!folder.location().equals(locationOf(path))) {
      if (Stream.concat(Stream.of(root.location()), otherRoots.stream().map(tables::canonical))
          .noneMatch(searched -> contains(searched, folder.location()))) {
        unsearched.put(
            locationOf(path),
            "It is a link to %s. Give that as a root too, or exclude the link."
                .formatted(folder.location()));
      }
      return List.of();
    }
    if (folder.hasFile(TableProperties.PATH)) {
      return take(path);
    }
    List<String> names =
        folder.list("").stream().filter(StorageEntry::isFolder).map(StorageEntry::name).toList();
    if (names.contains(META_FOLDER) && OTHER_SIGNS.stream().anyMatch(folder::exists)) {
      return take(path);
    }
    return names.stream()
        .filter(name -> !name.startsWith("."))
        .map(name -> RelativePaths.join(path, name))
        .filter(below -> !filter.excludes(below))
        .toList();
  }

  private List<String> take(String path) {
    if (filter.takes(path)) {
      found.add(locationOf(path));
    }
    return List.of();
  }

  private String locationOf(String path) {
    return path.isEmpty() ? root.location() : withSlash(root.location()) + path;
  }
}

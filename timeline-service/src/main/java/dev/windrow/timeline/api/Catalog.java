package dev.windrow.timeline.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.events.Trouble;
import dev.windrow.events.lanes.LaneSettings;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.timeline.WatchList;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The watched tables by id, and the rules for adding and removing one. */
final class Catalog {
  private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);
  private static final int ID_DIGITS = 12;

  private final Tables tables;
  private final Watcher watcher;
  private final WatchList list;
  private final TableOperations operations;
  private final Set<String> given;

  /** Takes the tables watched so far for those of the command line, and watches the list's too. */
  Catalog(Tables tables, Watcher watcher, WatchList list, TableOperations operations) {
    this.tables = tables;
    this.watcher = watcher;
    this.list = list;
    this.operations = operations;
    this.given = Set.copyOf(watcher.locations());
    watcher.watch(list.read());
  }

  /** Made from the location, so that it is the same after a restart and safe in a URL. */
  static String idOf(String table) {
    return UUID.nameUUIDFromBytes(table.getBytes(UTF_8))
        .toString()
        .replace("-", "")
        .substring(0, ID_DIGITS);
  }

  List<String> locations() {
    return watcher.locations();
  }

  List<String> roots() {
    return list.roots();
  }

  /** Changes whenever the timeline does, and again once the event log has caught up with it. */
  String revision(String table, Timeline timeline) {
    int names = timeline.entries().stream().map(entry -> entry.file().name()).toList().hashCode();
    return Integer.toHexString(names) + (watcher.hasPublished(table, timeline) ? "" : "+");
  }

  /**
   * The same, and for a table that cannot be read a constant, since nothing is published for it.
   */
  String revision(String table) {
    try {
      return revision(table, tables.open(table).readTimeline());
    } catch (WindrowException unreadable) {
      return "";
    }
  }

  Optional<Trouble> trouble(String table) {
    return watcher.trouble(table);
  }

  boolean isRemovable(String table) {
    return !given.contains(table);
  }

  String find(String id) {
    return locations().stream()
        .filter(table -> idOf(table).equals(id))
        .findFirst()
        .orElseThrow(
            () ->
                new Refusal(
                    HttpStatus.NOT_FOUND, "No watched table has the id '%s'.".formatted(id)));
  }

  /** The table at a location, if it may be added. Nothing outside the roots is opened. */
  String vet(String location) {
    if (roots().isEmpty()) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          "Tables can be added only under %s, which is not set."
              .formatted(LaneSettings.ROOTS.key()));
    }
    requireUnderRoots(location);
    Table table = tables.open(location);
    requireUnderRoots(table.location());
    operations.requireServable(table);
    return table.location();
  }

  /** Adding a watched table changes nothing. */
  synchronized void add(String table) {
    if (!locations().contains(table)) {
      list.add(table);
      watcher.watch(List.of(table));
      LOG.info("Added {} through the API.", table);
    }
  }

  synchronized void remove(String table) {
    if (!isRemovable(table)) {
      throw new Refusal(
          HttpStatus.CONFLICT,
          table + " is named by --table. Pause it, or start the service without it.");
    }
    list.remove(table);
    watcher.unwatch(table);
    LOG.info("Removed {} through the API.", table);
  }

  private void requireUnderRoots(String location) {
    if (!list.admits(location)) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          "'%s' is not under %s. Give an absolute path or a URI there, without '..'."
              .formatted(location, String.join(" or ", roots())));
    }
  }
}

package dev.windrow.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.events.lanes.DispatcherSettings;
import dev.windrow.services.health.Preflight;
import dev.windrow.services.health.TableHealth;
import dev.windrow.services.lake.LakeSettings;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.timeline.WatchedTables;
import io.javalin.http.HttpStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds watched tables by id, and enforces the rules for adding and removing one. */
final class TableRegistry {
  static final String SERVED = "served";
  static final String OBSERVED = "observed";

  private static final Logger LOG = LoggerFactory.getLogger(TableRegistry.class);
  private static final int ID_DIGITS = 12;

  /** When to read the log again for a table whose events another timeline service publishes. */
  private static final List<Duration> LOOKS_AFTER_CHANGE =
      List.of(Duration.ofSeconds(5), Duration.ofMinutes(1));

  private final Tables tables;
  private final WatchedTables watcher;
  private final WatchList list;

  private final Set<String> fromCommandLine;

  /** Treats the tables already watched as given by --table, and also watches the saved list. */
  TableRegistry(Tables tables, WatchedTables watcher, WatchList list) {
    this.tables = tables;
    this.watcher = watcher;
    this.list = list;

    this.fromCommandLine = Set.copyOf(watcher.namedLocations());
    watcher.watch(list.read());
  }

  /** Derives a table's id from its location, so that the id survives restarts and is URL-safe. */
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

  /** Returns a value that changes with the timeline, and again when the event log catches up. */
  String revision(String table, Timeline timeline) {
    int names = timeline.entries().stream().map(entry -> entry.file().name()).toList().hashCode();
    if (watcher.publishes(table)) {
      return Integer.toHexString(names) + (watcher.hasPublished(table, timeline) ? "" : "+");
    }
    Instant changed =
        timeline.instants().stream()
            .map(TimelineInstant::modifiedAt)
            .max(Comparator.naturalOrder())
            .orElse(Instant.EPOCH);
    long looksLeft =
        LOOKS_AFTER_CHANGE.stream()
            .filter(wait -> !tables.platform().isStale(changed, wait))
            .count();
    return Integer.toHexString(names) + "+".repeat((int) looksLeft);
  }

  /** Returns the revision, or a constant for an unreadable table, which publishes no events. */
  String revision(String table) {
    try {
      return revision(table, openToRead(table).readTimeline());
    } catch (WindrowException unreadable) {
      return "";
    }
  }

  /** Goes by the table's report. Until there is one, a found table counts as observed. */
  String modeOf(String table, Optional<TableHealth> report) {
    boolean isObserved =
        report
            .filter(health -> health.figures().isPresent())
            .map(health -> health.observation().isPresent())
            .orElseGet(() -> watcher.isFound(table) || tables.settings().get(LakeSettings.OBSERVE));
    return isObserved ? OBSERVED : SERVED;
  }

  String originOf(String table) {
    if (watcher.isFound(table)) {
      return "found";
    }
    return fromCommandLine.contains(table) ? "named" : "added";
  }

  /** Opens a table for a query. An observed table is spared even the probe of its storage. */
  Table openToRead(String location) {
    Table table = tables.open(location);
    return ServingMode.of(table).isObserved() ? table.readOnly() : table;
  }

  boolean isRemovable(String table) {
    return !fromCommandLine.contains(table) && !watcher.isFound(table);
  }

  String find(String id) {
    return locations().stream()
        .filter(table -> idOf(table).equals(id))
        .findFirst()
        .orElseThrow(
            () ->
                new ApiException(
                    HttpStatus.NOT_FOUND, "No watched table has the id '%s'.".formatted(id)));
  }

  /** Returns the table's canonical location, or throws. Nothing outside the roots is opened. */
  String requireAddable(String location) {
    if (roots().isEmpty()) {
      throw new ApiException(
          HttpStatus.FORBIDDEN,
          "Tables can be added only under %s, which is not set."
              .formatted(DispatcherSettings.ROOTS.key()));
    }
    requireUnderRoots(location);
    Table table = tables.open(location);
    requireUnderRoots(table.location());
    Preflight.requireForServices(table);
    return table.location();
  }

  /** Adds a table, unless it is already watched. */
  synchronized void add(String table) {
    if (!locations().contains(table)) {
      list.add(table);
      watcher.watch(List.of(table));
      LOG.info("Added {} through the API.", table);
    }
  }

  synchronized void remove(String table) {
    if (watcher.isFound(table)) {
      throw new ApiException(
          HttpStatus.CONFLICT,
          "%s was found in a lake. To let it go, add its path below the root to %s."
              .formatted(table, LakeSettings.EXCLUDE.key()));
    }
    if (!isRemovable(table)) {
      throw new ApiException(
          HttpStatus.CONFLICT,
          table + " is named by --table. Pause it, or start the service without it.");
    }
    list.remove(table);
    watcher.unwatch(table);
    LOG.info("Removed {} through the API.", table);
  }

  private void requireUnderRoots(String location) {
    if (!list.admits(location)) {
      throw new ApiException(
          HttpStatus.FORBIDDEN,
          "'%s' is not under %s. Give an absolute path or a URI there, without '..'."
              .formatted(location, String.join(" or ", roots())));
    }
  }
}

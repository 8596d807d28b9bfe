package dev.windrow.timeline;

import static java.util.stream.Collectors.toSet;

import dev.windrow.events.lanes.MonitoredJob;
import dev.windrow.events.lanes.TableWorkerPool;
import dev.windrow.services.lake.LakeSettings;
import dev.windrow.services.lake.TableFinder;
import dev.windrow.table.Numbers;
import dev.windrow.table.Tables;
import dev.windrow.table.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Searches one root again and again, in the background, and remembers its tables. */
final class RootScanner {
  private static final Logger LOG = LoggerFactory.getLogger(RootScanner.class);

  private final Tables tables;
  private final Storage root;
  private final TableWorkerPool pool;
  private Optional<MonitoredJob<TableFinder.Found>> search = Optional.empty();
  private Optional<Instant> lastEnd = Optional.empty();
  private int revision;
  private Set<String> known = Set.of();
  private Map<String, String> unsearched = Map.of();

  RootScanner(Tables tables, String root, TableWorkerPool pool) {
    this.tables = tables;
    this.root = TableFinder.open(tables, root);
    this.pool = pool;
  }

  String root() {
    return root.location();
  }

  Set<String> known() {
    return known;
  }

  boolean hasSearched() {
    return lastEnd.isPresent();
  }

  /** Begins a search if one is due. Returns whether one has ended that changed the tables. */
  boolean advance() {
    if (search.isEmpty() && isDue()) {
      revision = tables.settings().revision();
      search = Optional.of(pool.submit(() -> TableFinder.find(tables, root())));
    }
    Optional<MonitoredJob<TableFinder.Found>> ended = search.filter(MonitoredJob::isDone);
    if (ended.isEmpty()) {
      return false;
    }
    boolean isFirst = lastEnd.isEmpty();
    search = Optional.empty();
    lastEnd = Optional.of(tables.platform().now());
    return take(ended.get().result(), isFirst);
  }

  private boolean isDue() {
    Duration interval = LakeSettings.scanInterval(tables.settings().latest(), root);
    return revision != tables.settings().revision()
        || lastEnd.filter(end -> !tables.platform().isStale(end, interval)).isEmpty();
  }

  /** A table in a folder that could not be searched is kept. */
  private boolean take(TableFinder.Found found, boolean isFirst) {
    found
        .unsearched()
        .forEach(
            (folder, why) -> {
              if (!why.equals(unsearched.get(folder))) {
                LOG.error("Cannot search {} for tables. {}", folder, why);
              }
            });
    unsearched = found.unsearched();
    List<String> added = found.tables().stream().filter(table -> !known.contains(table)).toList();
    Set<String> dropped = known.stream().filter(found::rulesOut).collect(toSet());
    if (isFirst) {
      LOG.info("Found {} under {}.", Numbers.count(added.size(), "table"), root());
    } else {
      added.forEach(table -> LOG.info("Found {}.", table));
      dropped.forEach(table -> LOG.info("Let go of {}, which is dropped or excluded.", table));
    }
    known =
        Stream.concat(known.stream().filter(table -> !dropped.contains(table)), added.stream())
            .collect(toSet());
    return !added.isEmpty() || !dropped.isEmpty();
  }
}

package dev.windrow.server.health;

import dev.windrow.events.Message;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.events.PlanMessage.PlanScheduled;
import dev.windrow.events.TableFailure;
import dev.windrow.events.TableMessage;
import dev.windrow.events.TimelineMessage;
import dev.windrow.services.health.HealthCheck;
import dev.windrow.services.health.HealthCheckPool;
import dev.windrow.services.health.HealthSettings;
import dev.windrow.services.health.TableHealth;
import dev.windrow.table.Platform;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.Capability;
import dev.windrow.timeline.WatchedTables;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Keeps each watched table's report up to date in the background, and with it the trends and the
 * meters. It learns of changes from the messages that it is given, which costs no request to
 * storage. Thread-safe.
 */
public final class HealthMonitor implements Consumer<Message>, AutoCloseable {
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final int WIDTH = 1;
  private static final int TREND_POINTS = 240;

  private final Tables tables;
  private final Supplier<List<String>> locations;
  private final BooleanSupplier hasSearchedLakes;
  private final Function<String, Optional<TableFailure>> publishing;
  private final Map<String, WatchedHealth> watched = new ConcurrentHashMap<>();
  private final SmallFileTrend trend = new SmallFileTrend(TREND_POINTS);
  private final HealthCheckPool pool;
  private final HealthMeters meters;
  private Optional<Platform.Repetition> ticks = Optional.empty();
  private int settingsRevision;

  HealthMonitor(
      Tables tables,
      Supplier<List<String>> locations,
      BooleanSupplier hasSearchedLakes,
      Function<String, Optional<TableFailure>> publishing,
      MeterRegistry meters) {
    this.tables = tables;
    this.locations = locations;
    this.hasSearchedLakes = hasSearchedLakes;
    this.publishing = publishing;
    this.pool = new HealthCheckPool(tables, WIDTH, location -> HealthCheck.of(tables, location));
    this.meters =
        new HealthMeters(
            meters, tables.settings().get(HealthSettings.METERED_TABLES), tables.platform());
  }

  public static HealthMonitor start(Tables tables, WatchedTables watcher, MeterRegistry meters) {
    HealthMonitor monitor =
        new HealthMonitor(
            tables, watcher::locations, watcher::hasSearchedLakes, watcher::tableFailure, meters);
    monitor.tick();
    monitor.ticks = Optional.of(Platform.system().repeat(TICK, monitor::tick));
    return monitor;
  }

  /** The latest report, unless the table has yet to be checked. It never waits for storage. */
  public Optional<TableHealth> report(String location) {
    return Optional.ofNullable(watched.get(location))
        .flatMap(table -> table.report(publishing.apply(location)));
  }

  /** The latest report of each table that has one, the worst first. */
  public List<TableHealth> reports() {
    return watched.keySet().stream()
        .flatMap(location -> report(location).stream())
        .sorted(TableHealth.WORST_FIRST)
        .toList();
  }

  /** Checks a table on the caller's thread, and keeps the report. */
  public TableHealth refresh(String location) {
    WatchedHealth table = stateOf(location);
    TableHealth health = HealthCheck.of(tables, location);
    table.keep(health, isBilled(location));
    return table.report(publishing.apply(location)).orElse(health);
  }

  /** Has a table checked soon, in the background. */
  public void noteChange(String location) {
    Optional.ofNullable(watched.get(location)).ifPresent(WatchedHealth::noteChange);
  }

  /** The small files of all watched tables since the service started, oldest first. */
  public List<SmallFileTrend.Point> trend() {
    return trend.until(tables.platform().now());
  }

  public List<SmallFileTrend.Point> trend(String location) {
    return Optional.ofNullable(watched.get(location))
        .map(table -> table.trend().until(tables.platform().now()))
        .orElse(List.of());
  }

  /**
   * Takes the timeline's events and the messages of the topic "plans". It passes over all others.
   */
  @Override
  public void accept(Message message) {
    if (message instanceof PlanEnded ended) {
      stateOf(ended.table()).noteEnded(ended);
    } else if (message instanceof TimelineMessage || message instanceof PlanScheduled) {
      noteChange(((TableMessage) message).table());
    }
  }

  /** Follows the list of watched tables, starts the checks that are due, and updates the meters. */
  synchronized void tick() {
    // Asked first, so that the list below has the tables of a search that has just ended.
    boolean isSearched = hasSearchedLakes.getAsBoolean();
    List<String> current = locations.get();
    watched.keySet().retainAll(new HashSet<>(current));
    if (settingsRevision != tables.settings().revision()) {
      settingsRevision = tables.settings().revision();
      watched.values().forEach(WatchedHealth::noteChange);
    }
    Optional<Duration> interval = tables.settings().latest().get(HealthSettings.INTERVAL);
    for (String location : current) {
      WatchedHealth table = stateOf(location);
      if (table.beginCheck(interval, current.size())) {
        check(location, table);
      }
    }
    List<TableHealth> reports = reports();
    meters.update(reports, current.size() - reports.size());
    // Until the first search and checks are through, the sum grows although the lake does not.
    if (!reports.isEmpty()
        && ((isSearched && reports.size() == current.size()) || !trend().isEmpty())) {
      trend.add(tables.platform().now(), reports.stream().mapToLong(TableHealth::smallFiles).sum());
    }
  }

  private void check(String location, WatchedHealth table) {
    HealthCheckPool.Check check = pool.submit(location);
    CompletableFuture<?> unused =
        check
            .timely()
            .thenAccept(health -> table.keep(health, /* isBilled= */ false))
            .thenCompose(kept -> check.finished())
            .thenAccept(health -> table.keep(health, isBilled(location)))
            .whenComplete((kept, failure) -> table.endCheck());
  }

  private boolean isBilled(String location) {
    try {
      return tables.storageAt().apply(location).supports(Capability.COSTLY_REQUESTS);
    } catch (WindrowException unreachable) {
      return false;
    }
  }

  private WatchedHealth stateOf(String location) {
    return watched.computeIfAbsent(location, first -> new WatchedHealth(tables.platform()));
  }

  @Override
  public synchronized void close() {
    ticks.ifPresent(Platform.Repetition::close);
    pool.close();
  }
}

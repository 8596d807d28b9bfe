package dev.windrow.cli.serve;

import dev.windrow.events.Secrets;
import dev.windrow.events.lanes.DispatcherSettings;
import dev.windrow.events.lanes.MonitoredJob;
import dev.windrow.events.lanes.TableWorkerPool;
import dev.windrow.table.Platform;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.TableSettings;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a check on several tables in parallel, before the services start. A table that fails or
 * hangs is logged and left out. If only one table was given, its failure fails the command.
 */
final class TableStartupChecks implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TableStartupChecks.class);
  private static final Duration PAUSE = Duration.ofMillis(10);

  private final Tables tables;
  private final List<String> given;
  private final Duration hangAfter;
  private final TableWorkerPool pool = new TableWorkerPool("start");
  private boolean hasLeftOut;

  TableStartupChecks(Tables tables, List<String> given) {
    this.tables = tables;
    this.given = given.stream().distinct().toList();
    this.hangAfter = tables.settings().get(DispatcherSettings.HANG_AFTER);
  }

  /** Returns the distinct canonical locations of the given tables, which messages will use. */
  List<String> locations() {
    given.forEach(TableStartupChecks::requireNoLogin);
    return checkAll(given, tables::canonical).values().stream().distinct().toList();
  }

  static void requireNoLogin(String location) {
    if (Secrets.areIn(location)) {
      throw new SettingException(
          "%s has a login in it, which every event would repeat. Give it under %s instead."
              .formatted(location, TableSettings.HADOOP_PREFIX));
    }
  }

  /** Runs the check on each table, and returns the results in the tables' order. */
  <T> Map<String, T> checkAll(List<String> locations, Function<String, T> check) {
    Map<String, T> results = new LinkedHashMap<>();
    submit(locations, check)
        .forEach(
            (table, job) -> resultOf(table, job).ifPresent(found -> results.put(table, found)));
    hasLeftOut |= results.size() < locations.size();
    return results;
  }

  /** Returns true as soon as one table passes the check. Later failures are still logged. */
  <T> boolean anyPasses(List<String> locations, Function<String, T> check) {
    Map<String, MonitoredJob<Optional<T>>> jobs = submit(locations, check);
    while (jobs.values().stream().noneMatch(job -> job.isDone() && job.result().isPresent())) {
      if (jobs.values().stream().allMatch(job -> job.isDone() || job.isStalledFor(hangAfter))) {
        return jobs.entrySet().stream()
            .anyMatch(job -> resultOf(job.getKey(), job.getValue()).isPresent());
      }
      Platform.system().sleep(PAUSE);
    }
    return true;
  }

  boolean hasLeftOut() {
    return hasLeftOut;
  }

  private <T> Map<String, MonitoredJob<Optional<T>>> submit(
      List<String> locations, Function<String, T> check) {
    Map<String, MonitoredJob<Optional<T>>> jobs = new LinkedHashMap<>();
    locations.forEach(table -> jobs.put(table, pool.submit(() -> attempt(table, check))));
    return jobs;
  }

  private <T> Optional<T> attempt(String table, Function<String, T> check) {
    try {
      return Optional.of(check.apply(table));
    } catch (RuntimeException failure) {
      return leaveOut(table, failure);
    }
  }

  private <T> Optional<T> resultOf(String table, MonitoredJob<Optional<T>> job) {
    if (job.await(hangAfter)) {
      return job.result();
    }
    String reason =
        "The storage of %s has not answered for %d s.".formatted(table, hangAfter.toSeconds());
    return leaveOut(table, new WindrowException(reason));
  }

  private <T> Optional<T> leaveOut(String table, RuntimeException failure) {
    if (given.size() == 1) {
      throw failure;
    }
    if (failure instanceof WindrowException) {
      LOG.error("{}", failure.getMessage());
    } else {
      LOG.error("Cannot read {}.", table, failure);
    }
    return Optional.empty();
  }

  @Override
  public void close() {
    pool.close();
  }
}

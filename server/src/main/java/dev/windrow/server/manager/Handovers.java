package dev.windrow.server.manager;

import dev.windrow.events.lanes.TableRoots;
import dev.windrow.services.ManagerSettings;
import dev.windrow.services.TableService;
import dev.windrow.services.cleaning.Cleaner;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.util.NamedThreadFactory;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Acts on writers' requests, after they are answered. A request only makes the services look at a
 * table that they serve anyway, where they find the plan. So a lost request delays a plan until
 * their next look, and a stranger's starts no work. Thread-safe.
 */
final class Handovers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Handovers.class);
  private static final int MAX_WAITING = 1000;
  private static final int MAX_WARNINGS = 1000;

  private record Request(String basePath, TableService service) {}

  /** What became of a request. One whose plan may never be run has advice for the operator. */
  private enum Outcome {
    TAKEN(""),
    LEFT_TO_WRITER(""),
    OUTSIDE_ROOTS(
        "No table under windrow.table.roots is spelled so. Add its folder there, unless it is"
            + " served under another spelling."),
    NOT_SERVED(
        "It is only observed, or not found yet. Name it with --table, or put it under a --lake"
            + " and give it its writers' hoodie.write.lock.provider."),
    SERVICE_OFF("That service is missing from its windrow.services."),
    FAILED("");

    private final String advice;

    Outcome(String advice) {
      this.advice = advice;
    }
  }

  private final Tables tables;
  private final TableRoots roots;
  private final Predicate<String> isServed;
  private final Consumer<String> remind;
  private final MeterRegistry meters;

  /** Only the one thread touches it. */
  private final Set<String> warnings = new HashSet<>();

  private final ExecutorService thread =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.MINUTES,
          new ArrayBlockingQueue<>(MAX_WAITING),
          new NamedThreadFactory("windrow-manager"),
          new ThreadPoolExecutor.DiscardPolicy());

  Handovers(
      Tables tables,
      TableRoots roots,
      Predicate<String> isServed,
      Consumer<String> remind,
      MeterRegistry meters) {
    this.tables = tables;
    this.roots = roots;
    this.isServed = isServed;
    this.remind = remind;
    this.meters = meters;
  }

  /** Queues a request, or drops it if too many wait. It never blocks or fails. */
  void offer(String basePath, TableService service) {
    thread.execute(() -> handle(new Request(basePath, service)));
  }

  private void handle(Request request) {
    Outcome outcome;
    try {
      outcome = actOn(request);
    } catch (WindrowException failure) {
      outcome = Outcome.FAILED;
      warnOnce(request, String.valueOf(failure.getMessage()));
    }
    if (!outcome.advice.isEmpty()) {
      warnOnce(request, outcome.advice);
    }
    meters
        .counter("windrow.manager.requests", "outcome", outcome.name().toLowerCase(Locale.ROOT))
        .increment();
  }

  private Outcome actOn(Request request) {
    if (roots.rootOf(request.basePath()).isEmpty()) {
      return Outcome.OUTSIDE_ROOTS;
    }
    String location = tables.canonical(request.basePath());
    if (!isServed.test(location)) {
      return Outcome.NOT_SERVED;
    }
    Settings settings = tables.open(location).settings();
    TableService service = request.service();
    if (ManagerSettings.isKeptByWriters(service, settings)
        || ManagerSettings.isInDoubt(service, settings)) {
      return Outcome.LEFT_TO_WRITER;
    }
    if (!(service == TableService.CLEAN
        ? Cleaner.finishesPending(settings)
        : service.isOn(settings))) {
      return Outcome.SERVICE_OFF;
    }
    remind.accept(location);
    return Outcome.TAKEN;
  }

  private void warnOnce(Request request, String why) {
    String warning =
        "A writer asked to %s %s, which Windrow cannot take up. %s"
            .formatted(request.service().operation().label(), request.basePath(), why)
            .replaceAll("\\p{Cc}", "?");
    if (warnings.size() < MAX_WARNINGS && warnings.add(warning)) {
      LOG.warn("{}", warning);
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}

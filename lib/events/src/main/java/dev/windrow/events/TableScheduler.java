package dev.windrow.events;

import dev.windrow.table.Exhaustion;
import dev.windrow.table.Platform;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a service visits each table: when a message prompts it, or when the delay that its
 * last visit asked for has passed. A failed visit is logged once, is retried later, and blocks no
 * other table. One thread calls {@link #visitDue}; the other methods are thread-safe.
 */
public final class TableScheduler {

  private static final Logger LOG = LoggerFactory.getLogger(TableScheduler.class);
  private static final Duration RETRY_TRANSIENT = Duration.ofSeconds(1);
  private static final Duration RETRY_PERMANENT = Duration.ofSeconds(30);

  /** A held lock or a half-written file is normal, and is logged only if it lasts this long. */
  private static final Duration QUIET_PERIOD = Duration.ofSeconds(10);

  private record NextVisit(Instant scheduledAt, Duration delay) {}

  private final String service;
  private final Platform platform;
  private final MeterRegistry meters;
  private final Set<String> prompted = ConcurrentHashMap.newKeySet();
  private final Map<String, NextVisit> nextVisits = new HashMap<>();
  private final Map<String, TableFailure> failures = new ConcurrentHashMap<>();
  private final Map<String, String> logged = new HashMap<>();

  public TableScheduler(String service, Platform platform, MeterRegistry meters) {
    this.service = service;
    this.platform = platform;
    this.meters = meters;
  }

  public void prompt(String table) {
    prompted.add(table);
  }

  /** Returns the failure of the last visit to a table, if that visit failed. */
  public Optional<TableFailure> tableFailure(String table) {
    return Optional.ofNullable(failures.get(table));
  }

  /** Whether a visit is due. It must not be called during {@link #visitDue}. */
  public boolean hasDueVisit() {
    if (!prompted.isEmpty()) {
      return true;
    }
    for (NextVisit next : nextVisits.values()) {
      if (platform.isStale(next.scheduledAt(), next.delay())) {
        return true;
      }
    }
    return false;
  }

  /** Visits the due tables. A visit returns the delay until its next, or empty for no timer. */
  public void visitDue(Function<String, Optional<Duration>> visit) {
    Set<String> due = new TreeSet<>(prompted);
    prompted.removeAll(due);
    nextVisits.forEach(
        (table, next) -> {
          if (platform.isStale(next.scheduledAt(), next.delay())) {
            due.add(table);
          }
        });
    for (String table : due) {
      nextVisits.remove(table);
      attempt(visit, table)
          .ifPresent(delay -> nextVisits.put(table, new NextVisit(platform.now(), delay)));
    }
  }

  private Optional<Duration> attempt(Function<String, Optional<Duration>> visit, String table) {
    try {
      Optional<Duration> next = visit.apply(table);
      failures.remove(table);
      logged.remove(table);
      return next;
    } catch (CancellationException stopping) {
      throw stopping;
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError | LinkageError failure) {
      // A damaged file can exhaust the stack or heap, and a table can need a missing library.
      meters.counter("windrow.table.failures", "service", service).increment();
      return Optional.of(
          recordFailure(table, failure).permanent() ? RETRY_PERMANENT : RETRY_TRANSIENT);
    }
  }

  private TableFailure recordFailure(String table, Throwable failure) {
    Optional<String> knownCause =
        failure instanceof WindrowException
            ? Optional.of(String.valueOf(failure.getMessage()))
            : Exhaustion.describe(failure).map(exhausted -> table + ": " + exhausted);
    String message = knownCause.orElseGet(() -> table + ": " + failure);
    boolean permanent = !(failure instanceof TransientException);
    Instant since = tableFailure(table).map(TableFailure::since).orElseGet(platform::now);
    boolean worthLogging = permanent || platform.isStale(since, QUIET_PERIOD);
    if (worthLogging && !message.equals(logged.put(table, message))) {
      LOG.atError().setCause(knownCause.isPresent() ? null : failure).log(message);
    }
    TableFailure tableFailure = new TableFailure(permanent, since, worthLogging);
    failures.put(table, tableFailure);
    return tableFailure;
  }
}

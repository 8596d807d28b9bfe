package dev.windrow.events.lanes;

import dev.windrow.events.Service;
import dev.windrow.events.TableFailure;
import dev.windrow.table.settings.Settings;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Gives each table a lane: a queue and a {@link Service} of its own, which runs when messages
 * arrive and when it has work due. Messages must be mere prompts, since a crash loses queued ones.
 */
public final class TableDispatcher<S extends Service> implements Dispatcher {
  /** The queue of a hung table keeps only this many of the latest messages. */
  private static final int MAX_QUEUED = 100;

  private static final long SWEEP_INTERVAL_NANOS = Duration.ofMillis(250).toNanos();

  /** A watched table is named at least once an hour, so one that is not has been let go. */
  private static final long FORGET_AFTER_NANOS = Duration.ofHours(2).toNanos();

  private final TableRoots roots;
  private final Function<String, S> newService;
  private final BiFunction<S, String, Optional<TableFailure>> failureOf;
  private final HungTables hungTables;
  private final TableWorkerPool pool;
  private final Map<String, Lane> lanes = new ConcurrentHashMap<>();

  /** The lanes with messages or a turn. The others are asked only at each sweep. */
  private final Set<Lane> busy = new LinkedHashSet<>();

  private long lastSweepNanos = System.nanoTime() - SWEEP_INTERVAL_NANOS;
  private volatile boolean stopping;

  public TableDispatcher(
      String service,
      Settings settings,
      TableRoots roots,
      Function<String, S> newService,
      BiFunction<S, String, Optional<TableFailure>> failureOf) {
    this.roots = roots;
    this.newService = newService;
    this.failureOf = failureOf;
    this.hungTables = new HungTables(service, settings);
    this.pool = new TableWorkerPool(service);
  }

  /** Opens a lane for a table without waiting for a message about it, and keeps it open. */
  public void open(String table) {
    Lane lane = lanes.computeIfAbsent(table, Lane::new);
    lane.isKeptOpen = true;
    lane.instance();
  }

  /** Lets an opened lane go once its turn has ended. */
  public void release(String table) {
    Optional.ofNullable(lanes.get(table))
        .ifPresent(
            lane -> {
              lane.isKeptOpen = false;
              lane.lastMessageNanos = System.nanoTime() - FORGET_AFTER_NANOS;
            });
  }

  @Override
  public void take(Delivery delivery) {
    Lane lane = lanes.computeIfAbsent(delivery.message().table(), Lane::new);
    while (!lane.queue.offer(delivery)) {
      lane.queue.poll();
    }
    lane.lastMessageNanos = System.nanoTime();
    busy.add(lane);
  }

  @Override
  public void runDueWork() {
    busy.removeIf(lane -> !lane.advance());
    long now = System.nanoTime();
    if (now - lastSweepNanos >= SWEEP_INTERVAL_NANOS) {
      lastSweepNanos = now;
      lanes.values().removeIf(lane -> lane.isUnused(now));
      lanes.values().forEach(Lane::runIfDue);
    }
  }

  @Override
  public Optional<TableFailure> tableFailure(String table) {
    Optional<S> instance = Optional.ofNullable(lanes.get(table)).flatMap(lane -> lane.instance);
    return hungTables
        .tableFailure(table)
        .or(() -> instance.flatMap(own -> failureOf.apply(own, table)));
  }

  @Override
  public void stop() {
    stopping = true;
    lanes.values().forEach(lane -> lane.instance.ifPresent(Service::stop));
  }

  @Override
  public void close() {
    pool.finish();
  }

  private final class Lane {
    private final String table;
    private final Queue<Delivery> queue = new ArrayBlockingQueue<>(MAX_QUEUED);
    private volatile Optional<S> instance = Optional.empty();
    private Optional<MonitoredJob<Lane>> turn = Optional.empty();
    private boolean isKeptOpen;
    private long lastMessageNanos;

    Lane(String table) {
      this.table = table;
    }

    /** Whether all its messages were refused, or its table has been let go. */
    boolean isUnused(long now) {
      return turn.isEmpty()
          && queue.isEmpty()
          && !isKeptOpen
          && (instance.isEmpty() || now - lastMessageNanos >= FORGET_AFTER_NANOS);
    }

    /** Ends a turn that is done, begins one for waiting messages, and says whether one runs. */
    boolean advance() {
      if (turn.isPresent() && turn.get().isDone()) {
        turn.get().result(); // Rethrows an uncaught failure, which ends the service.
        turn = Optional.empty();
      }
      hungTables.note(table, turn.filter(job -> job.isStalledFor(hungTables.limit())).isPresent());
      if (turn.isEmpty() && !queue.isEmpty()) {
        turn = Optional.of(pool.submit(this::takeTurn));
      }
      return turn.isPresent();
    }

    void runIfDue() {
      if (turn.isEmpty() && instance.filter(Service::hasDueWork).isPresent()) {
        turn = Optional.of(pool.submit(this::takeTurn));
        busy.add(this);
      }
    }

    private Lane takeTurn() {
      for (int left = queue.size(); left > 0 && !stopping; left--) {
        Delivery delivery = queue.poll();
        if (delivery != null && delivery.isAdmittedBy(roots)) {
          delivery.handTo(instance());
        }
      }
      if (!stopping) {
        instance.ifPresent(Service::runDueWork);
      }
      return this;
    }

    private S instance() {
      if (instance.isEmpty()) {
        instance = Optional.of(newService.apply(table));
      }
      return instance.orElseThrow();
    }
  }
}

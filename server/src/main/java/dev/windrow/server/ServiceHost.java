package dev.windrow.server;

import dev.windrow.committer.CommitterService;
import dev.windrow.embedded.HttpSettings;
import dev.windrow.events.Message;
import dev.windrow.events.ObservedOutbox;
import dev.windrow.events.Outbox;
import dev.windrow.events.Service;
import dev.windrow.events.TableFailure;
import dev.windrow.events.kafka.KafkaCluster;
import dev.windrow.events.kafka.KafkaOutbox;
import dev.windrow.events.kafka.ServiceLoop;
import dev.windrow.events.kafka.Subscription;
import dev.windrow.events.kafka.TopicMonitor;
import dev.windrow.events.lanes.Dispatcher;
import dev.windrow.events.lanes.TableDispatcher;
import dev.windrow.events.lanes.TableRoots;
import dev.windrow.events.lanes.TaskDispatcher;
import dev.windrow.executor.worker.PlanTimelines;
import dev.windrow.executor.worker.TaskExecutor;
import dev.windrow.planner.worker.PlannerService;
import dev.windrow.server.manager.ManagerEndpoint;
import dev.windrow.services.lake.LakeSettings;
import dev.windrow.services.lake.PlanAdmission;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.timeline.WatchedTables;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs some or all of the services in this process, each on its own thread, against one broker. */
public final class ServiceHost implements AutoCloseable {
  /** Long enough to finish a commit, and within the 30 s that supervisors usually allow. */
  private static final Duration STOP_WAIT = Duration.ofSeconds(25);

  private final TopicMonitor monitor;
  private final MeterRegistry meters;
  private Optional<KafkaOutbox> producer = Optional.empty();
  private final List<ServiceLoop> loops = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();
  private final List<Dispatcher> dispatchers = new ArrayList<>();
  private final AtomicReference<@Nullable Throwable> fatalFailure = new AtomicReference<>();
  private Optional<WatchedTables> watcher = Optional.empty();
  private volatile Optional<AdminRoutes> adminRoutes = Optional.empty();
  private Optional<HttpEndpoint> http = Optional.empty();
  private Optional<ManagerEndpoint> manager = Optional.empty();

  private final Runnable unbindMeters;
  private volatile boolean isRunning;

  private ServiceHost(TopicMonitor monitor, MeterRegistry meters) {
    this.unbindMeters = RequestMeters.bindTo(meters);
    this.monitor = monitor;
    this.meters = meters;
  }

  /**
   * Connects to the broker and starts the services.
   *
   * @param watched the tables for the timeline service, as {@link Tables#canonical} spells them
   * @param observer sees what these services send, on their threads
   */
  public static ServiceHost start(
      Set<ServiceRole> roles,
      Tables tables,
      List<String> watched,
      String broker,
      Consumer<Message> observer) {
    Settings settings = tables.settings();
    if (roles.contains(ServiceRole.TIMELINE_SERVICE)) {
      HttpAccess.requireGuarded(settings);
    }
    Stream<String> lakes = settings.get(LakeSettings.ROOTS).stream().map(tables::canonical);
    TableRoots roots = TableRoots.of(settings, Stream.concat(watched.stream(), lakes).toList());
    KafkaCluster cluster = KafkaCluster.connect(broker, settings);
    PrometheusMeterRegistry meters = ProcessMeters.of(roles);
    ServiceHost host = new ServiceHost(TopicMonitor.start(cluster), meters);
    try {
      host.producer = Optional.of(new KafkaOutbox(cluster, meters));
      Outbox outbox =
          new ObservedOutbox(host.producer.orElseThrow(), observer.andThen(host::noteSent));
      roles.forEach(role -> host.add(role, tables, watched, roots, cluster, outbox, meters));
      Optional<Integer> port = settings.get(HttpSettings.PORT);
      if (port.isPresent()) {
        host.adminRoutes =
            host.watcher.map(own -> new AdminRoutes(tables, own, roots, cluster, outbox, meters));
        HttpEndpoint http =
            new HttpEndpoint(port.get(), settings, meters, host::whyNotReady, host.adminRoutes);
        host.http = Optional.of(http);
      }
      host.manager =
          host.watcher.flatMap(
              own -> ManagerEndpoint.start(tables, roots, own::isServed, own::remind, meters));
      host.loops.forEach(host::launch);
      host.isRunning = true;
      return host;
    } catch (RuntimeException failure) {
      host.close();
      throw failure;
    }
  }

  /** Rethrows the failure that ended a service's thread, if there was one. */
  public void requireRunning() {
    Throwable cause = fatalFailure.get();
    if (cause != null) {
      throw cause instanceof RuntimeException failure ? failure : new IllegalStateException(cause);
    }
  }

  /** Returns the HTTP port's URL, if the process has one. */
  public Optional<String> address() {
    return http.map(HttpEndpoint::address);
  }

  /** Returns the meters that the HTTP port serves. */
  public MeterRegistry meters() {
    return meters;
  }

  private void noteSent(Message message) {
    adminRoutes.ifPresent(routes -> routes.noteSent(message));
  }

  private Optional<String> whyNotReady() {
    if (!isRunning || fatalFailure.get() != null) {
      return Optional.of("The services are not running.");
    }
    return monitor.isReachable() ? Optional.empty() : Optional.of("Kafka does not answer.");
  }

  boolean hasPublished(String table, Timeline timeline) {
    return watcher.orElseThrow().hasPublished(table, timeline);
  }

  List<TableFailure> failures(String table) {
    return dispatchers.stream().flatMap(service -> service.tableFailure(table).stream()).toList();
  }

  private void add(
      ServiceRole role,
      Tables tables,
      List<String> watched,
      TableRoots roots,
      KafkaCluster cluster,
      Outbox outbox,
      MeterRegistry meters) {
    Settings settings = tables.settings();
    BiConsumer<Subscription, Dispatcher> loop =
        (subscription, dispatcher) -> {
          dispatchers.add(dispatcher);
          loops.add(new ServiceLoop(cluster, subscription, dispatcher, outbox, meters));
        };
    switch (role) {
      case TIMELINE_SERVICE -> {
        WatchedTables service = new WatchedTables(tables, cluster, roots, outbox, meters);
        watcher = Optional.of(service);
        loop.accept(service.join(monitor), service);
        service.watch(watched);
        service.watchLakes();
      }
      case PLANNER ->
          loop.accept(
              PlannerService.subscription(cluster),
              new TableDispatcher<>(
                  PlannerService.NAME,
                  settings,
                  roots,
                  planners(tables, outbox, meters),
                  PlannerService::tableFailure));
      case EXECUTOR ->
          loop.accept(
              TaskExecutor.subscription(cluster),
              new TaskDispatcher(
                  TaskExecutor.NAME, settings, roots, outbox, executors(tables, meters)));
      case COMMITTER ->
          loop.accept(
              Subscription.byTable(CommitterService.NAME, cluster, CommitterService.topics()),
              new TableDispatcher<>(
                  CommitterService.NAME,
                  settings,
                  roots,
                  table -> new CommitterService(tables, outbox, meters),
                  CommitterService::tableFailure));
    }
  }

  private static Function<String, PlannerService> planners(
      Tables tables, Outbox outbox, MeterRegistry meters) {
    PlanAdmission admission = new PlanAdmission(tables.settings(), tables.platform());
    admission.bindTo(meters);
    return table -> new PlannerService(tables, outbox, meters, admission);
  }

  private static Function<Outbox, Service> executors(Tables tables, MeterRegistry meters) {
    PlanTimelines timelines = new PlanTimelines();
    return outbox -> new TaskExecutor(tables, outbox, meters, timelines);
  }

  private void launch(ServiceLoop loop) {
    Thread thread = new Thread(loop::run, "windrow-" + loop.name());
    thread.setUncaughtExceptionHandler(
        (failedThread, cause) -> fatalFailure.compareAndSet(null, cause));
    threads.add(thread);
    thread.start();
  }

  @Override
  public void close() {
    isRunning = false;
    loops.forEach(ServiceLoop::stop);
    long deadline = System.nanoTime() + STOP_WAIT.toNanos();
    try {
      for (Thread thread : threads) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    if (threads.isEmpty()) { // A loop that was started closes its own dispatcher.
      dispatchers.forEach(Dispatcher::close);
    }
    manager.ifPresent(ManagerEndpoint::close);
    http.ifPresent(HttpEndpoint::close);
    adminRoutes.ifPresent(AdminRoutes::close);
    producer.ifPresent(KafkaOutbox::close);
    monitor.close();
    unbindMeters.run();
  }
}

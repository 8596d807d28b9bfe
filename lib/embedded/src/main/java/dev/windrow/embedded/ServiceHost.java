package dev.windrow.embedded;

import dev.windrow.committer.CommitterService;
import dev.windrow.events.Message;
import dev.windrow.events.Outbox;
import dev.windrow.events.Service;
import dev.windrow.events.Trouble;
import dev.windrow.events.kafka.Cluster;
import dev.windrow.events.kafka.KafkaOutbox;
import dev.windrow.events.kafka.ServiceLoop;
import dev.windrow.events.kafka.Subscription;
import dev.windrow.executor.TaskExecutor;
import dev.windrow.planner.PlannerService;
import dev.windrow.table.Tables;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.timeline.TimelineService;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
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
import org.jspecify.annotations.Nullable;

/** Runs some or all of the services in this process, each on its own thread, against one broker. */
public final class ServiceHost implements AutoCloseable {
  /** Long enough for a commit in hand, and inside the 30 s that supervisors usually allow. */
  private static final Duration STOP_WAIT = Duration.ofSeconds(25);

  private final KafkaOutbox producer;
  private final List<ServiceLoop> loops = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();
  private final List<Function<String, Optional<Trouble>>> troubles = new ArrayList<>();
  private final AtomicReference<@Nullable RuntimeException> death = new AtomicReference<>();
  private Optional<TimelineService> watcher = Optional.empty();
  private Optional<HttpEndpoint> http = Optional.empty();

  private ServiceHost(KafkaOutbox producer) {
    this.producer = producer;
  }

  /**
   * Reaches the broker and starts the services.
   *
   * @param watched the tables for the timeline service
   * @param observer sees what these services send, on their threads
   */
  public static ServiceHost start(
      Set<Role> roles,
      Tables tables,
      List<String> watched,
      String broker,
      Consumer<Message> observer) {
    Cluster cluster = Cluster.connect(broker, tables.settings());
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    ServiceHost host = new ServiceHost(new KafkaOutbox(cluster, meters));
    try {
      Outbox outbox = new ObservedOutbox(host.producer, observer);
      roles.forEach(role -> host.add(role, tables, watched, cluster, outbox, meters));
      host.http =
          tables
              .settings()
              .get(HttpSettings.PORT)
              .map(port -> new HttpEndpoint(port, tables.settings(), meters, host.watcher));
      host.loops.forEach(host::launch);
      return host;
    } catch (RuntimeException failure) {
      host.close();
      throw failure;
    }
  }

  /** Throws what ended a service, if one has ended by itself. */
  public void requireRunning() {
    RuntimeException failure = death.get();
    if (failure != null) {
      throw failure;
    }
  }

  boolean hasPublished(String table, Timeline timeline) {
    return watcher.orElseThrow().hasPublished(table, timeline);
  }

  List<Trouble> troubles(String table) {
    return troubles.stream().flatMap(service -> service.apply(table).stream()).toList();
  }

  private void add(
      Role role,
      Tables tables,
      List<String> watched,
      Cluster cluster,
      Outbox outbox,
      MeterRegistry meters) {
    BiConsumer<Subscription, Service> loop =
        (subscription, service) ->
            loops.add(new ServiceLoop(cluster, subscription, service, outbox, meters));
    switch (role) {
      case TIMELINE_SERVICE -> {
        TimelineService service = new TimelineService(tables, watched, outbox, meters);
        watcher = Optional.of(service);
        troubles.add(service::trouble);
        loop.accept(service.joinAt(cluster), service);
      }
      case PLANNER -> {
        PlannerService service = new PlannerService(tables, outbox, meters);
        troubles.add(service::trouble);
        loop.accept(PlannerService.subscription(cluster), service);
      }
      case EXECUTOR ->
          loop.accept(TaskExecutor.subscription(cluster), new TaskExecutor(tables, outbox, meters));
      case COMMITTER -> {
        CommitterService service = new CommitterService(tables, outbox, meters);
        troubles.add(service::trouble);
        loop.accept(CommitterService.subscription(cluster), service);
      }
    }
  }

  private void launch(ServiceLoop loop) {
    Thread thread = new Thread(loop::run, "windrow-" + loop.name());
    thread.setUncaughtExceptionHandler(
        (dying, cause) ->
            death.compareAndSet(
                null,
                cause instanceof RuntimeException failure
                    ? failure
                    : new IllegalStateException(cause)));
    threads.add(thread);
    thread.start();
  }

  @Override
  public void close() {
    loops.forEach(ServiceLoop::stop);
    long deadline = System.nanoTime() + STOP_WAIT.toNanos();
    try {
      for (Thread thread : threads) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException hurry) {
      Thread.currentThread().interrupt();
    }
    http.ifPresent(HttpEndpoint::close);
    producer.close();
  }
}

package dev.windrow.timeline;

import static java.util.Objects.requireNonNull;

import dev.windrow.events.EventLog;
import dev.windrow.events.Outbox;
import dev.windrow.events.PlanMessage.TableWatched;
import dev.windrow.events.Service;
import dev.windrow.events.TableMessage;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.Topic;
import dev.windrow.events.Trouble;
import dev.windrow.events.kafka.Cluster;
import dev.windrow.events.kafka.PromptListener;
import dev.windrow.events.kafka.Subscription;
import dev.windrow.events.kafka.TopicKeeper;
import dev.windrow.events.kafka.TopicReader;
import dev.windrow.events.lanes.Delivery;
import dev.windrow.events.lanes.Dispatcher;
import dev.windrow.events.lanes.TableLanes;
import dev.windrow.events.lanes.TableRoots;
import dev.windrow.table.Tables;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.timeline.api.Watcher;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Supplier;

/**
 * The timeline service on Kafka: a {@link TimelineService} for each table, each in its own lane.
 */
public final class WatchedTables implements Dispatcher, Watcher {
  private final Tables tables;
  private final Cluster cluster;
  private final Outbox outbox;
  private final MeterRegistry meters;
  private final TableLanes<Watch> lanes;

  /** A removed table keeps its core, so that no two ever publish for it when it is added again. */
  private final Map<String, TimelineService> services = new ConcurrentSkipListMap<>();

  private final Set<String> watched = new ConcurrentSkipListSet<>();

  /** Only the loop's thread may open a lane. */
  private final Queue<String> unopened = new ConcurrentLinkedQueue<>();

  private Supplier<Optional<String>> loss = Optional::empty;
  private Optional<PromptListener> listener = Optional.empty();

  /** Watches no table yet. */
  public WatchedTables(
      Tables tables, Cluster cluster, TableRoots roots, Outbox outbox, MeterRegistry meters) {
    this.tables = tables;
    this.cluster = cluster;
    this.outbox = outbox;
    this.meters = meters;
    this.lanes =
        new TableLanes<>(
            TimelineService.NAME,
            tables.settings(),
            roots,
            Watch::new,
            (watch, table) -> serviceOf(table).trouble(table));
  }

  /** Listens to writers' prompts, and subscribes to Hudi's callback topic. */
  public Subscription join(TopicKeeper keeper) {
    loss = keeper::auditLogLoss;
    List<String> topics = tables.settings().get(TimelineSettings.CALLBACK_TOPIC).stream().toList();
    if (!topics.isEmpty()) {
      cluster.createMissing(topics);
    }
    listener =
        Optional.of(
            new PromptListener(
                cluster,
                this::prompt,
                () -> watched.forEach(table -> serviceOf(table).prompt(table))));
    listener.orElseThrow().start();
    return new Subscription(
        TimelineService.NAME,
        topics,
        Map.of(),
        body -> Optional.of(new TableWatched(HudiCallback.basePathIn(body), 0)));
  }

  @Override
  public List<String> locations() {
    return List.copyOf(watched);
  }

  /** Learns from the log what is published already, before the first look. */
  @Override
  public synchronized void watch(List<String> locations) {
    Map<String, TimelineService> fresh = new HashMap<>();
    locations.stream()
        .filter(table -> !services.containsKey(table))
        .forEach(
            table -> fresh.put(table, new TimelineService(tables, List.of(table), outbox, meters)));
    if (!fresh.isEmpty()) {
      TopicReader.forEach(
          cluster,
          Topic.TIMELINE,
          fresh::containsKey,
          message -> {
            if (message instanceof TimelineMessage event && fresh.containsKey(event.table())) {
              fresh.get(event.table()).recall(event);
            }
          });
    }
    services.putAll(fresh);
    watched.addAll(locations);
    unopened.addAll(fresh.keySet());
  }

  @Override
  public void unwatch(String table) {
    watched.remove(table);
  }

  @Override
  public void remind(String table) {
    outbox.offer(new TableWatched(table, tables.platform().now().toEpochMilli()));
  }

  /**
   * Takes a writer's prompt or Hudi's callback, from any thread.
   *
   * @return whether it may be about a watched table
   */
  public boolean prompt(String basePath) {
    meters.counter("windrow.timeline.callbacks").increment();
    boolean isWatched = false;
    for (String table : watched) {
      isWatched |= serviceOf(table).prompt(basePath);
    }
    return isWatched;
  }

  @Override
  public boolean hasPublished(String table, Timeline timeline) {
    return serviceOf(table).hasPublished(table, timeline);
  }

  @Override
  public EventLog logOf(String table) {
    return TopicReader.logOf(cluster, table);
  }

  @Override
  public void take(Delivery callback) {
    prompt(callback.message().table());
  }

  @Override
  public void catchUp() {
    for (String table = unopened.poll(); table != null; table = unopened.poll()) {
      lanes.open(table);
    }
    loss.get().ifPresent(lost -> services.values().forEach(service -> service.noteLoss(lost)));
    lanes.catchUp();
  }

  @Override
  public Optional<Trouble> trouble(String table) {
    return lanes.trouble(table);
  }

  @Override
  public void stop() {
    lanes.stop();
  }

  @Override
  public void close() {
    listener.ifPresent(PromptListener::close);
    lanes.close();
  }

  private TimelineService serviceOf(String table) {
    return requireNonNull(services.get(table));
  }

  /** A table's core, which rests while the table is not watched. */
  private final class Watch implements Service {
    private final String table;

    Watch(String table) {
      this.table = table;
    }

    @Override
    public void handle(TableMessage message) {
      serviceOf(table).handle(message);
    }

    @Override
    public void catchUp() {
      if (watched.contains(table)) {
        serviceOf(table).catchUp();
      }
    }
  }
}

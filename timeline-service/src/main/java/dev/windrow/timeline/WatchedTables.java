package dev.windrow.timeline;

import static java.util.Objects.requireNonNull;

import dev.windrow.events.Message;
import dev.windrow.events.Outbox;
import dev.windrow.events.PlanMessage.TableWatched;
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
import dev.windrow.table.settings.Settings;
import dev.windrow.table.timeline.Timeline;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The timeline service on Kafka: a {@link TimelineService} for each table, each in its own lane.
 */
public final class WatchedTables implements Dispatcher {
  private final Settings settings;
  private final MeterRegistry meters;
  private final Map<String, TimelineService> services = new TreeMap<>();
  private final TableLanes<TimelineService> lanes;
  private Supplier<Optional<String>> loss = Optional::empty;
  private Optional<PromptListener> listener = Optional.empty();

  /**
   * Watches these tables.
   *
   * @param locations as {@link Tables#canonical} spells them
   */
  public WatchedTables(
      Tables tables,
      List<String> locations,
      TableRoots roots,
      Outbox outbox,
      MeterRegistry meters) {
    this.settings = tables.settings();
    this.meters = meters;
    for (String table : locations) {
      services.put(table, new TimelineService(tables, List.of(table), outbox, meters));
    }
    this.lanes =
        new TableLanes<>(
            TimelineService.NAME, settings, roots, this::serviceOf, TimelineService::trouble);
    services.keySet().forEach(lanes::open);
  }

  /** Learns from the log what is published already, and listens to writers and Hudi's callback. */
  public Subscription joinAt(Cluster cluster, TopicKeeper keeper) {
    loss = keeper::auditLogLoss;
    TopicReader.forEach(cluster, Topic.TIMELINE, services::containsKey, this::recall);
    List<String> topics = settings.get(TimelineSettings.CALLBACK_TOPIC).stream().toList();
    if (!topics.isEmpty()) {
      cluster.createMissing(topics);
    }
    listener =
        Optional.of(
            new PromptListener(
                cluster,
                this::prompt,
                () -> services.forEach((table, service) -> service.prompt(table))));
    listener.orElseThrow().start();
    return new Subscription(
        TimelineService.NAME,
        topics,
        Map.of(),
        body -> Optional.of(new TableWatched(HudiCallback.basePathIn(body), 0)));
  }

  /**
   * Takes Hudi's callback, from any thread.
   *
   * @return whether it may be about a watched table
   */
  public boolean prompt(String basePath) {
    meters.counter("windrow.timeline.callbacks").increment();
    boolean isWatched = false;
    for (TimelineService service : services.values()) {
      isWatched |= service.prompt(basePath);
    }
    return isWatched;
  }

  /** Whether the log accounts for exactly this timeline of a watched table. */
  public boolean hasPublished(String table, Timeline timeline) {
    return serviceOf(table).hasPublished(table, timeline);
  }

  @Override
  public void take(Delivery callback) {
    prompt(callback.message().table());
  }

  @Override
  public void catchUp() {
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

  private void recall(Message message) {
    if (message instanceof TimelineMessage event && services.containsKey(event.table())) {
      serviceOf(event.table()).recall(event);
    }
  }

  private TimelineService serviceOf(String table) {
    return requireNonNull(services.get(table));
  }
}

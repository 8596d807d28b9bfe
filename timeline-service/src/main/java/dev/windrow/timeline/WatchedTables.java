package dev.windrow.timeline;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.windrow.events.EventLog;
import dev.windrow.events.Outbox;
import dev.windrow.events.PlanMessage.TableWatched;
import dev.windrow.events.Service;
import dev.windrow.events.TableFailure;
import dev.windrow.events.TableMessage;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.Topic;
import dev.windrow.events.kafka.CommitNotificationListener;
import dev.windrow.events.kafka.KafkaCluster;
import dev.windrow.events.kafka.Subscription;
import dev.windrow.events.kafka.TopicMonitor;
import dev.windrow.events.kafka.TopicReader;
import dev.windrow.events.lanes.Delivery;
import dev.windrow.events.lanes.Dispatcher;
import dev.windrow.events.lanes.TableDispatcher;
import dev.windrow.events.lanes.TableRoots;
import dev.windrow.services.lake.LakeSettings;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.table.Tables;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.timeline.signing.SigningKeys;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The timeline service on Kafka: a {@link TimelineService} for each table, in its own lane. */
public final class WatchedTables implements Dispatcher {
  private final Tables tables;
  private final KafkaCluster cluster;
  private final Outbox outbox;
  private final MeterRegistry meters;
  private final SigningKeys keys;
  private final TableDispatcher<LaneService> lanes;

  /** The tables that this process publishes. Another may publish a found one. */
  private final Map<String, TimelineService> services = new ConcurrentHashMap<>();

  /** The tables that were ever named. Each keeps its service, so it never gets a second. */
  private final Set<String> everNamed = ConcurrentHashMap.newKeySet();

  private final Set<String> named = ConcurrentHashMap.newKeySet();
  private volatile Set<String> found = Set.of();

  /** The watched tables in order, and by the name of their folder. */
  private volatile List<String> locations = List.of();

  private volatile Map<String, List<String>> byFolder = Map.of();

  /** Tables whose lane must be opened or released, which only the service loop's thread may do. */
  private final Queue<String> changed = new ConcurrentLinkedQueue<>();

  private Optional<WatchedLake> lake = Optional.empty();
  private Supplier<Optional<String>> loss = Optional::empty;
  private Optional<CommitNotificationListener> listener = Optional.empty();

  public WatchedTables(
      Tables tables, KafkaCluster cluster, TableRoots roots, Outbox outbox, MeterRegistry meters) {
    this.tables = tables;
    this.cluster = cluster;
    this.outbox = outbox;
    this.meters = meters;
    this.keys = SigningKeys.of(tables.settings());
    this.lanes =
        new TableDispatcher<>(
            TimelineService.NAME,
            tables.settings(),
            roots,
            LaneService::new,
            (watch, table) -> serviceOf(table).flatMap(TimelineService::tableFailure));
  }

  /** Starts listening for writers' prompts, and subscribes to Hudi's callback topic. */
  public Subscription join(TopicMonitor monitor) {
    loss = monitor::auditLogLoss;
    List<String> topics = tables.settings().get(TimelineSettings.CALLBACK_TOPIC).stream().toList();
    if (!topics.isEmpty()) {
      cluster.createMissing(topics);
    }
    Runnable promptAll = () -> services.forEach((table, service) -> service.prompt(table));
    listener = Optional.of(new CommitNotificationListener(cluster, this::prompt, promptAll));
    listener.orElseThrow().start();
    return new Subscription(
        TimelineService.NAME,
        topics,
        Map.of(),
        body -> Optional.of(new TableWatched(basePathInCallback(body), 0)));
  }

  /** Returns the table that Hudi's commit callback names, whether it came by Kafka or HTTP. */
  public static String basePathInCallback(byte[] body) {
    String basePath = Json.text(Json.parseObject(body), "basePath");
    if (basePath.isEmpty()) {
      throw new MalformedException("it has no basePath");
    }
    return basePath;
  }

  /** Begins to search the lakes, if there are any. */
  public void watchLakes() {
    if (!tables.settings().get(LakeSettings.ROOTS).isEmpty()) {
      lake = Optional.of(new WatchedLake(tables, cluster, this, outbox));
    }
  }

  /** Returns the consumer group in which a lake is shared, without the topics' prefix. */
  public Optional<String> lakeGroup() {
    return lake.map(WatchedLake::group);
  }

  /** Returns the named and the found tables in order, spelled as they are in messages. */
  public List<String> locations() {
    return locations;
  }

  /** Whether {@link #locations} has the result of each root's first search. */
  public boolean hasSearchedLakes() {
    return lake.map(WatchedLake::isSearched).orElse(true);
  }

  /** Returns the tables that {@link #watch} was given. */
  public List<String> namedLocations() {
    return named.stream().sorted().toList();
  }

  /** Whether a table is watched only because it was found in a lake. */
  public boolean isFound(String table) {
    return found.contains(table) && !named.contains(table);
  }

  /** Whether a table is watched and not merely observed. It opens no other. */
  public boolean isServed(String table) {
    return isWatched(table) && !ServingMode.of(tables.open(table)).isObserved();
  }

  /** Starts watching tables. It first reads the event log to learn what is already published. */
  public synchronized void watch(List<String> added) {
    giveUp(added);
    takeUp(added, table -> outbox, Optional::empty);
    everNamed.addAll(added);
    named.addAll(added);
    index();
  }

  public synchronized void unwatch(String table) {
    named.remove(table);
    index();
  }

  synchronized void setFound(Set<String> tablesInLakes) {
    Set<String> gone =
        found.stream()
            .filter(table -> !tablesInLakes.contains(table) && !named.contains(table))
            .collect(toSet());
    found = Set.copyOf(tablesInLakes);
    index();
    tables.settings().forgetTables(gone);
  }

  /** Starts publishing those of these found tables that are not published yet. */
  synchronized void takeUp(Collection<String> own, Function<String, Outbox> outboxOf) {
    takeUp(own, outboxOf, () -> Optional.of(TimelineSettings.idleIntervalInLake(found.size())));
  }

  /** Stops publishing found tables. */
  synchronized void giveUp(Collection<String> others) {
    for (String table : others) {
      if (!everNamed.contains(table) && services.remove(table) != null) {
        changed.add(table);
      }
    }
  }

  private void takeUp(
      Collection<String> own,
      Function<String, Outbox> outboxOf,
      Supplier<Optional<Duration>> idleInLake) {
    Map<String, TimelineService> added = new HashMap<>();
    for (String table : own) {
      if (!services.containsKey(table)) {
        added.put(
            table,
            new TimelineService(tables, table, outboxOf.apply(table), meters, keys, idleInLake));
      }
    }
    if (!added.isEmpty()) {
      TopicReader.forEach(
          cluster,
          Topic.TIMELINE,
          added::containsKey,
          message -> {
            if (message instanceof TimelineMessage event && added.containsKey(event.table())) {
              added.get(event.table()).recover(event);
            }
          });
    }
    services.putAll(added);
    changed.addAll(added.keySet());
  }

  private void index() {
    locations = Stream.concat(named.stream(), found.stream()).distinct().sorted().toList();
    byFolder = locations.stream().collect(groupingBy(TimelineService::folderOf));
  }

  /** Makes the planner and the committer check a table now, not at the next periodic reminder. */
  public void remind(String table) {
    outbox.offer(new TableWatched(table, tables.platform().now().toEpochMilli()));
  }

  /**
   * Handles a writer's prompt or Hudi's callback. Thread-safe.
   *
   * @return whether the path may be that of a watched table
   */
  public boolean prompt(String basePath) {
    meters.counter("windrow.timeline.callbacks").increment();
    List<String> matching = byFolder.getOrDefault(TimelineService.folderOf(basePath), List.of());
    matching.forEach(table -> serviceOf(table).ifPresent(service -> service.prompt(basePath)));
    return !matching.isEmpty();
  }

  /** Whether this process has published exactly this timeline. */
  public boolean hasPublished(String table, Timeline timeline) {
    return serviceOf(table).filter(service -> service.hasPublished(timeline)).isPresent();
  }

  /** Whether it falls to this process to publish a table's events. */
  public boolean publishes(String table) {
    return serviceOf(table).filter(service -> !service.isObserving()).isPresent();
  }

  public EventLog logOf(String table) {
    return TopicReader.logOf(cluster, table);
  }

  @Override
  public void take(Delivery callback) {
    prompt(callback.message().table());
  }

  @Override
  public void runDueWork() {
    for (String table = changed.poll(); table != null; table = changed.poll()) {
      if (services.containsKey(table)) {
        lanes.open(table);
      } else {
        lanes.release(table);
      }
    }
    loss.get().ifPresent(lost -> services.values().forEach(service -> service.noteLoss(lost)));
    lanes.runDueWork();
  }

  @Override
  public Optional<TableFailure> tableFailure(String table) {
    return lanes.tableFailure(table);
  }

  @Override
  public void stop() {
    lanes.stop();
  }

  @Override
  public void close() {
    listener.ifPresent(CommitNotificationListener::close);
    lanes.close();
    lake.ifPresent(WatchedLake::close);
  }

  private boolean isWatched(String table) {
    return named.contains(table) || found.contains(table);
  }

  private Optional<TimelineService> serviceOf(String table) {
    return Optional.ofNullable(services.get(table));
  }

  /** Runs one table's service in its lane, and does not poll while the table is unwatched. */
  private final class LaneService implements Service {
    private final String table;

    LaneService(String table) {
      this.table = table;
    }

    @Override
    public void handle(TableMessage message) {
      serviceOf(table).ifPresent(service -> service.handle(message));
    }

    @Override
    public boolean hasDueWork() {
      return serviceOf(table).filter(Service::hasDueWork).isPresent() && isWatched(table);
    }

    @Override
    public void runDueWork() {
      serviceOf(table).filter(service -> isWatched(table)).ifPresent(Service::runDueWork);
    }
  }
}

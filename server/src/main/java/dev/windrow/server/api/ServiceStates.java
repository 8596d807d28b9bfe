package dev.windrow.server.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.windrow.committer.CommitterService;
import dev.windrow.events.kafka.ConsumerGroups;
import dev.windrow.events.kafka.KafkaCluster;
import dev.windrow.events.kafka.Subscription;
import dev.windrow.executor.worker.TaskExecutor;
import dev.windrow.planner.worker.PlannerService;
import dev.windrow.table.Platform;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.timeline.WatchedTables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The state of the broker and of each worker, which Kafka's consumer groups tell. Thread-safe. */
public final class ServiceStates implements AutoCloseable {
  private static final Duration TIME_TO_LIVE = Duration.ofSeconds(1);

  enum State {
    @JsonProperty("up")
    UP,
    @JsonProperty("down")
    DOWN,
    @JsonProperty("unknown")
    UNKNOWN
  }

  /**
   * The broker, or all the processes of one service.
   *
   * @param addresses the broker's, or one for each member of the consumer group
   * @param lag null unless it is known and the service consumes a topic
   * @param text what is wrong, or empty
   */
  record Part(
      String name,
      State state,
      List<String> addresses,
      @Nullable Long lag,
      String text,
      String remedy) {
    static Part up(String name, List<String> addresses, @Nullable Long lag) {
      return new Part(name, State.UP, addresses, lag, "", "");
    }

    static Part unknown(String name, String text) {
      return new Part(name, State.UNKNOWN, List.of(), null, text, "");
    }
  }

  record Services(Part broker, List<Part> workers) {}

  /** A worker, the command that starts it, and what does not happen without it. */
  private record Worker(Subscription subscription, String command, String loss) {}

  private final ConsumerGroups groups;
  private final WatchedTables watcher;
  private final List<Worker> workers;
  private final Platform platform;
  private volatile @Nullable Services latest;
  private volatile Instant askedAt = Instant.EPOCH;

  public ServiceStates(KafkaCluster cluster, WatchedTables watcher, Platform platform) {
    this.watcher = watcher;
    this.groups = new ConsumerGroups(cluster);
    this.platform = platform;
    this.workers =
        List.of(
            new Worker(PlannerService.subscription(cluster), "planner", "no plan is made"),
            new Worker(TaskExecutor.subscription(cluster), "executor", "no file is rewritten"),
            new Worker(
                Subscription.byTable(CommitterService.NAME, cluster, CommitterService.topics()),
                "committer",
                "no plan is completed"));
  }

  /** Asks the broker, unless it has just been asked. */
  synchronized Services current() {
    Services known = latest;
    if (known == null || platform.isStale(askedAt, TIME_TO_LIVE)) {
      known = ask();
      latest = known;
      askedAt = platform.now();
    }
    return known;
  }

  /** Fails at once if the broker has just been silent, rather than wait for it again. */
  void requireBroker() {
    Services known = latest;
    if (known != null
        && known.broker().state() == State.DOWN
        && current().broker().state() == State.DOWN) {
      throw new TransientException("The events are in Kafka, which does not answer.");
    }
  }

  private Services ask() {
    List<String> address = List.of(groups.brokerAddress());
    Part broker = Part.up("broker", address, null);
    List<Part> parts = new ArrayList<>();
    for (Worker worker : workers) {
      Optional<Part> part = broker.state() == State.UP ? ask(worker) : Optional.empty();
      if (part.isEmpty()) {
        broker =
            new Part(
                "broker",
                State.DOWN,
                address,
                null,
                "The Kafka broker at %s does not answer, so no table is served."
                    .formatted(groups.brokerAddress()),
                "Start it, or check the network. The services then go on by themselves.");
      }
      parts.add(part.orElseGet(() -> Part.unknown(worker.subscription().service(), "")));
    }
    parts.add(
        0,
        Part.up(
            "timeline-service", broker.state() == State.UP ? timelineServices() : List.of(), null));
    return new Services(broker, parts);
  }

  /** The process that answers is one. Only those that share a lake form a group. */
  private List<String> timelineServices() {
    try {
      return watcher
          .lakeGroup()
          .flatMap(group -> groups.of(group, List.of()))
          .map(ConsumerGroups.Group::hosts)
          .orElse(List.of());
    } catch (WindrowException refusal) {
      return List.of(); // The workers' entries name the refusal.
    }
  }

  private Optional<Part> ask(Worker worker) {
    String name = worker.subscription().service();
    try {
      return groups
          .of(name, worker.subscription().topics())
          .map(
              group ->
                  group.hosts().isEmpty()
                      ? new Part(
                          name,
                          State.DOWN,
                          List.of(),
                          group.lag(),
                          "No %s is running, so %s.".formatted(name, worker.loss()),
                          "Start one: windrow %s --kafka %s"
                              .formatted(worker.command(), groups.brokerAddress()))
                      : Part.up(name, group.hosts(), group.lag()));
    } catch (WindrowException refusal) {
      return Optional.of(Part.unknown(name, String.valueOf(refusal.getMessage())));
    }
  }

  @Override
  public void close() {
    groups.close();
  }
}

package dev.windrow.simulation;

import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One seeded run in which two workers ingest a topic beside the services, through a storm of
 * faults. A worker that falls silent is replaced, and may wake as a zombie. In the calm they must
 * catch up.
 */
final class IngestSimulation {
  static final int STORM_MILLIS = 45_000;

  private static final int SETTLING_MILLIS = 600_000;

  private final World world;
  private final Scheduler scheduler;
  private final Dice dice;
  private final Tables faultless;
  private final PositionCheck check;
  private final List<Topic> topics = new ArrayList<>();
  private final List<Ingester> ingesters = new ArrayList<>();

  IngestSimulation(long seed, Trace trace) {
    world = new World(seed, trace);
    scheduler = world.scheduler;
    dice = world.dice;
    faultless = world.faultless();
    topics.add(new Topic(0, 0, dice.chance(0.5)));
    world.createTable(topic().tableSpec());
    check = new PositionCheck(world, faultless, topics);
    world.disk.observe(check);
  }

  /** The first violation, if there is one. */
  Optional<Throwable> run() {
    world.note("run", "begins", world.version + " " + topic() + " " + world.weather);
    if (!world.weather.lacksAtomicCreate()) {
      scheduler.after(0, this::beginStorm);
    }
    try (LogWatch logs = new LogWatch(world)) {
      return scheduler.run();
    }
  }

  private Topic topic() {
    return topics.get(topics.size() - 1);
  }

  private void beginStorm() {
    new Deployment(world).start();
    launch(List.of(0, 1));
    // Sometimes the second worker is a copy that takes a partition of the first.
    launch(dice.chance(0.25) ? List.of(1, 2) : List.of(2));
    if (!world.housekeeping.isWindrows()) {
      world.disk.observe(
          (path, exists) -> {
            if (exists
                && world
                    .instantFileAt(path)
                    .filter(file -> file.state() == State.COMPLETED)
                    .isPresent()
                && dice.chance(0.4)) {
              scheduler.after(dice.between(0, 300), this::archiveAsHudi);
            }
          });
    }
    if (dice.chance(0.2)) {
      scheduler.after(
          dice.between(0, STORM_MILLIS / 2),
          () -> {
            world.note("broker", "TOPIC RECREATED", "");
            topics.add(new Topic(topics.size(), scheduler.now(), topic().repeatsKeys()));
          });
    }
    if (world.weather.stepsClockBack()) {
      scheduler.after(
          dice.between(0, STORM_MILLIS),
          () -> world.clockOffsetMillis -= dice.oneOf(List.of(50L, 3_000L, 20_000L)));
    }
    scheduler.after(
        STORM_MILLIS,
        () -> {
          world.weather = world.weather.calm();
          awaitRest(scheduler.now() + SETTLING_MILLIS);
        });
  }

  private void launch(List<Integer> partitions) {
    Ingester ingester =
        new Ingester(
            world,
            "ingester" + ingesters.size(),
            this::topic,
            partitions,
            () -> launch(partitions));
    ingesters.add(ingester);
    scheduler.after(dice.between(200, World.LEASE_MILLIS), ingester::run);
  }

  /** Hudi's archiver keeps no commit for its checkpoint. */
  private void archiveAsHudi() {
    Table table = faultless.open(Disk.LOCATION);
    try (Transaction transaction = Transaction.begin(table, Duration.ofSeconds(8))) {
      Timeline timeline = table.readTimeline();
      new HudiServices(world, new HudiTimeline(world))
          .archive(
              true,
              firstKept ->
                  table
                      .archive()
                      .move(
                          transaction,
                          timeline,
                          timeline.instants().stream()
                              .filter(instant -> instant.time().isBefore(firstKept))
                              .toList()));
    } catch (TransientException | Actor.Death busy) {
      world.note("hudi", "gives up:", busy);
    }
  }

  private void awaitRest(long deadline) {
    Optional<String> obstacle = whyNotAtRest();
    if (obstacle.isEmpty()) {
      check.requireStreamerResumesAtThePosition();
      scheduler.end();
    } else {
      scheduler.require(
          scheduler.now() < deadline, "No rest after ten calm minutes.", obstacle.get());
      scheduler.after(3_000, () -> awaitRest(deadline));
    }
  }

  private Optional<String> whyNotAtRest() {
    if (!ingesters.stream().allMatch(Ingester::hasEnded) || world.pausedProcesses > 0) {
      return Optional.of("an ingester or a paused process has not ended");
    }
    if (!check.hasRead(topic())) {
      return Optional.of("records are unread");
    }
    if (!world.reader.pending().isEmpty()) {
      return Optional.of("pending " + world.reader.pending());
    }
    return world.reader.versions().stream()
        .filter(file -> !world.logs.hasCompleted(file.instant()))
        .findFirst()
        .map(file -> "stray " + file.path());
  }
}

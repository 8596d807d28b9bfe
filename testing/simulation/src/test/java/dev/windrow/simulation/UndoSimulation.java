package dev.windrow.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.client.TableSpec;
import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.position.PositionReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One seeded run in which an operator makes savepoints, restores and rolls back, beside the
 * services, a reader and two writers or ingesters, through a storm of faults. In the calm the
 * oldest savepoint must still be good, and what was undone must stay away after archival has passed
 * it.
 */
final class UndoSimulation {
  private static final int STORM_MILLIS = 60_000;
  private static final int SETTLING_MILLIS = 600_000;

  private final World world;
  private final Scheduler scheduler;
  private final Dice dice;
  private final Optional<Topic> topic;
  private final Ledger ledger;
  private final UndoCheck check;
  private final UndoOperator operator;
  private final Deployment deployment;
  private final List<Ingester> ingesters = new ArrayList<>();

  UndoSimulation(long seed, Trace trace) {
    world = new World(seed, trace);
    scheduler = world.scheduler;
    dice = world.dice;
    topic = dice.chance(0.3) ? Optional.of(new Topic(0, 0, dice.chance(0.5))) : Optional.empty();
    createTable(world, topic);
    ledger = new Ledger(world);
    check = new UndoCheck(world, ledger, topic);
    operator = new UndoOperator(world, check);
    deployment = new Deployment(world);
    world.disk.observe(check);
  }

  /** With one version kept, most rollbacks would be refused. */
  static Map<String, String> retention(Dice dice) {
    String kept = dice.oneOf(List.of("1", "2", "3"));
    return Map.of(
        "hoodie.clean.commits.retained", kept, "hoodie.clean.fileversions.retained", kept);
  }

  static void createTable(World world, Optional<Topic> topic) {
    world.createTable(topic.map(Topic::tableSpec).orElse(TableSpec.of(Topic.SCHEMA, "id")));
    Disk.Content properties = world.disk.content(TableProperties.PATH);
    properties.bytes =
        (new String(properties.bytes, UTF_8) + "hoodie.table.metadata.partitions=files\n")
            .getBytes(UTF_8);
  }

  /** The first violation, if there is one. */
  Optional<Throwable> run() {
    world.note("run", "begins", world.version + " " + topic + " " + world.weather);
    if (!world.weather.lacksAtomicCreate()) {
      scheduler.after(0, this::beginStorm);
    }
    try (LogWatch logs = new LogWatch(world)) {
      return scheduler.run();
    }
  }

  private void beginStorm() {
    Weather storm = world.weather;
    world.weather = Weather.FAIR;
    if (topic.isEmpty()) {
      operator.command(
          "writer", actor -> ledger.write(actor, RowChange.upsert(List.of("a1", "b1"), 0)));
    }
    // A command has many steps, so in a full storm few would end.
    world.weather = dice.chance(0.6) ? storm.milder() : storm;
    deployment.start();
    new Chores(world, new HudiTimeline(world)).keepCompacting();
    if (topic.isPresent()) {
      launch(List.of(0, 1));
      launch(List.of(2));
    } else {
      repeat(4_000, this::write);
      repeat(12_000, this::write);
    }

    repeat(5_000, operator::act);
    world.disk.observe(operator);
    scheduler.after(STORM_MILLIS, this::beginCalm);
  }

  private void repeat(int longestPause, Runnable event) {
    scheduler.after(
        dice.between(0, longestPause),
        () -> {
          if (scheduler.now() < STORM_MILLIS) {
            event.run();
            repeat(longestPause, event);
          }
        });
  }

  private void write() {
    operator.command("writer", actor -> ledger.write(actor, RowChange.any(world)));
  }

  private void launch(List<Integer> partitions) {
    Ingester ingester =
        new Ingester(
            world,
            "ingester" + ingesters.size(),
            topic::orElseThrow,
            partitions,
            () -> launch(partitions));
    ingesters.add(ingester);
    scheduler.after(dice.between(200, World.LEASE_MILLIS), ingester::run);
  }

  private void beginCalm() {
    world.weather = world.weather.calm();
    operator.retire();
    await(
        operator::finishRestore,
        () -> await(this::whyNotAtRest, () -> await(operator::restoreOldest, this::goOn)));
  }

  /** Ingestion catches up, or enough commits follow for archival to pass all that was undone. */
  private void goOn() {
    operator.deleteSavepointsBut(Optional.empty());
    if (topic.isPresent()) {
      launch(Topic.PARTITIONS);
    }
    for (int commit = 0; topic.isEmpty() && commit < 4; commit++) {
      operator.command(
          "writer", actor -> ledger.write(actor, RowChange.append(List.of("a" + dice.uuid()), 0)));
      scheduler.sleep(3_000);
    }
    await(this::whyNotAtRest, this::end);
  }

  private void end() {
    topic.ifPresent(
        source -> {
          Table table = world.faultless().open(Disk.LOCATION);
          Map<Integer, Long> offsets =
              new PositionReader().read(table, table.readTimeline()).in(Topic.NAME).offsets();
          scheduler.require(
              Topic.PARTITIONS.stream()
                  .allMatch(
                      partition ->
                          offsets.getOrDefault(partition, 0L) == source.endAt(Long.MAX_VALUE)),
              "Records are unread.",
              offsets);
          world.note("table", "CAUGHT UP", offsets);
        });
    // A file can leave the timeline between a listing and its reading.
    HistoryCheck.requireAgreement(
        world,
        world.log.history(),
        finding -> finding.toString().contains("before it could be read"));
    scheduler.end();
  }

  private void await(Supplier<Optional<String>> obstacle, Runnable next) {
    long deadline = scheduler.now() + SETTLING_MILLIS;
    for (Optional<String> found = obstacle.get(); !scheduler.isOver(); found = obstacle.get()) {
      if (found.isEmpty()) {
        next.run();
        return;
      }
      scheduler.require(scheduler.now() < deadline, "No rest after ten calm minutes.", found.get());
      scheduler.sleep(3_000);
    }
  }

  private Optional<String> whyNotAtRest() {
    if (operator.isBusy()
        || world.pausedProcesses > 0
        || !ingesters.stream().allMatch(Ingester::hasEnded)) {
      return Optional.of("a process has not ended");
    }
    if (!world.reader.pending().isEmpty()) {
      return Optional.of("pending " + world.reader.pending());
    }
    if (!deployment.hasPublished(world.faultless().open(Disk.LOCATION).readTimeline())) {
      return Optional.of("the event log is behind");
    }
    Optional<String> stray = check.strayFile().map("stray %s"::formatted);
    if (stray.isEmpty()) {
      check.checkAtRest();
    }
    return stray;
  }
}

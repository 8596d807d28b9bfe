package dev.windrow.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.client.TableCreator;
import dev.windrow.client.TableSpec;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.TableProperties;
import dev.windrow.table.Tables;
import dev.windrow.table.timeline.State;
import dev.windrow.table.view.Partitions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One seeded run: a storm of faults while Hudi writes, then a calm in which the table must come to
 * rest, then a last commit that must be clustered.
 */
final class Simulation {
  private static final int STORM_MILLIS = 45_000;
  private static final int SETTLING_MILLIS = 600_000;

  private final World world;
  private final Scheduler scheduler;
  private final Dice dice;
  private final HudiTimeline hudi;
  private final Deployment deployment;
  private final Operator operator;
  private final Chores chores;
  private final Set<String> everCommitted = new HashSet<>();
  private final Tables faultless;
  private final List<Writer> writers = new ArrayList<>();

  Simulation(long seed, Trace trace) {
    world = new World(seed, trace);
    scheduler = world.scheduler;
    dice = world.dice;
    hudi = new HudiTimeline(world);
    deployment = new Deployment(world);
    chores = new Chores(world, hudi);
    ProtocolCheck protocol = new ProtocolCheck(world, chores.check());
    operator = new Operator(world, protocol);
    faultless = world.faultless();
    createTable();
    List.of(protocol, new CompactionCheck(world), new RowCheck(world), operator)
        .forEach(world.disk::observe);
    world.disk.observe(this::noteCommit);
    world.disk.observe(chores.check());
    world.disk.observe(world.writers);
    if (seed % 10 == 7) {
      world.disk.observe(new FlinkJob(world, hudi));
    }
  }

  /** The first violation, if there is one. */
  Optional<Throwable> run() {
    world.note("run", "begins", world.version + " " + world.weather);
    scheduler.after(0, this::beginStorm);
    try (LogWatch logs = new LogWatch(world)) {
      return scheduler.run();
    }
  }

  private void createTable() {
    TableCreator.create(
        faultless.with(
            Map.of(
                "hoodie.table.name",
                "t",
                "hoodie.write.table.version",
                Integer.toString(world.version.number()))),
        Disk.LOCATION,
        TableSpec.of(World.SCHEMA, "id"));
    String properties = new String(world.disk.read(TableProperties.PATH).orElseThrow(), UTF_8);
    world.disk.content(TableProperties.PATH).bytes =
        (properties.replace(
                    "COPY_ON_WRITE", world.isMergeOnRead ? "MERGE_ON_READ" : "COPY_ON_WRITE")
                + "hoodie.table.metadata.partitions=files\n")
            .getBytes(UTF_8);
    World.PARTITIONS.forEach(partition -> Partitions.create(world.disk, partition, hudi.newTime()));
  }

  private void noteCommit(String path, boolean exists) {
    world
        .instantFileAt(path)
        .filter(file -> exists && file.state() == State.COMPLETED && file.action().writesData())
        .filter(file -> world.disk.content(path).isWhole)
        .ifPresent(
            file ->
                world
                    .reader
                    .metadata(file)
                    .writeStats()
                    .forEach(stat -> everCommitted.add(stat.path())));
  }

  private void beginStorm() {
    if (world.hasRings) {
      World.PARTITIONS.forEach(world.rings::createFirst);
      world.disk.observe(new RingCheck(world));
    }
    for (int file = 0; file < (world.hasRings ? Rings.FIRST_BUCKETS : 2); file++) {
      writeEverywhere(Write.Style.INSERT);
    }
    deployment.start();
    List<Write.Style> styles = new ArrayList<>(List.of(Write.Style.INSERT));
    Arrays.stream(Write.Style.values()).filter(style -> dice.chance(0.35)).forEach(styles::add);
    if (world.isMergeOnRead) {
      styles.addAll(List.of(Write.Style.OPTIMISTIC, Write.Style.OPTIMISTIC, Write.Style.TRUSTING));
    }
    if (world.hasRings) {
      styles.removeAll(List.of(Write.Style.INSERT, Write.Style.PACKING, Write.Style.OVERWRITE));
      styles.addAll(List.of(Write.Style.ANNOUNCING, Write.Style.PREFERRED));
    }
    for (String partition : World.PARTITIONS) {
      writers.add(new Writer(world, hudi, partition, styles, STORM_MILLIS));
    }
    writers.forEach(Writer::keepWriting);
    if (!world.housekeeping.isWindrows() && dice.chance(world.requestLagMillis > 0 ? 0.6 : 0.15)) {
      world.disk.observe(new UntimelyWrites(world, hudi, writers));
    }
    HudiServices services = new HudiServices(world, hudi);
    chores.start(faultless, STORM_MILLIS);
    double hudisShare = world.housekeeping.isWindrows() ? 0 : 0.4;
    sometimes(hudisShare, () -> hudi.locked(false, services::clean));
    sometimes(hudisShare, () -> hudi.locked(false, services::archive));
    sometimes(world.hasRings ? 0 : 0.25, () -> hudi.locked(true, services::scheduleClustering));
    sometimes(0.25, () -> hudi.locked(true, services::rollBackAPlan));
    sometimes(world.hasRings ? 0.5 : 0.15, operator::clusterNow);
    if (world.isMergeOnRead) {
      sometimes(0.3, () -> hudi.locked(true, services::scheduleCompaction));
      sometimes(0.15, operator::compactNow);
      sometimes(0.35, world.damage::strike);
      if (dice.chance(0.25)) {
        world.disk.observe(
            (path, exists) -> {
              if (exists
                  && path.endsWith(".compaction.inflight")
                  && scheduler.now() < STORM_MILLIS
                  && dice.chance(0.5)) {
                scheduler.after(
                    dice.between(0, 500), () -> hudi.locked(true, services::rollBackACompaction));
              }
            });
      }
    }
    sometimes(0.05, world.log::erase);
    sometimes(world.weather.fillsDisk() ? 1 : 0, this::fillDisk);
    sometimes(world.weather.stepsClockBack() ? 1 : 0, this::stepClockBack);
    scheduler.after(STORM_MILLIS, this::beginCalm);
  }

  /** In this share of the runs, does something at a few moments of the storm. */
  private void sometimes(double share, Runnable event) {
    for (int times = dice.chance(share) ? dice.between(1, 3) : 0; times > 0; times--) {
      scheduler.after(dice.between(0, STORM_MILLIS), event);
    }
  }

  private void writeEverywhere(Write.Style style) {
    for (String partition : World.PARTITIONS) {
      new Write(world, hudi, partition, style, () -> {}).runAtOnce();
    }
  }

  private void fillDisk() {
    world.isDiskFull = true;
    scheduler.after(dice.between(100, 15_000), () -> world.isDiskFull = false);
  }

  private void stepClockBack() {
    long step = dice.oneOf(List.of(50L, 3_000L, 20_000L, 3_600_000L));
    world.note("clock", "STEPS BACK", step);
    world.clockOffsetMillis -= step;
  }

  private void beginCalm() {
    world.weather = world.weather.calm();
    await(this::whyNotAtRest, scheduler.now() + SETTLING_MILLIS, this::commitOnceMore);
  }

  private void commitOnceMore() {
    if (world.weather.lacksAtomicCreate()) {
      scheduler.end();
      return;
    }
    deployment.restartPlanners();
    // Enough commits for every trigger, with logs among them.
    for (int round = 0; world.isMergeOnRead && round < 3; round++) {
      writeEverywhere(Write.Style.OPTIMISTIC);
    }
    writeEverywhere(world.hasRings ? Write.Style.OPTIMISTIC : Write.Style.INSERT);
    await(
        () -> whyNotClustered().or(this::whyNotAtRest),
        scheduler.now() + SETTLING_MILLIS,
        scheduler::end);
  }

  private void await(Supplier<Optional<String>> obstacle, long deadline, Runnable next) {
    world.damage.mend();
    Optional<String> found = obstacle.get();
    if (found.isEmpty()) {
      new RowCheck(world).check();
      next.run();
    } else {
      scheduler.require(scheduler.now() < deadline, "No rest after ten calm minutes.", found.get());
      scheduler.after(3_000, () -> await(obstacle, deadline, next));
    }
  }

  /** A resize takes only some buckets, so with rings a log compaction may have the last word. */
  private Optional<String> whyNotClustered() {
    if (world.hasRings) {
      return Optional.empty();
    }
    return World.PARTITIONS.stream()
        .filter(partition -> world.reader.liveIn(partition).size() > 1)
        .findFirst()
        .map(partition -> partition + " is not clustered")
        .or(
            () ->
                world.reader.live().stream()
                    .filter(file -> !world.logs.of(file).isEmpty())
                    .findFirst()
                    .map(file -> file.path() + " still has logs"));
  }

  private Optional<String> whyNotAtRest() {
    if (!writers.stream().allMatch(Writer::hasEnded)
        || world.pausedProcesses > 0
        || operator.isBusy()) {
      return Optional.of("a writer, command or paused process has not ended");
    }
    if (!world.reader.pending().isEmpty()) {
      return Optional.of("pending " + world.reader.pending());
    }
    List<String> stray =
        world.disk.below("").stream()
            .filter(path -> !everCommitted.contains(path) && world.instantFileAt(path).isEmpty())
            .filter(path -> !chores.check().isKept(path) && !path.startsWith(Rings.FOLDER))
            // On version 6 a rollback cancels a log and leaves it to the cleaner.
            .filter(path -> world.version.hasSecondLayout() || !Logs.isLog(path))
            .filter(path -> !path.startsWith(Staging.ROOT + "/failed-groups/"))
            .filter(path -> !isNoteOfLiveDamage(path))
            .filter(path -> !path.equals(TableProperties.PATH) && !path.endsWith("_metadata"))
            .toList();
    if (!stray.isEmpty()) {
      return Optional.of("stray " + stray);
    }
    return deployment.hasPublished(faultless.open(Disk.LOCATION).readTimeline())
        ? chores.whyNotAtRest(faultless.open(Disk.LOCATION))
        : Optional.of("the event log is behind");
  }

  /** Health reports damage for as long as the file is live, so its note outlasts the set-aside. */
  private boolean isNoteOfLiveDamage(String path) {
    if (!path.startsWith(Staging.ROOT + "/set-aside/") || path.contains("/undamaged-")) {
      return false;
    }
    String note =
        new String(faultless.open(Disk.LOCATION).storage().read(path).orElseThrow(), UTF_8);
    return world.reader.live().stream().anyMatch(file -> note.contains(file.path()));
  }
}

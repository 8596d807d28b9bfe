package dev.windrow.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.services.archival.Archiver;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.table.Table;
import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.InstantTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A run in fair weather, with the checks of undoing, whose steps and faults a test dictates. */
final class Script {
  /** A version and a type of table. */
  record TableKind(TableVersion version, boolean isMergeOnRead) {
    static List<TableKind> all() {
      return Stream.of(TableVersion.values())
          .flatMap(
              version -> Stream.of(new TableKind(version, false), new TableKind(version, true)))
          .toList();
    }

    private long seed() {
      return LongStream.iterate(World.FIRST_UNDO_SEED, next -> next + 1)
          .filter(
              next -> {
                World world = new World(next, new Trace(false));
                return world.version == version && world.isMergeOnRead == isMergeOnRead;
              })
          .findFirst()
          .orElseThrow();
    }
  }

  final World world;
  final Ledger ledger;
  final UndoCheck check;
  final HudiTimeline hudi;
  private final UndoOperator operator;
  private final Optional<Topic> topic;

  /** Give a topic if the script ingests it, and none if the script writes rows. */
  Script(TableKind kind, Optional<Topic> topic) {
    this.topic = topic;
    world = new World(kind.seed(), new Trace(true));
    world.weather = Weather.FAIR;
    UndoSimulation.createTable(world, topic);
    ledger = new Ledger(world);
    check = new UndoCheck(world, ledger, topic);
    hudi = new HudiTimeline(world);
    operator = new UndoOperator(world, check);
    world.disk.observe(check);
  }

  /** Gives the result of the steps. At a violation it prints the run, and throws. */
  boolean play(String name, BooleanSupplier steps) {
    AtomicBoolean result = new AtomicBoolean();
    world.scheduler.after(
        0,
        () -> {
          result.set(steps.getAsBoolean());
          world.scheduler.end();
        });
    try (LogWatch logs = new LogWatch(world)) {
      world
          .scheduler
          .run()
          .ifPresent(
              violation -> {
                world.trace.lines().forEach(System.out::println);
                throw new AssertionError(
                    "%s, version %s, merge-on-read %s: %s"
                        .formatted(
                            name, world.version, world.isMergeOnRead, violation.getMessage()),
                    violation);
              });
    }
    return result.get();
  }

  Topic topic() {
    return topic.orElseThrow();
  }

  /** Runs a process, which may fail. */
  void attempt(Consumer<Actor> work) {
    operator.command("command", work);
  }

  void succeed(Consumer<Actor> work) {
    assertThat(operator.command("command", work)).isEmpty();
  }

  Consumer<Actor> writing(RowChange change) {
    return actor -> ledger.write(actor, change);
  }

  /** Gives the instant of the write. */
  InstantTime write(RowChange change) {
    succeed(writing(change));
    return latest();
  }

  /** Has each of some writes begin before the next one, and complete after it. */
  void writeNested(List<RowChange> changes) {
    if (changes.size() > 1) {
      Actor slow = new Actor(world, "slow" + changes.size(), silent -> {});
      slow.pauseBefore(
          path -> path.endsWith(".parquet"), () -> writeNested(changes.subList(1, changes.size())));
      assertThat(slow.run(() -> ledger.write(slow, changes.get(0)))).isEmpty();
    } else {
      write(changes.get(0));
    }
  }

  /** The write that completed last. */
  InstantTime latest() {
    List<Ledger.Entry> writes = ledger.standing();
    return writes.get(writes.size() - 1).time();
  }

  void savepoint(InstantTime write) {
    succeed(actor -> ClientServices.clientOf(actor.tables()).savepoint(write.text()));
  }

  void cluster(Actor actor) {
    new TableServiceRunner(open(actor)).run(Clustering.kindFor(open(actor)));
  }

  /** Archives all that may be. */
  void archive(Actor actor) {
    new Chores(world, hudi).compactMetadataTable();
    new Archiver(
            open(actor).tables().with(Map.of("hoodie.keep.max.commits", "1")).open(Disk.LOCATION))
        .run(Duration.ofSeconds(8));
  }

  /** Its process dies with the first new file moved into a partition. Gives the plan. */
  InstantTime leaveClusteringPending() {
    assertThat(
            killAfter(path -> path.startsWith("part=") && path.endsWith(".parquet"), this::cluster))
        .isTrue();
    world.scheduler.sleep(World.STALLED_MILLIS + 1000);
    return world.reader.pending().get(0).time();
  }

  /** Kills a process after the change of a file that passes the test. Returns false if none did. */
  boolean killAfter(Predicate<String> isLast, Consumer<Actor> work) {
    Actor doomed = new Actor(world, "doomed", silent -> {});
    world.disk.observe(
        (path, exists) -> {
          if (world.author.equals(Optional.of(doomed)) && isLast.test(path)) {
            doomed.kill();
          }
        });
    Optional<Throwable> failure = doomed.run(() -> work.accept(doomed));
    assertThat(failure.filter(cause -> !doomed.isDead())).isEmpty();
    world.scheduler.sleep(World.LEASE_MILLIS);
    return doomed.isDead();
  }

  /** A test that is true only the nth time that it is asked, whatever the path. */
  static Predicate<String> step(int number) {
    AtomicInteger left = new AtomicInteger(number);
    return path -> left.decrementAndGet() == 0;
  }

  static Table open(Actor actor) {
    return actor.tables().open(Disk.LOCATION);
  }
}

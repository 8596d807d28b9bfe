package dev.windrow.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.client.TableSpec;
import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.table.Table;
import dev.windrow.table.TableVersion;
import dev.windrow.table.maintenance.FailedWriteCleaner;
import dev.windrow.table.timeline.InstantTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills a command after each of its durable steps in turn, and runs it again. */
class UndoSweepTest {
  enum Command {
    RESTORE,
    ROLLBACK,
    ROLLBACK_OF_FAILED,
    DROP,
    OVERWRITE
  }

  @ParameterizedTest
  @CsvSource({"RESTORE, SIX, true", "ROLLBACK, NINE, false", "DROP, EIGHT, true"})
  void endsRightWhenRunAgainAfterAnyStep(
      Command command, TableVersion version, boolean isMergeOnRead) {
    long seed =
        LongStream.iterate(World.FIRST_UNDO_SEED, next -> next + 1)
            .filter(
                next -> {
                  World world = new World(next, new Trace(false));
                  return world.version == version && world.isMergeOnRead == isMergeOnRead;
                })
            .findFirst()
            .orElseThrow();
    int step = 1;
    while (new Trial(seed, command).isKilledAfter(step)) {
      step++;
    }
    System.out.printf(
        "%s, version %s, merge-on-read %s: %d steps%n", command, version, isMergeOnRead, step - 1);
    assertThat(step).isGreaterThan(5);
  }

  @ParameterizedTest
  @EnumSource
  @Tag("thorough")
  void onEachVersionAndType(Command command) {
    for (TableVersion version : TableVersion.values()) {
      endsRightWhenRunAgainAfterAnyStep(command, version, false);
      endsRightWhenRunAgainAfterAnyStep(command, version, true);
    }
  }

  private static final class Trial {
    private final Trace trace = new Trace(true);
    private final World world;
    private final Command command;
    private final Ledger ledger;
    private final UndoCheck check;
    private final UndoOperator operator;
    private boolean wasKilled;

    Trial(long seed, Command command) {
      this.command = command;
      world = new World(seed, trace);
      world.weather = Weather.FAIR;
      UndoSimulation.createTable(world, TableSpec.of(Topic.SCHEMA, "id"));
      ledger = new Ledger(world);
      check = new UndoCheck(world, ledger, ledger::rows);
      operator = new UndoOperator(world, check);
      world.disk.observe(check);
    }

    boolean isKilledAfter(int step) {
      world.scheduler.after(
          0,
          () -> {
            run(step);
            world.scheduler.end();
          });
      try (LogWatch logs = new LogWatch(world)) {
        world
            .scheduler
            .run()
            .ifPresent(
                violation -> {
                  trace.lines().forEach(System.out::println);
                  throw new AssertionError(
                      "Version %s, merge-on-read %s, step %d: %s"
                          .formatted(
                              world.version, world.isMergeOnRead, step, violation.getMessage()),
                      violation);
                });
      }
      return wasKilled;
    }

    private void run(int step) {
      write(RowChange.append(List.of("a1", "b1"), 1));
      write(RowChange.append(List.of("a2"), 2));
      write(RowChange.upsert(List.of("a1"), 3));
      Map<String, Long> wanted = ledger.rows();
      Consumer<Actor> work = prepare(wanted);
      InstantTime last = latest();
      HistoryCheck everyStep = new HistoryCheck(world);
      HistoryCheck endOnly = new HistoryCheck(world);
      Set<String> before = HistoryCheck.paths(everyStep.check().latest().slices());
      endOnly.look();
      world.disk.observe(
          (path, exists) -> world.instantFileAt(path).ifPresent(file -> everyStep.look()));

      wasKilled = runUntil(changes(step), work);
      everyStep.check();
      succeed(work);

      assertThat(world.acknowledged).isEqualTo(wanted);
      if (command == Command.DROP || command == Command.OVERWRITE) {
        world.scheduler.sleep(World.STALLED_MILLIS + 1000);
        succeed(actor -> FailedWriteCleaner.rollBack(open(actor), Duration.ofMinutes(1)));
      }
      assertThat(world.reader.pending()).isEmpty();
      assertThat(check.strayFile()).isEmpty();
      check.checkAtRest();
      for (HistoryCheck history : List.of(everyStep, endOnly)) {
        assertThat(HistoryCheck.paths(history.check().asOf(last).slices())).isEqualTo(before);
      }
      write(RowChange.upsert(List.of("a1", "b1"), 9));
      check.checkAtRest();
    }

    /** Writes what the command will undo, or takes from the wanted rows what it will replace. */
    private Consumer<Actor> prepare(Map<String, Long> wanted) {
      InstantTime saved = latest();
      return switch (command) {
        case RESTORE -> {
          succeed(actor -> ClientServices.clientOf(actor.tables()).savepoint(saved.text()));
          write(RowChange.upsert(List.of("a1", "b1"), 4));
          if (world.isMergeOnRead) {
            succeed(actor -> new TableServiceRunner(open(actor)).run(new Compaction()));
          }
          write(RowChange.overwrite(Operation.INSERT_OVERWRITE, "b", List.of("b2"), 5));
          leaveClusteringPending();
          yield actor -> check.restore(actor, saved);
        }
        case ROLLBACK -> {
          write(RowChange.upsert(List.of("a1", "b1", "b2"), 4));
          InstantTime bad = latest();
          yield actor -> check.rollBack(actor, bad);
        }
        case ROLLBACK_OF_FAILED -> {
          runUntil(
              path -> path.contains("/draft-") && !world.disk.below(".hoodie/.temp").isEmpty(),
              actor -> ledger.write(actor, RowChange.upsert(List.of("a1", "b1", "b2"), 4)));
          world.scheduler.sleep(World.STALLED_MILLIS + 1000);
          InstantTime failed = world.reader.pending().get(0).time();
          yield actor -> check.rollBack(actor, failed);
        }
        case DROP, OVERWRITE -> {
          RowChange change =
              command == Command.DROP
                  ? RowChange.drop("a")
                  : RowChange.overwrite(Operation.INSERT_OVERWRITE, "a", List.of("a3"), 4);
          change.effect().accept(wanted);
          yield actor -> ledger.write(actor, change);
        }
      };
    }

    /** Its process dies with the first new file moved into a partition. */
    private void leaveClusteringPending() {
      assertThat(
              runUntil(
                  path -> path.startsWith("part=") && path.endsWith(".parquet"),
                  actor ->
                      new TableServiceRunner(open(actor)).run(Clustering.kindFor(open(actor)))))
          .isTrue();
      world.scheduler.sleep(World.STALLED_MILLIS + 1000);
    }

    private static Predicate<String> changes(int count) {
      AtomicInteger left = new AtomicInteger(count);
      return path -> left.decrementAndGet() == 0;
    }

    /**
     * Kills a process after the change of a file that passes the test. Returns false if none did.
     */
    private boolean runUntil(Predicate<String> isLast, Consumer<Actor> work) {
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

    private void write(RowChange change) {
      succeed(actor -> ledger.write(actor, change));
    }

    private void succeed(Consumer<Actor> work) {
      assertThat(operator.command("command", work)).isEmpty();
    }

    private InstantTime latest() {
      List<Ledger.Entry> writes = ledger.standing();
      return writes.get(writes.size() - 1).time();
    }

    private static Table open(Actor actor) {
      return actor.tables().open(Disk.LOCATION);
    }
  }
}

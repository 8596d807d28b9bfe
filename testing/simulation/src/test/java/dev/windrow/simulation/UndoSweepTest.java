package dev.windrow.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.table.TableVersion;
import dev.windrow.table.maintenance.FailedWriteCleaner;
import dev.windrow.table.timeline.InstantTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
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
    Script.TableKind kind = new Script.TableKind(version, isMergeOnRead);
    int step = 1;
    while (isKilledAfter(step, command, new Script(kind, Optional.empty()))) {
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
    for (Script.TableKind kind : Script.TableKind.all()) {
      endsRightWhenRunAgainAfterAnyStep(command, kind.version(), kind.isMergeOnRead());
    }
  }

  private static boolean isKilledAfter(int step, Command command, Script script) {
    return script.play(command + " at step " + step, () -> killAndRunAgain(step, command, script));
  }

  private static boolean killAndRunAgain(int step, Command command, Script script) {
    World world = script.world;
    script.write(RowChange.append(List.of("a1", "b1"), 1));
    script.write(RowChange.append(List.of("a2"), 2));
    script.write(RowChange.upsert(List.of("a1"), 3));
    Map<String, Long> wanted = script.ledger.rows();
    Consumer<Actor> work = prepare(command, script, wanted);
    InstantTime last = script.latest();
    HistoryCheck everyStep = new HistoryCheck(world);
    HistoryCheck endOnly = new HistoryCheck(world);
    Set<String> before = HistoryCheck.paths(everyStep.check().latest().slices());
    endOnly.look();
    world.disk.observe(
        (path, exists) -> world.instantFileAt(path).ifPresent(file -> everyStep.look()));

    boolean wasKilled = script.killAfter(Script.step(step), work);
    everyStep.check();
    script.succeed(work);

    assertThat(world.acknowledged).isEqualTo(wanted);
    if (command == Command.DROP || command == Command.OVERWRITE) {
      world.scheduler.sleep(World.STALLED_MILLIS + 1000);
      script.succeed(
          actor -> FailedWriteCleaner.rollBack(Script.open(actor), Duration.ofMinutes(1)));
    }
    assertThat(world.reader.pending()).isEmpty();
    assertThat(script.check.strayFile()).isEmpty();
    script.check.checkAtRest();
    for (HistoryCheck history : List.of(everyStep, endOnly)) {
      assertThat(HistoryCheck.paths(history.check().asOf(last).slices())).isEqualTo(before);
    }
    script.write(RowChange.upsert(List.of("a1", "b1"), 9));
    script.check.checkAtRest();
    return wasKilled;
  }

  /** Writes what the command will undo, or takes from the wanted rows what it will replace. */
  private static Consumer<Actor> prepare(Command command, Script script, Map<String, Long> wanted) {
    World world = script.world;
    InstantTime saved = script.latest();
    return switch (command) {
      case RESTORE -> {
        script.savepoint(saved);
        script.write(RowChange.upsert(List.of("a1", "b1"), 4));
        if (world.isMergeOnRead) {
          script.succeed(actor -> new TableServiceRunner(Script.open(actor)).run(new Compaction()));
        }
        script.write(RowChange.overwrite(Operation.INSERT_OVERWRITE, "b", List.of("b2"), 5));
        script.leaveClusteringPending();
        yield actor -> script.check.restore(actor, saved);
      }
      case ROLLBACK -> {
        InstantTime bad = script.write(RowChange.upsert(List.of("a1", "b1", "b2"), 4));
        yield actor -> script.check.rollBack(actor, bad);
      }
      case ROLLBACK_OF_FAILED -> {
        script.killAfter(
            path -> path.contains("/draft-") && !world.disk.below(".hoodie/.temp").isEmpty(),
            script.writing(RowChange.upsert(List.of("a1", "b1", "b2"), 4)));
        world.scheduler.sleep(World.STALLED_MILLIS + 1000);
        InstantTime failed = world.reader.pending().get(0).time();
        yield actor -> script.check.rollBack(actor, failed);
      }
      case DROP, OVERWRITE -> {
        RowChange change =
            command == Command.DROP
                ? RowChange.drop("a")
                : RowChange.overwrite(Operation.INSERT_OVERWRITE, "a", List.of("a3"), 4);
        change.effect().accept(wanted);
        yield script.writing(change);
      }
    };
  }
}

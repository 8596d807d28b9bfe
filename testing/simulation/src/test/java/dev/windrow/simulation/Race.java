package dev.windrow.simulation;

import dev.windrow.client.Operation;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Two jobs that random runs seldom bring together at the right moment. The first is paused before
 * each of its durable steps in turn, while the second runs. It is public so that a copy with one
 * check removed can be called.
 */
public enum Race {
  UPSERT_AND_ROLLBACK_OF_A_DROP,
  RESTORE_AND_COMMITTER,
  RESTORE_OF_OVERTAKEN_WRITES_AND_ARCHIVAL,
  RESTORE_OF_HANDED_OVER_OFFSETS_AND_ARCHIVAL,
  ROLLBACK_AND_ARCHIVAL,
  ROLLBACK_OF_THE_OLDEST_WRITE_AND_READER,
  ROLLBACK_AND_HUDIS_PLAN,
  OVERWRITE_AND_CLUSTERING,
  OVERWRITE_AND_TRUSTING_WRITE,
  OVERWRITE_AND_HUDIS_PLAN,
  OVERWRITE_AND_HUDIS_CLUSTERING,
  DROP_AND_CLUSTERING,
  DROP_AND_ANNOUNCED_WRITE,
  DROP_AND_HUDIS_CLUSTERING,
  DROP_AND_HUDIS_COMPACTION;

  private static final String PARTITION = "part=a";

  private record Rivals(Consumer<Actor> first, Runnable second, Runnable afterwards) {
    Rivals(Consumer<Actor> first, Runnable second) {
      this(first, second, () -> {});
    }
  }

  /** Throws at the first violation. */
  public static void runAll() {
    for (Script.TableKind kind : Script.TableKind.all()) {
      Stream.of(values()).filter(race -> race.suits(kind)).forEach(race -> race.runOn(kind));
    }
  }

  boolean suits(Script.TableKind kind) {
    return this != DROP_AND_HUDIS_COMPACTION || kind.isMergeOnRead();
  }

  /** Gives the number of steps at which the first job was paused. */
  int runOn(Script.TableKind kind) {
    int step = 1;
    while (isPausedAt(step, kind)) {
      step++;
    }
    return step - 1;
  }

  private boolean isPausedAt(int step, Script.TableKind kind) {
    Optional<Topic> topic =
        Optional.of(new Topic(0, 0, false))
            .filter(any -> this == RESTORE_OF_HANDED_OVER_OFFSETS_AND_ARCHIVAL);
    Script script = new Script(kind, topic);
    return script.play(
        this + " at step " + step,
        () -> {
          Rivals rivals = prepare(script);
          AtomicBoolean wasPaused = new AtomicBoolean();
          script.attempt(
              actor -> {
                actor.pauseBefore(
                    Script.step(step),
                    () -> {
                      wasPaused.set(true);
                      rivals.second.run();
                    });
                rivals.first.accept(actor);
              });
          script
              .check
              .restoring()
              .ifPresent(saved -> script.succeed(actor -> script.check.restore(actor, saved)));
          rivals.afterwards.run();
          script.check.checkAtRest();
          return wasPaused.get();
        });
  }

  private Rivals prepare(Script script) {
    Consumer<Actor> drop = script.writing(RowChange.drop("a"));
    Consumer<Actor> overwrite =
        script.writing(RowChange.overwrite(Operation.INSERT_OVERWRITE, "a", List.of("a3"), 4));
    Runnable clustering = () -> script.attempt(script::cluster);
    Runnable archival = () -> script.attempt(script::archive);
    return switch (this) {
      case UPSERT_AND_ROLLBACK_OF_A_DROP -> {
        fill(script);
        InstantTime dropped = script.write(RowChange.drop("a"));
        yield new Rivals(
            script.writing(RowChange.upsert(List.of("a1"), 4)),
            () -> script.attempt(rollback(script, dropped)));
      }
      case RESTORE_AND_COMMITTER -> {
        InstantTime saved = fill(script);
        script.savepoint(saved);
        InstantTime plan = script.leaveClusteringPending();
        yield new Rivals(
            restore(script, saved),
            () -> {
              script.attempt(actor -> new ClientServices().finish(Script.open(actor), plan));
              script.attempt(actor -> new ClientServices().cancel(Script.open(actor), plan));
            });
      }
      case RESTORE_OF_OVERTAKEN_WRITES_AND_ARCHIVAL -> {
        fill(script);
        script.writeNested(List.of(append("a4"), append("a5"), append("a6")));
        List<Ledger.Entry> writes = script.ledger.standing();
        InstantTime saved = writes.get(writes.size() - 3).time();
        script.savepoint(saved);
        script.write(append("a7"));
        yield new Rivals(
            restore(script, saved), archival, () -> script.succeed(restore(script, saved)));
      }
      case RESTORE_OF_HANDED_OVER_OFFSETS_AND_ARCHIVAL -> {
        script.succeed(actor -> Handover.ingest(script, actor));
        InstantTime readOn = script.ledger.standing().get(1).time();
        script.savepoint(readOn);
        yield new Rivals(restore(script, readOn), archival);
      }
      case ROLLBACK_AND_ARCHIVAL -> {
        fill(script);
        yield new Rivals(rollback(script, script.write(append("a4"))), archival);
      }
      case ROLLBACK_OF_THE_OLDEST_WRITE_AND_READER -> {
        script.writeNested(List.of(RowChange.append(List.of("a1", "b1"), 1), append("a2")));
        yield new Rivals(
            rollback(script, script.latest()), () -> script.attempt(script.check::read));
      }
      case ROLLBACK_AND_HUDIS_PLAN ->
          new Rivals(
              rollback(script, fill(script)),
              () -> HudiJob.PLANNED_CLUSTERING.begin(script, PARTITION));
      case OVERWRITE_AND_CLUSTERING -> onFilled(script, overwrite, clustering);
      case OVERWRITE_AND_HUDIS_CLUSTERING -> {
        script.write(append("a1"));
        yield new Rivals(overwrite, () -> HudiJob.clusterAtOnce(script, PARTITION));
      }
      case OVERWRITE_AND_TRUSTING_WRITE -> onFilled(script, overwrite, HudiJob.TRUSTING_WRITE);
      case OVERWRITE_AND_HUDIS_PLAN -> onFilled(script, overwrite, HudiJob.PLANNED_CLUSTERING);
      case DROP_AND_CLUSTERING -> onFilled(script, drop, clustering);
      case DROP_AND_ANNOUNCED_WRITE -> onFilled(script, drop, HudiJob.ANNOUNCED_WRITE);
      case DROP_AND_HUDIS_CLUSTERING -> onFilled(script, drop, HudiJob.RUNNING_CLUSTERING);
      case DROP_AND_HUDIS_COMPACTION -> onFilled(script, drop, HudiJob.PLANNED_COMPACTION);
    };
  }

  private static Rivals onFilled(Script script, Consumer<Actor> first, HudiJob second) {
    return onFilled(script, first, () -> second.begin(script, PARTITION));
  }

  private static Rivals onFilled(Script script, Consumer<Actor> first, Runnable second) {
    fill(script);
    return new Rivals(first, second);
  }

  /** Gives the last of three writes, which is an update. */
  private static InstantTime fill(Script script) {
    script.write(RowChange.append(List.of("a1", "b1"), 1));
    script.write(append("a2"));
    return script.write(RowChange.upsert(List.of("a1", "a2"), 3));
  }

  private static RowChange append(String key) {
    return RowChange.append(List.of(key), 2);
  }

  private static Consumer<Actor> restore(Script script, InstantTime saved) {
    return actor -> script.check.restore(actor, saved);
  }

  private static Consumer<Actor> rollback(Script script, InstantTime write) {
    return actor -> script.check.rollBack(actor, write);
  }
}

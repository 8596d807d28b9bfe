package dev.windrow.simulation;

import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Runs {@code windrow savepoint}, {@code restore} and {@code rollback}, each in a process of its
 * own.
 */
final class UndoOperator implements Disk.Observer {
  private final World world;
  private final Dice dice;
  private final UndoCheck check;
  private int commands;
  private int running;
  private boolean isRetired;

  UndoOperator(World world, UndoCheck check) {
    this.world = world;
    this.dice = world.dice;
    this.check = check;
  }

  boolean isBusy() {
    return running > 0;
  }

  void retire() {
    isRetired = true;
  }

  /** Some commands come close behind another process's step, where they can do most harm. */
  @Override
  public void changed(String path, boolean exists) {
    if (exists
        && world.instantFileAt(path).isPresent()
        && dice.chance(world.weather.cancels() / 3)) {
      world.scheduler.after(
          dice.between(0, dice.chance(0.3) ? 2 * World.LEASE_MILLIS : 50), this::act);
    }
  }

  void act() {
    List<InstantTime> writes =
        world.reader.completedWrites().stream().map(InstantFile::time).toList();
    if (isRetired || writes.isEmpty()) {
      return;
    }
    InstantTime write = dice.chance(0.8) ? writes.get(writes.size() - 1) : dice.oneOf(writes);
    world.scheduler.after(dice.between(0, 300), () -> command("reader", check::read));
    List<InstantTime> savepoints = savepoints();
    List<InstantTime> pending =
        world.reader.pending().stream()
            .filter(file -> file.action().writesData())
            .map(InstantFile::time)
            .toList();
    if (check.restoring().isPresent() && dice.chance(0.7)) {
      world.note("operator", "RESTORES AGAIN", "");
      finishRestore();
    } else if (dice.chance(savepoints.isEmpty() ? 0.3 : 0.1)) {
      command(
          "savepoint", actor -> ClientServices.clientOf(actor.tables()).savepoint(write.text()));
    } else if (!savepoints.isEmpty() && dice.chance(0.5)) {
      restore(dice.oneOf(savepoints));
    } else if (!savepoints.isEmpty() && dice.chance(0.2)) {
      deleteSavepoint(dice.oneOf(savepoints));
    } else {
      InstantTime target = !pending.isEmpty() && dice.chance(0.4) ? dice.oneOf(pending) : write;
      command("rollback", actor -> check.rollBack(actor, target));
    }
  }

  /** Runs a restore again that was cut short, and says why if it is still pending. */
  Optional<String> finishRestore() {
    return isRetired && isBusy()
        ? Optional.of("a command has not ended")
        : check.restoring().flatMap(this::restore);
  }

  /** Goes back to the oldest savepoint, if there is one, and says why if that fails. */
  Optional<String> restoreOldest() {
    Optional<InstantTime> oldest = savepoints().stream().findFirst();
    deleteSavepointsBut(oldest);
    return oldest.flatMap(this::restore);
  }

  void deleteSavepointsBut(Optional<InstantTime> kept) {
    world.reader.timeline().stream()
        .filter(file -> file.action() == Action.SAVEPOINT)
        .map(InstantFile::time)
        .distinct()
        .filter(time -> !kept.equals(Optional.of(time)))
        .forEach(this::deleteSavepoint);
  }

  private Optional<String> restore(InstantTime savepoint) {
    return command("restore", actor -> check.restore(actor, savepoint));
  }

  private void deleteSavepoint(InstantTime savepoint) {
    command(
        "savepoint",
        actor -> ClientServices.clientOf(actor.tables()).deleteSavepoint(savepoint.text()));
  }

  private List<InstantTime> savepoints() {
    return world.reader.timeline().stream()
        .filter(file -> file.action() == Action.SAVEPOINT && file.state() == State.COMPLETED)
        .map(InstantFile::time)
        .toList();
  }

  /** Runs a process, and gives its failure. */
  Optional<String> command(String name, Consumer<Actor> work) {
    Actor actor = new Actor(world, name + commands++, silent -> {});
    running++;
    try {
      return actor.run(() -> work.accept(actor)).map(Throwable::toString);
    } finally {
      running--;
    }
  }
}

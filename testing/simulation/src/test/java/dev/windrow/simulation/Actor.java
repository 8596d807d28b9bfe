package dev.windrow.simulation;

import dev.windrow.table.Platform;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.parquet.schema.Type.Repetition;

/** One process of Windrow's, which can be delayed, paused or killed at any of its steps. */
final class Actor implements Platform {
  /** Unwinds a killed process. Whatever catches it finds that no further step works. */
  static final class Death extends Error {
    Death() {
      super(null, null, false, false);
    }
  }

  /** Reads go wrong less often than writes, since there are many more. */
  private static final double READ_WEIGHT = 0.1;

  private final World world;
  private final String name;
  private final Consumer<Actor> onSilence;
  private final Tables tables;
  private boolean isDead;
  private boolean isHeld;
  private long pausedUntil;
  private Consumer<String> beforeChange = path -> {};

  /** The last argument hears when the process dies or is paused. */
  Actor(World world, String name, Consumer<Actor> onSilence) {
    this.world = world;
    this.name = name;
    this.onSilence = onSilence;
    Storage storage = new FaultyStorage(world, this);
    tables = new Tables(world.settings, location -> storage, this, world.listing.bridgeOf(this));
  }

  Tables tables() {
    return tables;
  }

  boolean isDead() {
    return isDead || world.scheduler.isOver();
  }

  /**
   * Runs one piece of the process's work. Expected failures end it, as in the service loop, and are
   * returned.
   */
  Optional<Throwable> run(Runnable work) {
    try {
      awaitTurn();
      work.run();
      return Optional.empty();
    } catch (Death | WindrowException cutShort) {
      world.note(this, "stops:", cutShort);
      return Optional.of(cutShort);
    }
  }

  /** A point before or after a read. */
  void glance() {
    step(READ_WEIGHT);
  }

  /** A point before or after a durable step. */
  void step() {
    step(1);
  }

  /** Such a point, at a file. */
  void step(String verb, String path, boolean hasLanded) {
    if (!hasLanded) {
      beforeChange.accept(path);
    }
    for (HotSpot spot : world.weather.hotSpots()) {
      if (spot.isAt(verb, path, hasLanded) && !isDead() && world.dice.chance(0.35)) {
        suffer(spot.fault());
      }
    }
    step();
  }

  private void step(double weight) {
    awaitTurn();
    world.scheduler.tick();
    Weather weather = world.weather;
    if (world.dice.chance(weight * weather.hiccups())) {
      suffer(HotSpot.Fault.HICCUP);
    } else if (world.dice.chance(weight * weather.pauses())) {
      suffer(HotSpot.Fault.PAUSE);
    } else if (world.dice.chance(weight * weather.crashes())) {
      suffer(HotSpot.Fault.CRASH);
    } else if (world.dice.chance(weight * weather.errors())) {
      suffer(HotSpot.Fault.ERROR);
    }
  }

  private void suffer(HotSpot.Fault fault) {
    Dice dice = world.dice;
    switch (fault) {
      case HICCUP -> world.scheduler.sleep(dice.between(1, dice.chance(0.3) ? 1500 : 100));
      case PAUSE -> pause(dice.between(World.LEASE_MILLIS, 4 * World.LEASE_MILLIS));
      case CRASH -> kill();
      case ERROR -> {
        world.note(this, "ERROR", "");
        throw new StorageException("reach", "storage", new IOException("connection reset"));
      }
    }
    awaitTurn();
  }

  /** Stands still, heartbeat and all, before the first change that passes the test. */
  void pauseBefore(Predicate<String> isChosen, Runnable meanwhile) {
    beforeChange =
        path -> {
          if (isChosen.test(path)) {
            beforeChange = later -> {};
            world.note(this, "PAUSE", path);
            isHeld = true;
            meanwhile.run();
            isHeld = false;
          }
        };
  }

  void kill() {
    if (!isDead) {
      isDead = true;
      world.note(this, "CRASH", "");
      onSilence.accept(this);
    }
  }

  private void pause(long millis) {
    world.note(this, "PAUSE", millis);
    pausedUntil = world.scheduler.now() + millis;
    world.pausedProcesses++;
    world.scheduler.after(millis, () -> world.pausedProcesses--);
    onSilence.accept(this);
  }

  private void awaitTurn() {
    while (!isDead() && world.scheduler.now() < pausedUntil) {
      world.scheduler.sleep(pausedUntil - world.scheduler.now());
    }
    if (isDead()) {
      throw new Death();
    }
  }

  @Override
  public Instant now() {
    return world.clock();
  }

  @Override
  public void sleep(Duration time) {
    world.scheduler.sleep(time.toMillis());
    awaitTurn();
  }

  @Override
  public UUID randomUuid() {
    return world.dice.uuid();
  }

  @Override
  public Repetition repeat(Duration period, Runnable step) {
    AtomicBoolean isClosed = new AtomicBoolean();
    repeat(period.toMillis(), step, isClosed);
    return () -> isClosed.set(true);
  }

  private void repeat(long period, Runnable step, AtomicBoolean isClosed) {
    world.scheduler.after(
        period,
        () -> {
          if (!isClosed.get() && !isDead()) {
            if (!isHeld) {
              run(step);
            }
            repeat(period, step, isClosed);
          }
        });
  }

  @Override
  public String toString() {
    return name;
  }
}

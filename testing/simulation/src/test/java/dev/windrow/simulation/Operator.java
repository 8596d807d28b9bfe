package dev.windrow.simulation;

import dev.windrow.committer.Cancellation;
import dev.windrow.committer.Committer;
import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.compaction.LogCompaction;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.table.Table;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.InstantTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs {@code windrow cancel}, {@code cluster} and {@code compact} beside the services. */
final class Operator implements Disk.Observer {
  private final World world;
  private final ProtocolCheck protocol;
  private int commands;
  private int running;

  Operator(World world, ProtocolCheck protocol) {
    this.world = world;
    this.protocol = protocol;
  }

  boolean isBusy() {
    return running > 0;
  }

  /** Cancels come close behind the steps of a commit, where they can do most harm. */
  @Override
  public void changed(String path, boolean exists) {
    boolean isStep =
        path.endsWith(".json") || path.endsWith(".CREATE") || path.endsWith(".requested");
    if (exists && isStep && world.dice.chance(world.weather.cancels() / 3)) {
      world.scheduler.after(
          world.dice.between(0, world.dice.chance(0.3) ? 2 * World.LEASE_MILLIS : 30),
          () ->
              world.reader.allPendingPlans().keySet().stream().findFirst().ifPresent(this::cancel));
    }
  }

  private void cancel(InstantTime plan) {
    command(
        "cancel",
        actor -> {
          Table table = actor.tables().open(Disk.LOCATION);
          Duration patience = table.settings().get(TableSettings.LOCK_WAIT);
          if (new Cancellation(table, plan, false).run(patience)) {
            world.note(actor, "CANCELLED", plan);
            protocol.cancelled(plan);
          }
          new Committer(table, patience).clearUp(messages -> {});
        });
  }

  void clusterNow() {
    command(
        "cluster",
        actor -> {
          Table table =
              actor.tables().with(world.hasRings ? Rings.MERGING : Map.of()).open(Disk.LOCATION);
          new TableServiceRunner(table).run(Clustering.kindFor(table));
        });
  }

  void compactNow() {
    PlanKind kind = world.dice.oneOf(List.of(new Compaction(), new LogCompaction()));
    command(
        "compact", actor -> new TableServiceRunner(actor.tables().open(Disk.LOCATION)).run(kind));
  }

  private void command(String name, Consumer<Actor> work) {
    Actor actor = new Actor(world, name + commands++, silent -> {});
    running++;
    actor.run(() -> work.accept(actor));
    running--;
  }
}

package dev.windrow.simulation;

import dev.windrow.services.staging.Staging;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Begins writes at the worst moments, which random pauses seldom hit: just before a compaction is
 * planned, just before a plan completes, and as the rewrite of a group fails.
 */
record UntimelyWrites(World world, HudiTimeline hudi, List<Writer> writers)
    implements Disk.Observer {
  /** A plan on an object store keeps out of a steady writer's pauses, so these must end in time. */
  private static final long LAST_EMPTY_COMMIT_MILLIS = 180_000;

  @Override
  public void changed(String path, boolean exists) {
    if (exists && path.equals(HudiTimeline.LOCK) && isCritical() && world.dice.chance(0.7)) {
      world.dice.oneOf(writers).writeNow(Write.Style.PREFERRED);
    } else if (exists && path.endsWith("/winners.json") && world.damage.hasStruck()) {
      announceWrites();
    } else if (exists
        && path.endsWith("/winners.json")
        && world.scheduler.now() < LAST_EMPTY_COMMIT_MILLIS
        && world.dice.chance(0.3)) {
      Optional<Actor> committer = world.author;
      world.author = Optional.empty();
      hudi.locked(false, this::commitNothing);
      world.author = committer;
    } else if (exists && path.endsWith("/failure.json") && world.damage.hasStruck()) {
      announceWrites();
    }
  }

  private void announceWrites() {
    world.scheduler.after(
        0, () -> writers.forEach(writer -> writer.writeNow(Write.Style.ANNOUNCING)));
  }

  /** As an idle stream does. The completion of a plan must then be dated after this commit. */
  private void commitNothing() {
    InstantTime time = hudi.newTime();
    Action action = world.isMergeOnRead ? Action.DELTA_COMMIT : Action.COMMIT;
    CommitMetadata commit =
        new CommitMetadata(
            "INSERT",
            List.of(),
            List.of(),
            Map.of(CommitMetadata.SCHEMA_KEY, World.SCHEMA.toString()));
    hudi.put(InstantFile.requested(time, action), new byte[0]);
    hudi.put(InstantFile.inflight(time, action), new byte[0]);
    hudi.complete(time, action, CommitCodec.encode(commit, action, world.version));
  }

  private boolean isCritical() {
    if (world.requestLagMillis == 0) {
      return false; // Such a writer requests its instant before anybody else takes a step.
    }
    return (world.isMergeOnRead
            && world.author.filter(actor -> actor.toString().startsWith("planner")).isPresent())
        || world.disk.below(Staging.ROOT).stream().anyMatch(path -> path.endsWith("/winners.json"));
  }
}

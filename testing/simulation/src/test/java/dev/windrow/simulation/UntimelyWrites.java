package dev.windrow.simulation;

import dev.windrow.services.staging.Staging;
import java.util.List;

/**
 * Begins writes at the worst moments, which random pauses seldom hit: just before a compaction is
 * planned, just before a plan completes, and as the rewrite of a group fails.
 */
record UntimelyWrites(World world, List<Writer> writers) implements Disk.Observer {
  @Override
  public void changed(String path, boolean exists) {
    if (exists && path.equals(HudiTimeline.LOCK) && isCritical() && world.dice.chance(0.7)) {
      world.dice.oneOf(writers).writeNow(Write.Style.PREFERRED);
    } else if (exists && path.endsWith("/failure.json") && world.damage.hasStruck()) {
      world.scheduler.after(
          0, () -> writers.forEach(writer -> writer.writeNow(Write.Style.ANNOUNCING)));
    }
  }

  private boolean isCritical() {
    return (world.isMergeOnRead
            && world.author.filter(actor -> actor.toString().startsWith("planner")).isPresent())
        || world.disk.below(Staging.ROOT).stream().anyMatch(path -> path.endsWith("/winners.json"));
  }
}

package dev.windrow.simulation;

import dev.windrow.services.staging.Staging;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.FileGroupId;
import java.util.HashSet;
import java.util.Set;

/** Base files with a page that executors cannot read, until an operator mends them in the calm. */
final class Damage {
  private final World world;
  private final Set<FileGroupId> groups = new HashSet<>();

  Damage(World world) {
    this.world = world;
  }

  /** The damage stays with the file group, since a copy of the file has it too. */
  void strike() {
    FileGroupId group = world.dice.oneOf(world.reader.live()).group();
    world.note("disk", "DAMAGES", group);
    groups.add(group);
  }

  boolean hasStruck() {
    return !groups.isEmpty();
  }

  boolean afflicts(FileGroupId group) {
    return groups.contains(group);
  }

  void meet(Actor actor, String path) {
    if (actor.toString().startsWith("executor")
        && path.endsWith(".parquet")
        && groups.stream().anyMatch(group -> path.startsWith(group.pathOf(group.fileId() + "_")))) {
      throw new WindrowException(path + " has a damaged page.");
    }
  }

  /** Also deletes the notes that set files aside, which a slow committer can write at any time. */
  void mend() {
    groups.clear();
    world.disk.below(Staging.ROOT + "/set-aside").stream()
        .filter(path -> path.contains("/lasting-"))
        .forEach(world.disk::delete);
  }
}

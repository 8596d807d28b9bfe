package dev.windrow.simulation;

import dev.windrow.services.staging.Staging;
import dev.windrow.table.metadata.RollbackCodec;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.transaction.Markers;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the models of Hudi's jobs do to the timeline and the lock. Their storage never fails. */
final class HudiTimeline {
  static final String LOCK = ".hoodie/lock";

  private final World world;
  private final Set<InstantTime> everUsed = new HashSet<>();

  HudiTimeline(World world) {
    this.world = world;
    world.disk.observe(
        (path, exists) -> world.instantFileAt(path).ifPresent(file -> everUsed.add(file.time())));
  }

  /**
   * Takes Hudi's lock file, holds it a while, and acts.
   *
   * @param isExclusive whether the job relies on the lock alone. Hudi cannot shut out a holder that
   *     was paused between its last check and its rename, so the model does that for such a job.
   */
  void locked(boolean isExclusive, Runnable action) {
    if (!world.disk.createIfAbsent(LOCK, new byte[0])) {
      world.scheduler.after(world.dice.between(50, 700), () -> locked(isExclusive, action));
      return;
    }
    Disk.Content mine = world.disk.content(LOCK);
    world.scheduler.after(
        world.dice.between(0, 300),
        () -> {
          if (world.disk.content(LOCK) != mine) {
            locked(isExclusive, action);
            return;
          }
          if (isExclusive) {
            discardDrafts();
          }
          action.run();
          world.disk.delete(LOCK);
        });
  }

  void discardDrafts() {
    world.disk.below(Staging.ROOT).stream()
        .filter(path -> path.contains("/draft-"))
        .forEach(world.disk::delete);
  }

  InstantTime newTime() {
    LocalDateTime time = LocalDateTime.ofInstant(world.clock(), ZoneOffset.UTC);
    for (InstantFile file : world.reader.timeline()) {
      LocalDateTime latest = file.completion().orElse(file.time()).toDateTime().orElseThrow();
      // Windrow goes one millisecond past the latest, and may be about to publish that.
      time = time.isAfter(latest.plus(Duration.ofMillis(1))) ? time : latest.plusSeconds(1);
    }
    while (!everUsed.add(InstantTime.of(time))) {
      time = time.plus(Duration.ofMillis(7));
    }
    return InstantTime.of(time);
  }

  void put(InstantFile file, byte[] content) {
    world.note("hudi", "publishes", file);
    world.disk.createIfAbsent(world.pathOf(file), content);
  }

  void complete(InstantTime time, Action action, byte[] content) {
    Optional<InstantTime> completion =
        world.version.hasSecondLayout() ? Optional.of(newTime()) : Optional.empty();
    put(InstantFile.completed(time, action, completion), content);
  }

  /** Hudi finds a plan's files by their markers, and knows nothing of Windrow's staging. */
  void rollBack(InstantTime target, List<String> files) {
    RollbackPlan plan = new RollbackPlan(newTime(), target, "commit", files);
    put(
        InstantFile.requested(plan.time(), Action.ROLLBACK),
        RollbackCodec.encodePlan(plan, List.of(), world.disk));
    put(InstantFile.inflight(plan.time(), Action.ROLLBACK), new byte[0]);
    files.forEach(world.disk::delete);
    world.listing.undo(target);
    complete(
        plan.time(),
        Action.ROLLBACK,
        RollbackCodec.encodeMetadata(plan, Map.of(), Duration.ZERO, world.disk));
    if (world.reader.isCompaction(target)) {
      world.disk.delete(world.pathOf(InstantFile.inflight(target, Action.COMPACTION)));
    } else {
      remove(target);
    }
    new Markers(world.disk, target).deleteAll();
  }

  /** The completed file goes last. */
  void remove(InstantTime time) {
    world.reader.filesOf(time).stream()
        .sorted(Comparator.comparing(file -> file.state() == State.COMPLETED))
        .forEach(file -> world.disk.delete(world.pathOf(file)));
  }
}

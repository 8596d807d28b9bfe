package dev.windrow.simulation;

import java.util.List;

/** Writes to one partition, one write at a time, so that it conflicts only with Windrow. */
final class Writer {
  private final World world;
  private final HudiTimeline hudi;
  private final String partition;
  private final List<Write.Style> styles;
  private final long lastStart;
  private int begun;
  private boolean isResting;
  private boolean hasEnded;

  Writer(
      World world, HudiTimeline hudi, String partition, List<Write.Style> styles, long lastStart) {
    this.world = world;
    this.hudi = hudi;
    this.partition = partition;
    this.styles = styles;
    this.lastStart = lastStart;
  }

  /** Begins the next write after a pause. */
  void keepWriting() {
    isResting = true;
    int before = begun;
    world.scheduler.after(
        world.dice.between(0, world.isMergeOnRead ? 9_000 : 16_000),
        () -> {
          if (begun == before) {
            writeNow(world.dice.oneOf(styles));
          }
        });
  }

  /** Cuts the pause short. It does nothing during a write. */
  void writeNow(Write.Style style) {
    if (!isResting) {
      return;
    }
    isResting = false;
    begun++;
    hasEnded = world.scheduler.now() >= lastStart;
    if (!hasEnded) {
      new Write(world, hudi, partition, style, this::keepWriting).start();
    }
  }

  boolean hasEnded() {
    return hasEnded;
  }
}

package dev.windrow.simulation;

import java.util.Map;
import java.util.TreeMap;

/** After each change a reader sees exactly the acknowledged rows, by listing or by metadata. */
record RowCheck(World world) implements Disk.Observer {
  @Override
  public void changed(String path, boolean exists) {
    if (path.endsWith(".parquet") || Logs.isLog(path) || world.instantFileAt(path).isPresent()) {
      try {
        check();
      } catch (RuntimeException unreadable) {
        world.scheduler.fail(new AssertionError("A reader fails after " + path, unreadable));
      }
    }
  }

  void check() {
    Map<String, Long> seen = new TreeMap<>();
    for (Reader.Version file : world.reader.live()) {
      world.scheduler.require(
          world.listing.lists(file.instant(), file.path()),
          "The metadata table lacks a live file.",
          file.path());
      for (Logs.Log log : world.logs.of(file)) {
        for (LogFormat.Block block : world.logs.committedBlocks(log)) {
          world.scheduler.require(
              world.listing.lists(block.instant(), log.path()) || isListedCopy(log),
              "The metadata table lacks a live log.",
              log.path());
        }
      }
      for (Reader.Row row : world.logs.rowsOf(file)) {
        world.scheduler.require(
            seen.put(row.key(), row.value()) == null, "A row is doubled.", row, file.path());
      }
    }
    world.scheduler.require(
        seen.equals(world.acknowledged),
        "Rows differ: seen, acknowledged.",
        seen,
        world.acknowledged);
  }

  /** A compaction lists the copy of a log. Until it completes, the original serves readers. */
  private boolean isListedCopy(Logs.Log log) {
    return !log.path().endsWith("_0-1-1")
        && world.reader.isCompaction(log.named())
        && (!world.logs.hasCompleted(log.named()) || world.listing.lists(log.named(), log.path()));
  }
}

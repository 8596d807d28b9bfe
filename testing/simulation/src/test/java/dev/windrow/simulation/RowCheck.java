package dev.windrow.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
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
    List<Reader.Version> live = world.reader.live();
    requireListed(live);
    requireRows(live);
  }

  /** A zombie can create a file behind archival, but it must never finish one. */
  void checkFinishedFiles() {
    requireRows(
        world.reader.live(
            world.reader.committed().stream()
                .filter(file -> world.logs.hasCompleted(file.instant()) || hasFooter(file))
                .toList()));
  }

  private boolean hasFooter(Reader.Version file) {
    byte[] bytes = world.disk.content(file.path()).bytes;
    return bytes.length > 4 && new String(bytes, bytes.length - 4, 4, UTF_8).equals("PAR1");
  }

  void requireListed(List<Reader.Version> live) {
    for (Reader.Version file : live) {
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
    }
  }

  private void requireRows(List<Reader.Version> live) {
    Map<String, Long> seen = new TreeMap<>();
    for (Reader.Version file : live) {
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

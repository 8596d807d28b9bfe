package dev.windrow.simulation;

import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.State;
import java.util.List;

/**
 * Holds each change by Windrow to a compaction against what sets it apart: the plan stays, and each
 * round publishes its own winners.
 */
final class CompactionCheck implements Disk.Observer {
  private final World world;

  CompactionCheck(World world) {
    this.world = world;
  }

  @Override
  public void changed(String path, boolean exists) {
    if (world.author.isEmpty()) {
      return;
    }
    if (exists && path.contains("/rest-")) {
      world.note("table", "COMPACTION RESTS", path);
    }
    if (exists && path.contains("/retry-")) {
      world.note("table", "COMPACTION RETRIED", path);
    }
    world
        .instantFileAt(path)
        .filter(file -> world.reader.isCompaction(file.time()))
        .ifPresent(
            file -> {
              if (!exists) {
                world.scheduler.require(
                    file.state() != State.REQUESTED
                        || world.reader.has(file.time(), State.COMPLETED),
                    "A compaction's plan was removed.",
                    file);
              } else if (file.state() == State.COMPLETED) {
                completed(file);
              }
            });
  }

  private void completed(InstantFile file) {
    world.note("table", "COMPACTED", file.time());
    List<String> listed =
        world.reader.metadata(file).writeStats().stream()
            .filter(stat -> !stat.isLog())
            .map(WriteStat::path)
            .sorted()
            .toList();
    world.scheduler.require(
        world.reader.versions().stream()
            .filter(version -> version.instant().equals(file.time()))
            .map(Reader.Version::path)
            .sorted()
            .toList()
            .equals(listed),
        "A compaction's files are not those that it lists.",
        file);
  }
}

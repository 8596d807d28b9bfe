package dev.windrow.simulation;

import dev.windrow.table.metadata.ClusteringCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;

/**
 * After each change, a writer must find every stored key in the bucket that has it, and no reader
 * may come upon the logs that a dual write put into the new bucket of a dropped group.
 */
final class RingCheck implements Disk.Observer {
  private final World world;
  private final Map<InstantTime, List<InstantTime>> writesBeforePlan = new HashMap<>();
  private final Map<FileGroupId, InstantTime> planOfNewBucket = new HashMap<>();

  RingCheck(World world) {
    this.world = world;
  }

  @Override
  public void changed(String path, boolean exists) {
    Optional<InstantFile> instant = world.instantFileAt(path);
    if (exists && path.startsWith(Rings.FOLDER)) {
      appeared(path);
    }
    instant.filter(file -> exists).ifPresent(this::published);
    if (instant.isPresent() || path.startsWith(Rings.FOLDER)) {
      World.PARTITIONS.forEach(this::checkKeys);
      checkSecondLogs();
    }
  }

  private void published(InstantFile file) {
    if (file.state() == State.REQUESTED && world.reader.pendingPlans().containsKey(file.time())) {
      Set<InstantTime> plans = world.reader.allPendingPlans().keySet();
      writesBeforePlan.put(
          file.time(),
          world.reader.pending().stream()
              .filter(write -> write.action().writesData())
              .map(InstantFile::time)
              .filter(time -> !plans.contains(time))
              .toList());
      ClusteringCodec.decode(world.disk.content(world.pathOf(file)).bytes)
          .orElseThrow()
          .newBuckets()
          .forEach(bucket -> planOfNewBucket.put(bucket, file.time()));
    } else if (file.state() == State.COMPLETED && file.action() == Action.REPLACE_COMMIT) {
      CommitMetadata commit = world.reader.metadata(file);
      long inputs =
          commit.replaced().stream()
              .filter(group -> !file.time().equals(planOfNewBucket.get(group)))
              .count();
      if (inputs != commit.writeStats().size()) {
        world.note("table", inputs < commit.writeStats().size() ? "SPLIT" : "MERGED", file.time());
      }
    }
  }

  private void appeared(String path) {
    InstantTime plan = new InstantTime(RelativePaths.name(path).replaceFirst("\\..*", ""));
    if (path.endsWith(".commit")) {
      world.scheduler.require(
          world.version.hasSecondLayout(), "A ring has a marker, on which Hudi 0.15 fails.", path);
      return;
    }
    List<InstantTime> pending = world.reader.pending().stream().map(InstantFile::time).toList();
    world.scheduler.require(
        Collections.disjoint(writesBeforePlan.getOrDefault(plan, List.of()), pending),
        "A ring appeared under a write that has not seen its plan.",
        path);
  }

  private void checkKeys(String partition) {
    NavigableMap<Integer, FileGroupId> ring = world.rings.inForce(partition);
    for (Reader.Version file : world.reader.liveIn(partition)) {
      world.scheduler.require(
          ring.containsValue(file.group()), "A live group is not on the ring.", file.path());
      for (Reader.Row row : world.logs.rowsOf(file)) {
        world.scheduler.require(
            Rings.bucketOf(row.key(), ring).equals(file.group()),
            "Writers look for a key in another bucket.",
            row,
            file.path());
      }
    }
  }

  private void checkSecondLogs() {
    Set<FileGroupId> known = new HashSet<>();
    world.reader.live().forEach(file -> known.add(file.group()));
    world
        .reader
        .completedWrites()
        .forEach(file -> known.addAll(world.reader.metadata(file).replaced()));
    for (Logs.Log log : world.logs.all()) {
      world.scheduler.require(
          known.contains(log.group())
              || world.logs.committedBlocks(log).isEmpty()
              || (planOfNewBucket.containsKey(log.group())
                  && world.reader.pendingPlans().containsKey(planOfNewBucket.get(log.group()))),
          "The log of a dual write has become a bucket of its own.",
          log.path());
    }
  }
}

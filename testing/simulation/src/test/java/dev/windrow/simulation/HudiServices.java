package dev.windrow.simulation;

import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.PlanCodec;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.staging.Staging;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Markers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Models of Hudi's own table services, each of which acts at once under the lock. */
record HudiServices(World world, HudiTimeline hudi) {
  /** Deletes the files that no reader of the latest snapshot needs. */
  void clean() {
    List<Reader.Version> live = world.reader.live();
    world.reader.committed().stream()
        .filter(file -> !live.contains(file))
        .forEach(file -> world.disk.delete(file.path()));
    world.note("hudi", "CLEANS", "");
  }

  /**
   * Drops old instants from the timeline, but never past a pending one. Hudi keeps twenty commits,
   * in which time late files are swept, so the model waits while there may be any.
   */
  void archive() {
    clean();
    Reader reader = world.reader;
    List<InstantFile> writes = reader.completedWrites();
    if (writes.size() < 3 || world.copiesUnderWay > 0) {
      return;
    }
    List<InstantTime> holds = new ArrayList<>(List.of(writes.get(writes.size() - 1).time()));
    reader.pending().forEach(file -> holds.add(file.time()));
    reader.rollbacks().stream()
        .map(RollbackPlan::target)
        .filter(target -> !world.disk.below(Staging.ROOT + "/" + target).isEmpty())
        .forEach(holds::add);
    List<Reader.Version> committed = reader.committed();
    reader.versions().stream()
        .filter(file -> !committed.contains(file))
        .forEach(file -> holds.add(file.instant()));
    InstantTime hold = Collections.min(holds);
    List<InstantTime> passed =
        writes.stream().map(InstantFile::time).filter(hold::isAfter).toList();
    if (passed.size() > 1) {
      InstantTime firstKept = passed.get(passed.size() - 1);
      world.note("hudi", "ARCHIVES", firstKept);
      reader.timeline().stream()
          .map(InstantFile::time)
          .distinct()
          .filter(firstKept::isAfter)
          .forEach(hudi::remove);
    }
  }

  /** Plans a partition, and leaves the work to Windrow. */
  void scheduleClustering() {
    List<ClusteringGroup.Input> inputs =
        world.reader.liveIn(world.dice.oneOf(World.PARTITIONS)).stream()
            .filter(file -> !world.reader.isPlanned(file.group()))
            .map(
                file ->
                    new ClusteringGroup.Input(
                        file.group(), RelativePaths.name(file.path()), List.of()))
            .toList();
    if (!inputs.isEmpty() && !world.weather.lacksAtomicCreate()) {
      world.note("hudi", "SCHEDULES", "");
      ClusteringPlan plan =
          new ClusteringPlan(
              List.of(new ClusteringGroup(inputs, 1, 1)), List.of(), List.of(), Optional.empty());
      hudi.put(
          InstantFile.requested(hudi.newTime(), Action.clusteringIn(world.version)),
          PlanCodec.encode(plan, world.disk));
    }
  }

  /** As a writer does that is set to roll back the plans in its way. */
  void rollBackAPlan() {
    for (InstantTime plan : world.reader.pendingPlans().keySet()) {
      if (!world.reader.hasRollbackOf(plan)) {
        world.note("hudi", "ROLLS BACK A PLAN", plan);
        hudi.rollBack(plan, new Markers(world.disk, plan).markedFiles());
        return;
      }
    }
  }
}

package dev.windrow.simulation;

import static java.util.stream.Collectors.toSet;

import dev.windrow.services.staging.Staging;
import dev.windrow.table.metadata.ClusteringCodec;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.CompactionCodec;
import dev.windrow.table.metadata.CompactionPlan;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.transaction.Markers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Models of Hudi's own table services, each of which acts at once under the lock. */
record HudiServices(World world, HudiTimeline hudi) {
  /** Deletes the files that no reader of the latest snapshot needs. */
  void clean() {
    List<Reader.Version> live = world.reader.live();
    world.reader.committed().stream()
        .filter(file -> !live.contains(file))
        .forEach(file -> world.disk.delete(file.path()));
    Set<Logs.Log> needed =
        live.stream().flatMap(file -> world.logs.of(file).stream()).collect(toSet());
    world.logs.all().stream()
        .filter(log -> !needed.contains(log) && !world.logs.committedBlocks(log).isEmpty())
        .forEach(log -> world.disk.delete(log.path()));
    world.note("hudi", "CLEANS", "");
  }

  /**
   * Drops old instants from the timeline, but never past a pending one. Hudi keeps twenty commits,
   * in which time late files are swept, so the model waits while there may be any.
   */
  void archive() {
    archive(
        false,
        firstKept ->
            world.reader.timeline().stream()
                .map(InstantFile::time)
                .distinct()
                .filter(firstKept::isAfter)
                .forEach(hudi::remove));
  }

  /**
   * The same, with another way to take off the instants before a time. If tight, it may keep just
   * one write.
   */
  void archive(boolean isTight, Consumer<InstantTime> removeBefore) {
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
    // The model keeps no archive, from which readers would learn when such a log's write completed.
    for (Reader.Version base : reader.live()) {
      InstantTime nextBase =
          Collections.max(
              Stream.concat(
                      Stream.of(base.instant()),
                      reader.pendingCompactions(Action.COMPACTION).keySet().stream())
                  .toList());
      world.logs.of(base).stream()
          .map(Logs.Log::named)
          .filter(nextBase::isAfter)
          .forEach(holds::add);
    }
    InstantTime hold = Collections.min(holds);
    List<InstantTime> passed =
        writes.stream()
            .map(InstantFile::time)
            .filter(time -> hold.isAfter(time) || (isTight && hold.equals(time)))
            .toList();
    if (passed.size() > 1) {
      InstantTime firstKept = passed.get(passed.size() - 1);
      world.note("hudi", "ARCHIVES", firstKept);
      removeBefore.accept(firstKept);
    }
  }

  /** Plans a partition, and leaves the work to Windrow. */
  void scheduleClustering() {
    List<ClusteringGroup.Input> inputs =
        world.reader.liveIn(world.dice.oneOf(World.PARTITIONS)).stream()
            .filter(file -> !world.reader.isInAnyPlan(file.group()))
            .map(world.reader::asInput)
            .toList();
    if (!inputs.isEmpty() && !world.weather.lacksAtomicCreate()) {
      world.note("hudi", "SCHEDULES", "");
      requestClustering(hudi.newTime(), inputs);
    }
  }

  void requestClustering(InstantTime time, List<ClusteringGroup.Input> inputs) {
    ClusteringPlan plan =
        new ClusteringPlan(
            List.of(new ClusteringGroup(inputs, 1, 1)), List.of(), List.of(), Optional.empty());
    hudi.put(
        InstantFile.requested(time, Action.clusteringIn(world.version)),
        ClusteringCodec.encode(plan, world.disk));
  }

  /** Plans the slices that have logs, and leaves the work to Windrow. */
  void scheduleCompaction() {
    List<ClusteringGroup.Input> inputs =
        world.reader.live().stream()
            .filter(file -> !world.reader.isInAnyPlan(file.group()))
            .map(world.reader::asInput)
            .filter(slice -> !slice.logFiles().isEmpty())
            .toList();
    boolean isWriting = !world.version.hasSecondLayout() && !world.reader.pending().isEmpty();
    if (!inputs.isEmpty() && !isWriting && !world.weather.lacksAtomicCreate()) {
      world.note("hudi", "SCHEDULES A COMPACTION", "");
      requestCompaction(hudi.newTime(), inputs);
    }
  }

  void requestCompaction(InstantTime time, List<ClusteringGroup.Input> inputs) {
    List<ClusteringGroup> groups =
        inputs.stream().map(slice -> new ClusteringGroup(List.of(slice), 1, 1)).toList();
    hudi.put(
        InstantFile.requested(time, Action.COMPACTION),
        CompactionCodec.encode(
            new CompactionPlan(Plan.Kind.COMPACTION, groups, List.of(), Optional.empty())));
  }

  /** As a writer does that compacts inline, and then dies before it has run the plan itself. */
  void rollBackACompaction() {
    for (InstantTime plan : world.reader.pendingCompactions(Action.COMPACTION).keySet()) {
      if (world.reader.has(plan, State.INFLIGHT)) {
        world.note("hudi", "ROLLS BACK A COMPACTION", plan);
        hudi.rollBack(plan, new Markers(world.disk, plan).markedFiles());
        return;
      }
    }
  }

  /** As a writer does that is set to roll back the plans in its way. */
  void rollBackAPlan() {
    for (InstantTime plan : world.reader.pendingPlans().keySet()) {
      // Hudi leaves a plan's ring and the logs of dual writes behind, whoever made the plan.
      if (!world.reader.hasRollbackOf(plan) && !world.hasRings) {
        world.note("hudi", "ROLLS BACK A PLAN", plan);
        hudi.rollBack(plan, new Markers(world.disk, plan).markedFiles());
        return;
      }
    }
  }
}

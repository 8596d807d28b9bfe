package dev.windrow.simulation;

import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.view.BaseFile;
import java.util.List;
import java.util.Map;

/**
 * A job of Hudi's that begins on the files of one partition, and then takes a long time. If those
 * stop being live while it is pending, it would lose rows, bring rows back, or fail.
 */
enum HudiJob {
  /** The default writer, which has no heartbeat, names no file, and checks no conflict. */
  TRUSTING_WRITE,
  /** A writer with a heartbeat that has named its file group. */
  ANNOUNCED_WRITE,
  PLANNED_CLUSTERING,
  RUNNING_CLUSTERING,
  PLANNED_COMPACTION;

  /**
   * Begins the job as soon as the lock is free, and returns after a second even if it has not
   * begun. From its beginning, each change to the table is checked against its inputs.
   */
  void begin(Script script, String partition) {
    World world = script.world;
    script.hudi.locked(
        true,
        () -> {
          List<Reader.Version> live = world.reader.liveIn(partition);
          if (!live.isEmpty()) {
            InstantTime time = script.hudi.newTime();
            List<ClusteringGroup.Input> inputs = live.stream().map(world.reader::asInput).toList();
            publish(script, time, inputs);
            world.disk.observe((path, exists) -> requireInputs(world, time, inputs));
          }
        });
    world.scheduler.sleep(1_000);
  }

  /** A clustering that waits for no writer, and copies a partition's one file to a new group. */
  static void clusterAtOnce(Script script, String partition) {
    World world = script.world;
    script.hudi.locked(
        true,
        () -> {
          Reader.Version old = world.reader.liveIn(partition).get(0);
          InstantTime time = script.hudi.newTime();
          new HudiServices(world, script.hudi)
              .requestClustering(time, List.of(world.reader.asInput(old)));
          FileGroupId group = new FileGroupId(partition, world.dice.uuid() + "-0");
          String name = BaseFile.nameOf(group.fileId(), "0-1-1", time);
          byte[] bytes = world.disk.content(old.path()).bytes;
          world.disk.createIfAbsent(group.pathOf(name), bytes);
          WriteStat copy =
              new WriteStat(group, name, world.reader.rowsOf(old.path()).size(), bytes.length, 0);
          CommitMetadata commit =
              new CommitMetadata(
                  "CLUSTER",
                  List.of(copy),
                  List.of(old.group()),
                  Map.of(CommitMetadata.SCHEMA_KEY, world.schema.toString()));
          world.listing.record(time, commit);
          script.hudi.complete(
              time,
              Action.REPLACE_COMMIT,
              CommitCodec.encode(commit, Action.REPLACE_COMMIT, world.version));
        });
    world.scheduler.sleep(1_000);
  }

  private void publish(Script script, InstantTime time, List<ClusteringGroup.Input> inputs) {
    World world = script.world;
    Action write = world.isMergeOnRead ? Action.DELTA_COMMIT : Action.COMMIT;
    switch (this) {
      case TRUSTING_WRITE -> script.hudi.put(InstantFile.requested(time, write), new byte[0]);
      case ANNOUNCED_WRITE -> {
        CommitMetadata intent =
            new CommitMetadata(
                "UPSERT",
                List.of(new WriteStat(inputs.get(0).group(), "", 1, 0, 0)),
                List.of(),
                Map.of());
        new Heartbeat(world.disk, time).beat();
        script.hudi.put(InstantFile.requested(time, write), new byte[0]);
        script.hudi.put(
            InstantFile.inflight(time, write), CommitCodec.encode(intent, write, world.version));
      }
      case PLANNED_CLUSTERING ->
          new HudiServices(world, script.hudi).requestClustering(time, inputs);
      case RUNNING_CLUSTERING -> {
        new HudiServices(world, script.hudi).requestClustering(time, inputs);
        new Heartbeat(world.disk, time).beat();
        script.hudi.put(
            InstantFile.inflight(time, Action.clusteringIn(world.version)), new byte[0]);
      }
      case PLANNED_COMPACTION ->
          new HudiServices(world, script.hudi).requestCompaction(time, inputs);
    }
  }

  /** Only a plan that Hudi has not begun may be taken from it. */
  private void requireInputs(World world, InstantTime time, List<ClusteringGroup.Input> inputs) {
    List<ClusteringGroup.Input> live =
        world.reader.live().stream().map(world.reader::asInput).toList();
    world.scheduler.require(
        live.containsAll(inputs)
            || (this == PLANNED_CLUSTERING && world.reader.filesOf(time).isEmpty()),
        "Files were taken from under a job of Hudi's.",
        this,
        time);
  }
}

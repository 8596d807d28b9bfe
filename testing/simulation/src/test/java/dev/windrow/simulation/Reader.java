package dev.windrow.simulation;

import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.record.RecordAssembler;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.metadata.ClusteringCodec;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.CompactionCodec;
import dev.windrow.table.metadata.CompactionPlan;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.RollbackCodec;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the table by Hudi's rules, with none of Windrow's timeline or file-system view. */
final class Reader {
  /** One base file. */
  record Version(FileGroupId group, InstantTime instant, String path) {}

  private final World world;
  private final IdentityHashMap<Disk.Content, Object> decoded = new IdentityHashMap<>();

  /** The timeline's files by path, kept as they come and go. */
  private final NavigableMap<String, InstantFile> timeline = new TreeMap<>();

  private final Set<InstantTime> compactions = new HashSet<>();

  Reader(World world) {
    this.world = world;
    world.disk.observe(
        (path, exists) ->
            world
                .instantFileAt(path)
                .filter(file -> file.action() == Action.COMPACTION)
                .ifPresent(file -> compactions.add(file.time())));
    world.disk.observe(
        (path, exists) ->
            world
                .instantFileAt(path)
                .ifPresent(file -> timeline.compute(path, (same, old) -> exists ? file : null)));
  }

  List<InstantFile> timeline() {
    return List.copyOf(timeline.values());
  }

  List<InstantFile> filesOf(InstantTime time) {
    return timeline.values().stream().filter(file -> file.time().equals(time)).toList();
  }

  boolean has(InstantTime time, State state) {
    return filesOf(time).stream().anyMatch(file -> file.state() == state);
  }

  /** The first file of each instant that has not completed. */
  List<InstantFile> pending() {
    Map<InstantTime, InstantFile> pending = new TreeMap<>();
    timeline.values().stream()
        .sorted(Comparator.comparing(InstantFile::state))
        .forEach(
            file -> {
              if (file.state() == State.COMPLETED) {
                pending.remove(file.time());
              } else {
                pending.putIfAbsent(file.time(), file);
              }
            });
    return List.copyOf(pending.values());
  }

  /** The inputs of each pending clustering plan. */
  Map<InstantTime, List<ClusteringGroup.Input>> pendingPlans() {
    Map<InstantTime, List<ClusteringGroup.Input>> plans = new TreeMap<>();
    for (InstantFile file : pending()) {
      if (file.state() == State.REQUESTED
          && file.action().completesAs() == Action.REPLACE_COMMIT
          && world.disk.content(world.pathOf(file)).bytes.length > 0) {
        plans.put(
            file.time(),
            decode(
                    world.pathOf(file),
                    ClusteringPlan.class,
                    bytes -> ClusteringCodec.decode(bytes).orElseThrow())
                .inputs());
      }
    }
    return plans;
  }

  /** The inputs of each pending compaction, or log compaction. */
  Map<InstantTime, List<ClusteringGroup.Input>> pendingCompactions(Action action) {
    Map<InstantTime, List<ClusteringGroup.Input>> plans = new TreeMap<>();
    for (InstantFile file : pending()) {
      if (file.state() == State.REQUESTED && file.action() == action) {
        plans.put(
            file.time(),
            decode(
                    world.pathOf(file),
                    CompactionPlan.class,
                    bytes -> CompactionCodec.decode(Plan.Kind.COMPACTION, bytes).orElseThrow())
                .inputs());
      }
    }
    return plans;
  }

  /** The inputs of the pending plans of every kind. */
  Map<InstantTime, List<ClusteringGroup.Input>> allPendingPlans() {
    Map<InstantTime, List<ClusteringGroup.Input>> plans = pendingPlans();
    if (world.isMergeOnRead) {
      plans.putAll(pendingCompactions(Action.COMPACTION));
      plans.putAll(pendingCompactions(Action.LOG_COMPACTION));
    }
    return plans;
  }

  Optional<InstantTime> pendingCompactionOf(FileGroupId group) {
    return pendingCompactions(Action.COMPACTION).entrySet().stream()
        .filter(plan -> plan.getValue().stream().anyMatch(input -> input.group().equals(group)))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** Whether this is or ever was the time of a compaction. */
  boolean isCompaction(InstantTime time) {
    return compactions.contains(time);
  }

  /** Whether a pending clustering names the group, which keeps writers off it. */
  boolean isPlanned(FileGroupId group) {
    return names(pendingPlans(), group);
  }

  boolean isInAnyPlan(FileGroupId group) {
    return names(allPendingPlans(), group);
  }

  private static boolean names(
      Map<InstantTime, List<ClusteringGroup.Input>> plans, FileGroupId group) {
    return plans.values().stream()
        .flatMap(List::stream)
        .anyMatch(input -> input.group().equals(group));
  }

  /** A live slice as a plan names it. */
  ClusteringGroup.Input asInput(Version base) {
    return new ClusteringGroup.Input(
        base.group(),
        RelativePaths.name(base.path()),
        world.logs.of(base).stream().map(log -> RelativePaths.name(log.path())).toList());
  }

  List<RollbackPlan> rollbacks() {
    return timeline.values().stream()
        .filter(file -> file.action() == Action.ROLLBACK && file.state() == State.REQUESTED)
        .map(
            file ->
                decode(
                    world.pathOf(file),
                    RollbackPlan.class,
                    bytes -> RollbackCodec.decodePlan(file.time(), bytes).orElseThrow()))
        .toList();
  }

  boolean hasRollbackOf(InstantTime target) {
    return rollbacks().stream().anyMatch(rollback -> rollback.target().equals(target));
  }

  CommitMetadata metadata(InstantFile file) {
    return decode(
        world.pathOf(file), CommitMetadata.class, bytes -> CommitCodec.decode(file, bytes));
  }

  List<InstantFile> completedWrites() {
    return timeline.values().stream()
        .filter(file -> file.state() == State.COMPLETED && file.action().writesData())
        .toList();
  }

  /** Every base file in the partitions. */
  List<Version> versions() {
    List<Version> versions = new ArrayList<>();
    for (String partition : World.PARTITIONS) {
      for (String path : world.disk.below(partition)) {
        if (path.endsWith(".parquet")) {
          String fileId = path.substring(partition.length() + 1, path.indexOf('_'));
          versions.add(new Version(new FileGroupId(partition, fileId), instantOf(path), path));
        }
      }
    }
    return versions;
  }

  static InstantTime instantOf(String dataPath) {
    return new InstantTime(
        dataPath.substring(dataPath.lastIndexOf('_') + 1, dataPath.lastIndexOf('.')));
  }

  /** Files of completed instants, and those older than the active timeline. */
  List<Version> committed() {
    List<InstantTime> completed = completedWrites().stream().map(InstantFile::time).toList();
    return versions().stream()
        .filter(
            file ->
                completed.contains(file.instant())
                    || (!completed.isEmpty()
                        && file.instant().isBefore(completed.get(0))
                        && filesOf(file.instant()).isEmpty()))
        .toList();
  }

  /** The newest committed file of each group that has not been replaced. */
  List<Version> live() {
    return live(committed());
  }

  List<Version> live(List<Version> committed) {
    Map<FileGroupId, Version> latest = new LinkedHashMap<>();
    for (Version file : committed) {
      latest.merge(file.group(), file, (a, b) -> a.instant().isAfter(b.instant()) ? a : b);
    }
    completedWrites().forEach(file -> metadata(file).replaced().forEach(latest::remove));
    return List.copyOf(latest.values());
  }

  List<Version> liveIn(String partition) {
    return live().stream().filter(file -> file.group().partition().equals(partition)).toList();
  }

  /** One row of a file. */
  record Row(String key, long value) {}

  List<Row> rowsOf(String path) {
    return List.of(decode(path, Row[].class, bytes -> readParquet(path)));
  }

  private Row[] readParquet(String path) {
    BaseFileReader file =
        new BaseFileReader(world.disk, path, new FileShape(world.schema, true, Map.of()));
    RecordAssembler records =
        new RecordAssembler(
            file.load(
                new RowRange(0, file.rows()), file.schema().ownLeaves(), new RewriteThreads(1)),
            world.schema);
    return Stream.generate(records::next)
        .limit(file.rows())
        .map(row -> new Row(row.get("id").toString(), (Long) row.get("value")))
        .toArray(Row[]::new);
  }

  private <T> T decode(String path, Class<T> type, Function<byte[], T> decoder) {
    return type.cast(
        decoded.computeIfAbsent(world.disk.content(path), file -> decoder.apply(file.bytes)));
  }
}

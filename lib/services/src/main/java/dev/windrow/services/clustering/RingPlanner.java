package dev.windrow.services.clustering;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.slice.SliceReader;
import dev.windrow.rewrite.slice.StoredKeys;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.services.plan.HotGroups;
import dev.windrow.services.plan.Skip;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.bucket.HashRing;
import dev.windrow.table.bucket.RingFiles;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.RingChange;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileGroupClaims;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes a group of each bucket that is to be split, and of each run that is to be merged. */
final class RingPlanner implements Grouping {
  private static final int SAMPLED_KEYS = 256;

  private final Table table;
  private final HotGroups hot;
  private final ResizePolicy sizes;

  RingPlanner(Table table, HotGroups hot) {
    this.table = table;
    this.hot = hot.haveTheirTurn() ? HotGroups.NONE : hot;
    this.sizes = ResizePolicy.from(table.settings());
  }

  @Override
  public PartitionPlanner.Result plan(
      String partition, List<FileSlice> slices, ClusteringPolicy policy, Timeline timeline) {
    HashRing ring =
        new RingFiles(table.storage(), partition).inForce(timeline, slices).orElse(null);
    if (ring == null) {
      return PartitionPlanner.skipped(partition, "no hash ring", false);
    }
    Map<String, Integer> values = ring.valuesByFileId();
    for (FileSlice slice : slices) {
      if (!values.containsKey(slice.group().fileId())) {
        return PartitionPlanner.skipped(
            partition,
            "the file group %s is not on its hash ring".formatted(slice.group().fileId()),
            false);
      }
    }
    if (!FileGroupClaims.clusteringsOf(
            slices.stream().map(FileSlice::group).collect(toSet()), timeline)
        .isEmpty()) {
      return PartitionPlanner.skipped(partition, "a pending plan is changing its hash ring", true);
    }
    FileGroupClaims claims = timeline.index(FileGroupClaims.class, FileGroupClaims::on);
    NavigableMap<Integer, FileSlice> all = new TreeMap<>();
    NavigableMap<Integer, FileSlice> free = new TreeMap<>();
    Map<String, Integer> obstacles = new TreeMap<>();
    for (FileSlice slice : hot.markExcluded(slices)) {
      int value = requireNonNull(values.get(slice.group().fileId()));
      all.put(value, slice);
      claims
          .claimant(slice)
          .map(who -> "claimed by " + who)
          .or(slice::doubt)
          .ifPresentOrElse(
              reason -> obstacles.merge(reason, 1, Integer::sum), () -> free.put(value, slice));
    }
    if (groupsOf(ring, all).isEmpty()) {
      return PartitionPlanner.skipped(partition, sizes.whyNothing(ring), false);
    }
    List<ClusteringGroup> groups = groupsOf(ring, free);
    groups.stream()
        .filter(group -> group.outputFiles() > 1)
        .findFirst()
        .ifPresent(split -> requireKnownHash(ring, split.inputs().get(0), timeline));
    List<Skip> skips = new ArrayList<>();
    obstacles.forEach(
        (reason, count) ->
            skips.add(new Skip(partition, Numbers.count(count, "bucket") + ": " + reason)));
    return new PartitionPlanner.Result(groups, skips, !skips.isEmpty());
  }

  @Override
  public List<RingChange> ringChanges(List<ClusteringGroup> groups, Timeline timeline) {
    FileSystemView view = new FileSystemView(table, timeline);
    Map<String, HashRing> rings = new HashMap<>();
    Function<String, HashRing> ringOf =
        path ->
            new RingFiles(table.storage(), path)
                .inForce(timeline, view.latestSlices(path))
                .orElseThrow(RingPlanner::ringChanged);
    return groups.stream()
        .map(group -> changeBy(group, rings.computeIfAbsent(group.partition(), ringOf)))
        .toList();
  }

  /** Splits come first, so that a plan which is cut short merges no bucket on their account. */
  private List<ClusteringGroup> groupsOf(HashRing ring, NavigableMap<Integer, FileSlice> slices) {
    List<FileSlice> splits = sizes.splits(ring, slices);
    return Stream.concat(
            splits.stream().map(slice -> toGroup(List.of(slice), 2)),
            sizes.merges(ring, slices, splits.size()).stream().map(run -> toGroup(run, 1)))
        .toList();
  }

  private static ClusteringGroup toGroup(List<FileSlice> slices, int buckets) {
    return new ClusteringGroup(
        slices.stream().map(FileSlice::asInput).toList(),
        buckets,
        slices.stream().mapToLong(ResizePolicy::bytesOf).sum(),
        slices.stream().mapToLong(FileSlice::logBytes).sum());
  }

  private RingChange changeBy(ClusteringGroup group, HashRing ring) {
    Map<String, Integer> byFileId = ring.valuesByFileId();
    List<Integer> values =
        group.inputs().stream()
            .map(
                input ->
                    Optional.ofNullable(byFileId.get(input.group().fileId()))
                        .orElseThrow(RingPlanner::ringChanged))
            .toList();
    int last = values.get(values.size() - 1);
    Stream<Integer> placed =
        group.outputFiles() > 1
            ? Stream.of(ring.midpointOf(last).orElseThrow(RingPlanner::ringChanged), last)
            : Stream.of(last);
    return new RingChange(
        ring.sequence(),
        values.subList(0, values.size() - 1),
        placed
            .map(value -> new RingChange.Node(value, table.platform().randomUuid().toString()))
            .toList());
  }

  /** A planner that paused until it lost the lock can find the ring of a later resize. */
  private static TransientException ringChanged() {
    return new TransientException("A hash ring changed while a resize was planned.");
  }

  /** Refuses before there is a plan what its executor would refuse. */
  private void requireKnownHash(HashRing ring, ClusteringGroup.Input slice, Timeline timeline) {
    try (RewriteThreads workers = new RewriteThreads(1)) {
      SliceReader reader =
          new SliceReader(
              table,
              timeline,
              TableSchema.current(table, timeline).forReading(),
              List.of(),
              RewriteSettings.from(table.settings()),
              workers);
      List<String> keys = new StoredKeys(reader).sample(slice, SAMPLED_KEYS);
      Optional<String> bucket = ring.bucketOfFile(slice.group().fileId());
      new RingHashes(table, ring.count())
          .firstThatFits(
              slice.group(),
              hash ->
                  Optional.of(hash)
                      .filter(
                          same ->
                              keys.stream()
                                  .allMatch(
                                      key ->
                                          bucket.equals(
                                              Optional.of(ring.bucketOfKey(key, hash))))));
    }
  }
}

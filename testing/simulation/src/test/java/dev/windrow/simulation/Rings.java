package dev.windrow.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.services.staging.PlanOutcome;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.codec.Json;
import dev.windrow.table.metadata.ClusteringCodec;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import net.jpountz.xxhash.XXHashFactory;

/**
 * Finds a key's bucket as Hudi's writers do under consistent hashing, with none of Windrow's code.
 */
final class Rings {
  static final String FOLDER = ".hoodie/.bucket_index/consistent_hashing_metadata/";
  static final int FIRST_BUCKETS = 3;

  /** The settings under which every bucket is small. */
  static final Map<String, String> MERGING =
      Map.of("hoodie.parquet.max.file.size", "1GiB", "hoodie.bucket.index.min.num.buckets", "2");

  private static final String FIRST = "00000000000000";
  private static final String SUFFIX = ".hashing_meta";

  private final World world;

  Rings(World world) {
    this.world = world;
  }

  /** In most runs every bucket is large. An operator's command then merges them again. */
  static void choose(Map<String, String> settings, Dice dice) {
    settings.put("hoodie.clustering.async.max.commits", dice.oneOf(List.of("1", "2")));
    settings.putAll(
        dice.chance(0.2)
            ? MERGING
            : Map.of(
                "hoodie.parquet.max.file.size", "1", "hoodie.bucket.index.max.num.buckets", "8"));
  }

  void createFirst(String partition) {
    ObjectNode ring = Json.object().put("seqNo", 0);
    ArrayNode nodes = ring.putArray("nodes");
    for (int node = 1; node <= FIRST_BUCKETS; node++) {
      nodes
          .addObject()
          .put("value", Integer.MAX_VALUE / FIRST_BUCKETS * node)
          .put("fileIdPrefix", world.dice.uuid().toString());
    }
    world.disk.createIfAbsent(pathOf(partition, FIRST), ring.toString().getBytes(UTF_8));
  }

  boolean hasRingOf(InstantTime plan) {
    return World.PARTITIONS.stream()
        .anyMatch(partition -> world.disk.exists(pathOf(partition, plan.text())));
  }

  /** The newest ring whose resize has completed, or is off the timeline and shares a live group. */
  NavigableMap<Integer, FileGroupId> inForce(String partition) {
    List<FileGroupId> live =
        world.reader.liveIn(partition).stream().map(Reader.Version::group).toList();
    NavigableMap<Integer, FileGroupId> accepted = new TreeMap<>();
    for (String path : new TreeSet<>(world.disk.below(FOLDER + partition))) {
      if (path.endsWith(SUFFIX)) {
        InstantTime time = new InstantTime(RelativePaths.name(path).replace(SUFFIX, ""));
        NavigableMap<Integer, FileGroupId> ring = read(partition, path);
        boolean isOffTimeline = world.reader.filesOf(time).isEmpty();
        if (time.text().equals(FIRST)
            || world.reader.has(time, State.COMPLETED)
            || (isOffTimeline && !Collections.disjoint(ring.values(), live))) {
          accepted = ring;
        }
      }
    }
    return accepted;
  }

  static FileGroupId bucketOf(String key, NavigableMap<Integer, FileGroupId> ring) {
    byte[] bytes = key.getBytes(UTF_8);
    int hash =
        XXHashFactory.safeInstance().hash32().hash(bytes, 0, bytes.length, 0) & Integer.MAX_VALUE;
    return Objects.requireNonNullElse(ring.ceilingEntry(hash), ring.firstEntry()).getValue();
  }

  /** A key that starts with the stem and belongs to the bucket. */
  String keyIn(FileGroupId bucket, String stem) {
    NavigableMap<Integer, FileGroupId> ring = inForce(bucket.partition());
    return IntStream.range(0, 1 << 20)
        .mapToObj(number -> stem + "/" + number)
        .filter(key -> bucketOf(key, ring).equals(bucket))
        .findFirst()
        .orElseThrow();
  }

  /** A node that has no file yet. */
  Optional<FileGroupId> emptyBucket(String partition) {
    List<FileGroupId> live =
        world.reader.liveIn(partition).stream().map(Reader.Version::group).toList();
    return inForce(partition).values().stream()
        .filter(bucket -> !live.contains(bucket))
        .findFirst();
  }

  /**
   * Where a writer with dual writes logs an update of a bucket a second time. A rollback cannot see
   * such a log coming, so the model writes none once one may be under way.
   */
  Optional<String> secondLog(FileGroupId bucket) {
    for (InstantFile file : world.reader.pending()) {
      if (world.reader.pendingPlans().containsKey(file.time())
          && world.pausedProcesses == 0
          && !world.reader.hasRollbackOf(file.time())
          && new Staging(world.disk, file.time())
              .outcome()
              .filter(PlanOutcome::rollsBack)
              .isEmpty()) {
        ClusteringPlan plan =
            ClusteringCodec.decode(world.disk.content(world.pathOf(file)).bytes).orElseThrow();
        return IntStream.range(0, plan.groups().size())
            .filter(
                group ->
                    plan.groups().get(group).inputs().stream()
                        .anyMatch(input -> input.group().equals(bucket)))
            .mapToObj(group -> plan.newBuckets(group).get(0))
            .map(
                target ->
                    target.pathOf(".%s_%s.log.1_0-1-1".formatted(target.fileId(), file.time())))
            .filter(path -> !world.disk.exists(path))
            .findFirst();
      }
    }
    return Optional.empty();
  }

  private NavigableMap<Integer, FileGroupId> read(String partition, String path) {
    NavigableMap<Integer, FileGroupId> ring = new TreeMap<>();
    Json.parseObject(world.disk.content(path).bytes)
        .get("nodes")
        .forEach(
            node ->
                ring.put(
                    node.get("value").asInt(),
                    new FileGroupId(partition, node.get("fileIdPrefix").asText() + "-0")));
    return ring;
  }

  private static String pathOf(String partition, String time) {
    return FOLDER + partition + "/" + time + SUFFIX;
  }
}

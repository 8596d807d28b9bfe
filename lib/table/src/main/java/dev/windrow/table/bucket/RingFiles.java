package dev.windrow.table.bucket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.table.Table;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.storage.ListedFiles;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.view.FileSlice;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The hash rings of one partition: the first, and one for each resize. */
public record RingFiles(Storage storage, String partition) {
  public static final String FOLDER = ".hoodie/.bucket_index/consistent_hashing_metadata";

  private static final InstantTime FIRST = new InstantTime("00000000000000");
  private static final String RING = ".hashing_meta";
  private static final String MARKER = ".commit";

  /** Whether a table has consistent hashing, by its rings or its settings. */
  public static boolean areUsedBy(Table table) {
    return areUsedBy(table, new ListedFiles(table.storage()));
  }

  public static boolean areUsedBy(Table table, ListedFiles files) {
    return table.properties().isMergeOnRead()
        && (table.settings().get(BucketSettings.ENGINE) == BucketSettings.Engine.CONSISTENT_HASHING
            || !files.list(FOLDER).isEmpty());
  }

  /**
   * The ring by which Hudi's writers place rows: the newest that is marked or whose resize has
   * completed. They take one whose resize is not on the timeline for archived, as soon as one of
   * its nodes has a base file. So the ring of a plan has to go before that plan is rolled back.
   *
   * @param slices the partition's live slices
   */
  public Optional<HashRing> inForce(Timeline timeline, List<FileSlice> slices) {
    Set<String> names = storage.list(folder()).stream().map(StorageEntry::name).collect(toSet());
    Set<String> withBaseFile =
        slices.stream()
            .filter(slice -> slice.baseFile().isPresent())
            .map(slice -> slice.group().fileId())
            .collect(toSet());
    List<InstantTime> newestFirst =
        names.stream()
            .filter(name -> name.endsWith(RING))
            .flatMap(
                name ->
                    InstantTime.parse(name.substring(0, name.length() - RING.length())).stream())
            .filter(time -> !timeline.isPending(time))
            .sorted(Comparator.reverseOrder())
            .toList();
    for (InstantTime time : newestFirst) {
      boolean isAccepted =
          time.equals(FIRST) || names.contains(time + MARKER) || timeline.isCompleted(time);
      Optional<HashRing> ring =
          of(time)
              .filter(
                  found ->
                      isAccepted
                          || !Collections.disjoint(found.valuesByFileId().keySet(), withBaseFile));
      if (ring.isPresent()) {
        return ring;
      }
    }
    return Optional.empty();
  }

  /** The ring that a resize has written, whether or not that has completed. */
  public Optional<HashRing> of(InstantTime resize) {
    return storage.read(pathOf(resize)).map(bytes -> decode(pathOf(resize), bytes));
  }

  /** Creates the first ring unless another writer has, and returns the one that stands. */
  public HashRing createFirst(int count) {
    storage.createIfAbsent(pathOf(FIRST), encode(HashRing.first(partition, count), FIRST));
    return of(FIRST).orElseThrow();
  }

  /** Writes the ring of a pending resize, which counts once that has completed. */
  public void place(Transaction transaction, HashRing ring, InstantTime resize) {
    transaction.place(pathOf(resize), out -> out.write(encode(ring, resize)));
  }

  public void delete(InstantTime resize) {
    storage.delete(pathOf(resize));
  }

  /** Tells writers that a resize has completed, which spares them a look at the older rings. */
  public void markCompleted(InstantTime resize) {
    if (storage.hasFile(pathOf(resize))) {
      storage.createIfAbsent(folder() + "/" + resize + MARKER, new byte[0]);
    }
  }

  private byte[] encode(HashRing ring, InstantTime time) {
    ObjectNode tree =
        Json.object()
            .put("version", 0)
            .put("partitionPath", partition)
            .put("instant", time.text())
            .put("numBuckets", ring.count())
            .put("seqNo", ring.sequence());
    ArrayNode nodes = tree.putArray("nodes");
    ring.nodes()
        .forEach(
            (value, prefix) ->
                nodes
                    .addObject()
                    .put("value", value)
                    .put("fileIdPrefix", prefix)
                    .put("tag", "NORMAL"));
    return Json.print(tree).getBytes(UTF_8);
  }

  private HashRing decode(String path, byte[] bytes) {
    try {
      JsonNode tree = Json.parseObject(bytes);
      NavigableMap<Integer, String> nodes = new TreeMap<>();
      tree.path("nodes")
          .forEach(node -> nodes.put(node.path("value").asInt(), Json.text(node, "fileIdPrefix")));
      if (nodes.isEmpty()
          || Set.copyOf(nodes.values()).size() < nodes.size()
          || !nodes.values().stream().allMatch(prefix -> prefix.matches("[\\p{Alnum}-]+"))) {
        throw new MalformedException("it needs nodes, each with a file id prefix of its own");
      }
      return new HashRing(tree.path("seqNo").asInt(), nodes);
    } catch (MalformedException damage) {
      throw new TransientException(
          "%s is damaged or still being written: %s."
              .formatted(storage.locationOf(path), damage.getMessage()),
          damage);
    }
  }

  private String pathOf(InstantTime time) {
    return folder() + "/" + time + RING;
  }

  private String folder() {
    return partition.isEmpty() ? FOLDER : FOLDER + "/" + partition;
  }
}

package dev.windrow.table.bucket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.windrow.table.metadata.RingChange;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/**
 * One partition's buckets under consistent hashing. A key belongs to the first node at or above its
 * hash, or else to the lowest.
 *
 * @param sequence how many resizes came before this ring
 * @param nodes the file id prefix at each value
 */
public record HashRing(int sequence, NavigableMap<Integer, String> nodes) implements Buckets {
  private static final long SIZE = 1L << 31;

  /** The ring with which Hudi begins a partition. Every writer arrives at the same one. */
  public static HashRing first(String partition, int count) {
    byte[] path = partition.getBytes(UTF_8);
    long step = (Integer.MAX_VALUE + (long) count - 1) / count;
    NavigableMap<Integer, String> nodes = new TreeMap<>();
    for (long node = 0; node < count; node++) {
      long from = Math.min(node * step, Integer.MAX_VALUE);
      long to = Math.min(from + step, Integer.MAX_VALUE);
      byte[] name =
          ByteBuffer.allocate(2 * Long.BYTES + path.length)
              .putLong(from)
              .putLong(to)
              .put(path)
              .array();
      nodes.put((int) to, UUID.nameUUIDFromBytes(name).toString());
    }
    return new HashRing(0, nodes);
  }

  @Override
  public int count() {
    return nodes.size();
  }

  @Override
  public String bucketOfKey(String key, KeyHash hash) {
    Map.Entry<Integer, String> node = nodes.ceilingEntry(hash.onRing(key));
    return (node == null ? nodes.firstEntry() : node).getValue();
  }

  @Override
  public Optional<String> bucketOfFile(String fileId) {
    return nodes.values().stream()
        .filter(prefix -> fileId.startsWith(prefix) && RingChange.fileIdOf(prefix).equals(fileId))
        .findFirst();
  }

  @Override
  public String newFileId(String bucket, UUID filler) {
    return RingChange.fileIdOf(bucket);
  }

  /** The value of each node, by the id of its file group. */
  public Map<String, Integer> valuesByFileId() {
    return nodes.entrySet().stream()
        .collect(toMap(node -> RingChange.fileIdOf(node.getValue()), Map.Entry::getKey));
  }

  /** The middle of a node's range, unless that is too short to be halved. */
  public Optional<Integer> midpointOf(int value) {
    int previous = Objects.requireNonNullElse(nodes.lowerKey(value), nodes.lastKey());
    long length = value > previous ? value - previous : value - previous + SIZE;
    return length < 2 ? Optional.empty() : Optional.of((int) ((previous + length / 2) % SIZE));
  }

  /** The next ring, with these changes. */
  public HashRing after(List<RingChange> changes) {
    NavigableMap<Integer, String> next = new TreeMap<>(nodes);
    for (RingChange change : changes) {
      change.removed().forEach(next::remove);
      change.placed().forEach(node -> next.put(node.value(), node.prefix()));
    }
    return new HashRing(sequence + 1, next);
  }
}

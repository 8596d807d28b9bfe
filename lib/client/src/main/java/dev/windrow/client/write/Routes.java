package dev.windrow.client.write;

import dev.windrow.rewrite.sort.PairCursor;
import dev.windrow.rewrite.sort.PairSorter;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.view.FileSlice;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Where each change goes: to a stored file group, or among a partition's new rows. */
final class Routes implements AutoCloseable {
  private static final byte REMOVED = 0;
  private static final byte UPDATED = 1;

  /** What is routed to one partition. */
  static final class Partition {
    final String path;
    final Map<FileGroupId, Group> groups = new LinkedHashMap<>();
    private final int number;
    long newBytes;

    private Partition(String path, int number) {
      this.path = path;
      this.number = number;
    }
  }

  /** A stored slice that gets a new base file. */
  static final class Group {
    final FileSlice slice;
    private final int number;
    long updates;
    long deletes;
    boolean takesNewRows;

    private Group(FileSlice slice, int number) {
      this.slice = slice;
      this.number = number;
    }
  }

  private final Map<String, Partition> partitions = new LinkedHashMap<>();
  private final PairSorter toGroups;
  private final PairSorter toPartitions;

  Routes(WriteContext context) {
    toGroups = context.newSorter();
    toPartitions = context.newSorter();
  }

  void insert(Change change) {
    Partition partition = partition(change.partition());
    partition.newBytes += change.row().length;
    toPartitions.add(keyOf(partition), change.row());
  }

  /** Takes rows out of a slice, and puts these new versions of some of them in. */
  void replace(FileSlice slice, int[] positions, List<Change> updates) {
    Group group = group(slice);
    group.updates += updates.size();
    group.deletes += positions.length - updates.size();
    ByteBuffer removed = ByteBuffer.allocate(positions.length * Integer.BYTES);
    removed.asIntBuffer().put(positions);
    toGroups.add(keyOf(group, REMOVED), removed.array());
    byte[] key = keyOf(group, UPDATED);
    updates.forEach(update -> toGroups.add(key, update.row()));
  }

  void topUp(FileSlice slice) {
    group(slice).takesNewRows = true;
  }

  Collection<Partition> partitions() {
    return partitions.values();
  }

  List<FileSlice> slices() {
    return partitions().stream()
        .flatMap(partition -> partition.groups.values().stream())
        .map(group -> group.slice)
        .toList();
  }

  /** Gives the routed rows, if it is asked in the order of the partitions and their groups. */
  final class Reader {
    private final PairCursor groupRows = new PairCursor(toGroups);
    private final PairCursor partitionRows = new PairCursor(toPartitions);

    /** The positions of the stored rows that go. It comes before {@link #updates}. */
    BitSet removed(Group group) {
      BitSet positions = new BitSet();
      groupRows
          .valuesOf(keyOf(group, REMOVED))
          .forEachRemaining(
              bytes -> {
                for (ByteBuffer some = ByteBuffer.wrap(bytes); some.hasRemaining(); ) {
                  positions.set(some.getInt());
                }
              });
      return positions;
    }

    Iterator<byte[]> updates(Group group) {
      return groupRows.valuesOf(keyOf(group, UPDATED));
    }

    Iterator<byte[]> newRows(Partition partition) {
      return partitionRows.valuesOf(keyOf(partition));
    }

    void requireAllRead() {
      if (groupRows.key().isPresent() || partitionRows.key().isPresent()) {
        throw new IllegalStateException("Some routed rows were not written.");
      }
    }
  }

  Reader read() {
    return new Reader();
  }

  @Override
  public void close() {
    try (toGroups) {
      toPartitions.close();
    }
  }

  private Partition partition(String path) {
    return partitions.computeIfAbsent(path, first -> new Partition(path, partitions.size()));
  }

  private Group group(FileSlice slice) {
    Map<FileGroupId, Group> groups = partition(slice.group().partition()).groups;
    return groups.computeIfAbsent(slice.group(), first -> new Group(slice, groups.size()));
  }

  private static byte[] keyOf(Partition partition) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(partition.number).array();
  }

  private byte[] keyOf(Group group, byte section) {
    return ByteBuffer.allocate(2 * Integer.BYTES + 1)
        .put(keyOf(partition(group.slice.group().partition())))
        .putInt(group.number)
        .put(section)
        .array();
  }
}

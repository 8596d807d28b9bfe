package dev.windrow.client.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.sort.PairCursor;
import dev.windrow.rewrite.sort.PairSorter;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.view.FileSlice;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Where each change goes: to a stored file group, or among a partition's new rows. */
final class RowRoutes implements AutoCloseable {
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

  /** What becomes of a stored key. */
  enum Fate {
    UPDATED,
    DELETED,
    RETURNED
  }

  /**
   * A key that a merge-on-read table already has.
   *
   * @param rank the ordering values of an update, which leaves greater copies of the key alone
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Key(Fate fate, byte[] bytes, byte[] rank) {
    private static final Fate[] FATES = Fate.values();
    private static final int HEAD_BYTES = 1 + Integer.BYTES;

    @SuppressWarnings("EnumOrdinal")
    private static byte[] encode(Fate fate, String key, byte[] rank) {
      byte[] text = key.getBytes(UTF_8);
      return ByteBuffer.allocate(HEAD_BYTES + text.length + rank.length)
          .put((byte) fate.ordinal())
          .putInt(text.length)
          .put(text)
          .put(rank)
          .array();
    }

    private static Key decode(byte[] encoded) {
      int end = HEAD_BYTES + ByteBuffer.wrap(encoded).getInt(1);
      return new Key(
          FATES[encoded[0]],
          Arrays.copyOfRange(encoded, HEAD_BYTES, end),
          Arrays.copyOfRange(encoded, end, encoded.length));
    }
  }

  /** A stored slice that gets a new base file or a log. */
  static final class Group {
    FileSlice slice;
    private final int number;
    long updates;
    long deletes;
    long returns;
    boolean takesNewRows;

    /** Whether it gets whole changes, winners or not, which the table's merge rule then applies. */
    boolean isMerged;

    /** Whether the changes need a base file, although the table is merge-on-read. */
    boolean needsBaseFile;

    /** The earliest of the writes that deleted its returning keys. */
    Optional<InstantTime> firstDelete = Optional.empty();

    private Group(FileSlice slice, int number) {
      this.slice = slice;
      this.number = number;
    }
  }

  private final Map<String, Partition> partitions = new LinkedHashMap<>();
  private final boolean writesLogs;
  private final PairSorter toGroups;
  private final PairSorter toPartitions;

  /** How many changes are dropped because a stored row has a greater ordering value. */
  long outdated;

  RowRoutes(WriteContext context) {
    writesLogs = context.writesLogs();
    toGroups = context.newSorter();
    toPartitions = context.newSorter();
  }

  void insert(IncomingRow change) {
    Partition partition = partition(change.partition());
    partition.newBytes += change.row().length;
    toPartitions.add(keyOf(partition), change.row());
  }

  /** Takes rows out of a slice, and puts these new versions of some of them in. */
  void replace(FileSlice slice, int[] positions, List<String> deleted, List<IncomingRow> updates) {
    Group group = group(slice);
    group.updates += updates.size();
    group.deletes += deleted.size();
    byte[] removedKey = keyOf(group, REMOVED);
    if (writesLogs) {
      deleted.forEach(
          key -> toGroups.add(removedKey, Key.encode(Fate.DELETED, key, IncomingRow.NOTHING)));
      updates.forEach(
          update ->
              toGroups.add(removedKey, Key.encode(Fate.UPDATED, update.key(), update.rank())));
    } else {
      ByteBuffer removed = ByteBuffer.allocate(positions.length * Integer.BYTES);
      removed.asIntBuffer().put(positions);
      toGroups.add(removedKey, removed.array());
    }
    byte[] key = keyOf(group, UPDATED);
    updates.forEach(update -> toGroups.add(key, update.row()));
  }

  /** Gives a change to a slice, which for a new bucket has no files yet. */
  void merge(FileSlice slice, IncomingRow change) {
    Group group = addMerged(slice, change);
    if (change.deletes()) {
      group.deletes++;
    } else {
      group.updates++;
    }
  }

  /** Gives a change to the slice whose log has deleted its key. */
  void mergeWithDeleted(FileSlice slice, IncomingRow change, InstantTime deletedBy) {
    Group group = addMerged(slice, change);
    if (!change.deletes()) {
      noteReturn(group, deletedBy);
    }
  }

  private Group addMerged(FileSlice slice, IncomingRow change) {
    Group group = group(slice);
    group.isMerged = true;
    toGroups.add(keyOf(group, UPDATED), change.encode());
    return group;
  }

  private static void noteReturn(Group group, InstantTime deletedBy) {
    group.firstDelete =
        group.firstDelete.filter(deletedBy::isAfter).or(() -> Optional.of(deletedBy));
    group.returns++;
  }

  /** Puts a key back into the group whose log has deleted it. */
  void bringBack(FileSlice slice, IncomingRow change, InstantTime deletedBy) {
    Group group = group(slice);
    noteReturn(group, deletedBy);
    toGroups.add(
        keyOf(group, REMOVED), Key.encode(Fate.RETURNED, change.key(), IncomingRow.NOTHING));
    toGroups.add(keyOf(group, UPDATED), change.row());
  }

  void rewrite(FileSlice slice) {
    group(slice).needsBaseFile = true;
  }

  /** Updates the slices to a later snapshot, in which no change conflicts with the write. */
  void follow(WriteSnapshot now) {
    groups().forEach(group -> group.slice = now.slice(group.slice.group()).orElse(group.slice));
  }

  void topUp(FileSlice slice) {
    group(slice).takesNewRows = true;
  }

  Collection<Partition> partitions() {
    return partitions.values();
  }

  List<Group> groups() {
    return partitions().stream().flatMap(partition -> partition.groups.values().stream()).toList();
  }

  List<FileSlice> slices() {
    return groups().stream().map(group -> group.slice).toList();
  }

  /** Reads the routed rows. It must be called in the order of the partitions and their groups. */
  final class Reader {
    private final PairCursor groupRows = new PairCursor(toGroups);
    private final PairCursor partitionRows = new PairCursor(toPartitions);

    /** Returns the positions of the stored rows to drop. Call it before {@link #updates}. */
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

    /** Reads the changed keys. A merge-on-read table calls it in place of {@link #removed}. */
    void keys(Group group, Consumer<Key> action) {
      groupRows
          .valuesOf(keyOf(group, REMOVED))
          .forEachRemaining(key -> action.accept(Key.decode(key)));
    }

    /** Packed rows, or for a group that {@link Group#isMerged is merged} encoded changes. */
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

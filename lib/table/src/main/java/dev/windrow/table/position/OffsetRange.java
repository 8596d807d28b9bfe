package dev.windrow.table.position;

import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * How one commit moves the offset of one partition.
 *
 * @param from the offset that the table must have, which is empty if it must have none
 * @param until the next offset to read after the commit
 * @param leaderEpoch the leader epoch of the record before {@code until}
 * @param lag how many offsets the partition had beyond {@code until}
 */
public record OffsetRange(
    int partition, OptionalLong from, long until, OptionalInt leaderEpoch, long lag) {
  public OffsetRange {
    if (partition < 0 || from.orElse(0) < 0 || until < 0) {
      throw new IllegalArgumentException("Partitions and offsets cannot be negative.");
    }
  }

  /** A range with no known epoch and no lag. */
  public OffsetRange(int partition, OptionalLong from, long until) {
    this(partition, from, until, OptionalInt.empty(), 0);
  }
}

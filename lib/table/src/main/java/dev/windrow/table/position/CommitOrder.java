package dev.windrow.table.position;

import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.List;
import java.util.stream.Stream;

/**
 * An ingested commit's place among the others. Workers complete their commits in another order than
 * that of their instants, and a table of version 6 does not record that order.
 *
 * @param instant the commit's own time, which tells its notes from a copy in another commit
 * @param sequence one more than that of the ingested commit that completed before it
 * @param earliestPending the earliest write that was pending as it completed, itself included. No
 *     commit before that can have a greater sequence number.
 * @param moves what the commits after {@code earliestPending} have added to the position, in order
 */
public record CommitOrder(
    InstantTime instant, long sequence, InstantTime earliestPending, List<Move> moves) {
  static final long NO_OFFSET = -1;

  /** One commit's change of one offset. {@code from} is -1 if the partition had none. */
  public record Move(InstantTime instant, int partition, long from, long until) {}

  /** The place of a commit that completes on this timeline, which was read under the lock. */
  static CommitOrder next(
      long lastSequence,
      List<Move> earlier,
      Timeline timeline,
      InstantTime instant,
      List<OffsetRange> ranges) {
    InstantTime earliest =
        timeline.pendingChanges().stream()
            .map(TimelineInstant::time)
            .filter(instant::isAfter)
            .findFirst()
            .orElse(instant);
    Stream<Move> own =
        ranges.stream()
            .map(
                range ->
                    new Move(
                        instant, range.partition(), range.from().orElse(NO_OFFSET), range.until()));
    return new CommitOrder(
        instant,
        lastSequence + 1,
        earliest,
        Stream.concat(earlier.stream(), own)
            .filter(move -> move.instant().isAfter(earliest) && move.from() != move.until())
            .toList());
  }
}

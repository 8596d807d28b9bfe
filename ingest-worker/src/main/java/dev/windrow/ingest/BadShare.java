package dev.windrow.ingest;

import dev.windrow.table.Numbers;
import dev.windrow.table.WindrowException;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Stops ingestion when too many of the recent records are bad, which points to a wrong format or
 * schema and not to a few faulty producers.
 */
final class BadShare {
  /** Earlier commits count until they make up this many records. */
  private static final long WINDOW = 10_000;

  /** Fewer records count as this many, so that one bad record on a quiet topic stops nothing. */
  private static final long SMALLEST_SAMPLE = 100;

  private record Count(long records, long bad) {}

  private final int maxPercent;
  private final Deque<Count> commits = new ArrayDeque<>();
  private long earlierRecords;
  private long earlierBad;

  BadShare(int maxPercent) {
    this.maxPercent = maxPercent;
  }

  /**
   * Judges the records that are not yet committed, together with the recent ones.
   *
   * @param example names one of the bad records and its cause
   */
  void check(long records, long bad, String example) {
    long allRecords = earlierRecords + records;
    long allBad = earlierBad + bad;
    if (100 * allBad > maxPercent * Math.max(allRecords, SMALLEST_SAMPLE)) {
      throw new WindrowException(
          "%s of the latest %s are bad, which is more than %d%%, so ingestion has stopped before them. One is %s. Check --format and the table's columns, or raise %s to send them to the dead letters."
              .formatted(
                  Numbers.grouped(allBad),
                  Numbers.count(allRecords, "record"),
                  maxPercent,
                  example,
                  IngestSettings.MAX_BAD_PERCENT.key()));
    }
  }

  void committed(long records, long bad) {
    if (records == 0) {
      return;
    }
    commits.addLast(new Count(records, bad));
    earlierRecords += records;
    earlierBad += bad;
    while (earlierRecords > WINDOW && !commits.isEmpty()) {
      Count oldest = commits.removeFirst();
      earlierRecords -= oldest.records();
      earlierBad -= oldest.bad();
    }
  }
}

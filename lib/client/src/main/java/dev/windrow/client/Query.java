package dev.windrow.client;

import dev.windrow.table.WindrowException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Which rows and columns to read. A time is an instant such as {@code 20240131093000123}, or an ISO
 * date or time such as {@code 2024-01-31T09:30Z}, which without a zone is in the timeline's.
 */
public final class Query {
  private final Optional<String> since;
  private final Optional<String> until;
  private final List<String> columns;
  private final List<String> partitions;
  private final boolean hasMetaColumns;
  private final boolean isReadOptimized;
  private final List<String> filters;
  private final OptionalLong limit;

  private Query(
      Optional<String> since,
      Optional<String> until,
      List<String> columns,
      List<String> partitions,
      boolean hasMetaColumns,
      boolean isReadOptimized,
      List<String> filters,
      OptionalLong limit) {
    this.filters = filters;
    this.limit = limit;
    this.isReadOptimized = isReadOptimized;
    this.since = since;
    this.until = until;
    this.columns = columns;
    this.partitions = partitions;
    this.hasMetaColumns = hasMetaColumns;
  }

  /** The rows that the table has now. */
  public static Query snapshot() {
    return range(Optional.empty(), Optional.empty());
  }

  /** The rows that the commits up to this time left. */
  public static Query asOf(String time) {
    return range(Optional.empty(), Optional.of(time));
  }

  /**
   * The rows added or updated by the commits that completed after a checkpoint, a commit or a time,
   * each in its latest state. Deleted rows do not appear. {@code 0} is before every commit.
   */
  public static Query changesSince(String checkpoint) {
    return range(Optional.of(checkpoint), Optional.empty());
  }

  /** The changes since a checkpoint, as they were when {@code until} completed. */
  public static Query changesBetween(String checkpoint, String until) {
    return range(Optional.of(checkpoint), Optional.of(until));
  }

  private static Query range(Optional<String> since, Optional<String> until) {
    return new Query(
        since, until, List.of(), List.of(), false, false, List.of(), OptionalLong.empty());
  }

  /** Reads only these top-level columns, in this order. */
  public Query select(String... names) {
    return new Query(
        since, until, List.of(names), partitions, hasMetaColumns, isReadOptimized, filters, limit);
  }

  /** Reads only the partitions at or below these paths, such as {@code city=oslo}. */
  public Query inPartitions(String... paths) {
    return new Query(
        since, until, columns, List.of(paths), hasMetaColumns, isReadOptimized, filters, limit);
  }

  /**
   * Reads only the rows that meet a condition of SQL, such as {@code fare > 10 and tip is null}.
   * Its columns need not be selected. After several calls, a row must meet all the conditions.
   */
  public Query where(String condition) {
    List<String> all = Stream.concat(filters.stream(), Stream.of(condition)).toList();
    return new Query(
        since, until, columns, partitions, hasMetaColumns, isReadOptimized, all, limit);
  }

  /** Stops after so many rows. Which ones they are is not defined. */
  public Query limit(long rows) {
    if (rows < 0) {
      throw new WindrowException("The limit is %d, but must be 0 or more rows.".formatted(rows));
    }
    return new Query(
        since,
        until,
        columns,
        partitions,
        hasMetaColumns,
        isReadOptimized,
        filters,
        OptionalLong.of(rows));
  }

  /** Puts Hudi's five meta columns before the others. */
  public Query withMetaColumns() {
    return new Query(since, until, columns, partitions, true, isReadOptimized, filters, limit);
  }

  /** Reads base files alone, which is faster but misses the logs of a merge-on-read table. */
  public Query readOptimized() {
    if (since.isPresent()) {
      throw new WindrowException(
          "Changes cannot be read from the read-optimized view: its checkpoint would pass those"
              + " that are still in logs.");
    }
    return new Query(since, until, columns, partitions, hasMetaColumns, true, filters, limit);
  }

  public Optional<String> since() {
    return since;
  }

  /** The end of a range of changes, or else the time to travel to. */
  public Optional<String> until() {
    return until;
  }

  /** The selected columns, or an empty list for all. */
  public List<String> columns() {
    return columns;
  }

  /** The selected partitions, or an empty list for all. */
  public List<String> partitions() {
    return partitions;
  }

  /** The conditions that every row must meet. */
  public List<String> filters() {
    return filters;
  }

  public OptionalLong limit() {
    return limit;
  }

  public boolean hasMetaColumns() {
    return hasMetaColumns;
  }

  public boolean isReadOptimized() {
    return isReadOptimized;
  }
}

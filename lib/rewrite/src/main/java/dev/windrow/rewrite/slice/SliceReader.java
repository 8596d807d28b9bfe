package dev.windrow.rewrite.slice;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.sort.PairSorter;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.log.LogScan;
import dev.windrow.table.log.LogScanner;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Merges base files with the log blocks that one timeline has committed. */
public final class SliceReader {
  final Table table;
  final SliceColumns columns;
  final RewriteSettings settings;
  final RewriteThreads workers;
  private final TableSchema schema;
  private final LogScanner scanner;

  /** Reads all columns. Refuses a table whose rows only user code can merge. */
  public SliceReader(
      Table table,
      Timeline timeline,
      TableSchema schema,
      RewriteSettings settings,
      RewriteThreads workers) {
    this(table, timeline, schema, FileSchema.of(schema.avro()).leaves(), settings, workers);
  }

  /** Reads only some columns of the log rows, so the merged slices cannot be written. */
  public SliceReader(
      Table table,
      Timeline timeline,
      TableSchema schema,
      List<LeafColumn> columns,
      RewriteSettings settings,
      RewriteThreads workers) {
    this.table = table;
    this.schema = schema;
    this.settings = settings;
    this.workers = workers;
    this.columns = SliceColumns.of(table, FileSchema.of(schema.avro()), columns);
    this.scanner = new LogScanner(table, timeline);
  }

  /** Reads the logs and the base file's keys. Damage to anything committed is an error. */
  public MergedSlice open(ClusteringGroup.Input slice) {
    return openWith(slice, sink -> {});
  }

  /** Opens a slice as if its logs had only the records of some keys. Other rows may then be old. */
  public MergedSlice openKeys(ClusteringGroup.Input slice, Set<String> keys) {
    return open(
        slice,
        /* keepsLogWinners= */ false,
        key -> keys.contains(new String(key, UTF_8)),
        sink -> {});
  }

  /**
   * Opens a slice to merge its logs into one. Under a payload a log record that loses to the base
   * file, or takes values from it, can still matter to a later one, so it is kept as it is.
   */
  public MergedSlice openLogs(ClusteringGroup.Input slice) {
    return open(slice, !precedence().rules().isPlain(), key -> true, sink -> {});
  }

  /**
   * Opens a slice as if a last block deleted the keys that the caller hands to a sink, each with a
   * rank. A row that outranks its delete stays.
   */
  public MergedSlice openWithout(
      ClusteringGroup.Input slice, Consumer<BiConsumer<byte[], byte[]>> keys) {
    // Unlike a delete block, a marked row is ranked on every table version.
    Function<byte[], LogRecord> delete =
        rank ->
            new LogRecord(
                LogRecord.Kind.MARKED_ROW,
                precedence().rules().byEventTime() ? rank : LogRecord.NOTHING,
                LogRecord.NOTHING);
    return openWith(
        slice, sink -> keys.accept((key, rank) -> sink.accept(key, delete.apply(rank))));
  }

  /** Opens a slice as if a last block had the records that the caller hands to a sink, by key. */
  public MergedSlice openWith(
      ClusteringGroup.Input slice, Consumer<BiConsumer<byte[], LogRecord>> later) {
    return open(slice, /* keepsLogWinners= */ false, key -> true, later);
  }

  private MergedSlice open(
      ClusteringGroup.Input slice,
      boolean keepsLogWinners,
      Predicate<byte[]> isWanted,
      Consumer<BiConsumer<byte[], LogRecord>> later) {
    Optional<BaseFileReader> base =
        slice.baseFile().isEmpty()
            ? Optional.empty()
            : Optional.of(new BaseFileReader(table.storage(), slice.basePath(), shape(slice)));
    LogScan logs = scanner.scan(slice);
    LogMerger merge = new LogMerger(columns, base, keepsLogWinners, settings, workers);
    try (PairSorter sorted = new PairSorter(settings.shareOfMemory(), settings.spillFolder())) {
      LongAdder records = new LongAdder();
      records(slice)
          .forEach(
              logs.blocks(),
              isWanted,
              (key, record, write) -> {
                sorted.add(key, record.encode());
                records.increment();
              });
      later.accept((key, record) -> sorted.add(key, record.encode()));
      merge.decide(sorted);
      return new MergedSlice(this, slice, base, logs, merge, records.sum());
    } catch (RuntimeException | Error failure) {
      merge.close();
      throw failure;
    }
  }

  /**
   * The outcome of a slice's log records for one key.
   *
   * @param winner the record that wins among them
   * @param highestRank the highest rank among them, which a compaction of earlier logs may store
   * @param firstDelete the first write that deleted the key
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Logged(LogRecord winner, byte[] highestRank, Optional<InstantTime> firstDelete) {}

  /** Returns the outcome for each wanted key that the logs mention. */
  public Map<String, Logged> latestInLogs(ClusteringGroup.Input slice, Predicate<String> isWanted) {
    Map<String, Logged> latest = new HashMap<>();
    PartialRows cells = columns.newPartialRows();
    BinaryOperator<Logged> combine =
        (earlier, later) ->
            new Logged(
                precedence().combine(earlier.winner, later.winner, cells),
                MergePrecedence.higher(earlier.highestRank, later.highestRank),
                earlier.firstDelete.or(later::firstDelete));
    LogRecordReader.Action collect =
        (key, record, write) -> {
          Optional<InstantTime> delete = record.deletes() ? Optional.of(write) : Optional.empty();
          latest.merge(new String(key, UTF_8), new Logged(record, record.rank(), delete), combine);
        };
    records(slice)
        .forEach(
            scanner.scan(slice).blocks(), key -> isWanted.test(new String(key, UTF_8)), collect);
    return latest;
  }

  public MergePrecedence precedence() {
    return columns.precedence();
  }

  FileShape shape(ClusteringGroup.Input slice) {
    return shape(slice.group().partition());
  }

  FileShape shape(String partition) {
    return FileShape.of(table, schema, partition);
  }

  private LogRecordReader records(ClusteringGroup.Input slice) {
    return new LogRecordReader(columns, shape(slice), workers);
  }
}

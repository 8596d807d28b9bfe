package dev.windrow.client.index;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.windrow.client.key.RecordKeys;
import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.batch.KeyText;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.read.KeyProbe;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.slice.LogRecord;
import dev.windrow.rewrite.slice.MergePrecedence;
import dev.windrow.rewrite.slice.RowRanks;
import dev.windrow.rewrite.slice.SliceReader;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds keys in slices. A base file is pruned by key range and bloom filter before its key column
 * is read. Logs have neither, and are read whole.
 *
 * @param logs the reader of log files, which is empty for a copy-on-write table
 */
public record KeyLookup(
    Table table,
    TableSchema schema,
    RecordKeys keys,
    RowRanks ranker,
    Optional<SliceReader> logs,
    RewriteThreads workers) {
  private static final int IN_LOGS_ONLY = -1;

  /**
   * A stored row with one of the keys, or the log record that deleted it.
   *
   * @param wanted the key's place in the list that was asked for
   * @param position the row's number in the base file
   * @param rank the ordering values of the version that counts, as {@link RowRanks} gives them
   * @param isDeleted whether that version is a delete in a log
   * @param baseRank the ordering values of the base file's row, which a later log record has to
   *     beat as well
   * @param highestRank the greatest ordering values among the key's versions
   * @param firstDelete the first write whose log deleted it
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Match(
      int wanted,
      int position,
      byte[] rank,
      boolean isDeleted,
      byte[] baseRank,
      byte[] highestRank,
      Optional<InstantTime> firstDelete) {
    public boolean isInBaseFile() {
      return position != IN_LOGS_ONLY;
    }
  }

  /** Reports each slice that holds any of these distinct keys, in the slices' order. */
  public void find(
      List<String> wanted, List<FileSlice> slices, BiConsumer<FileSlice, List<Match>> found) {
    if (slices.isEmpty()) {
      return;
    }
    KeyProbe probe = new KeyProbe(wanted);
    Map<String, Integer> places = new HashMap<>(2 * wanted.size());
    wanted.forEach(key -> places.put(key, places.size()));
    Storage storage = table.storage();
    Predicate<FileSlice> mayMatch =
        slice ->
            slice.baseFile().isPresent() && probe.mayMatch(storage, slice.asInput().basePath());
    int window = Math.max(4 * workers.threads(), storage.parallelRequests());
    for (int from = 0; from < slices.size(); from += window) {
      List<FileSlice> some = slices.subList(from, Math.min(slices.size(), from + window));
      // Probes mostly wait for remote storage, so more of them run at once than there are workers.
      Predicate<FileSlice> isCandidate =
          storage.parallelRequests() > workers.threads()
              ? those(some, ParallelRequests.to(storage).map(some, mayMatch::test))::contains
              : mayMatch;
      List<List<Match>> inBase =
          workers.map(some, slice -> isCandidate.test(slice) ? scan(slice, places) : List.of());
      for (int i = 0; i < some.size(); i++) {
        List<Match> matches =
            some.get(i).hasLogFiles()
                ? withLogs(some.get(i), inBase.get(i), wanted, places)
                : inBase.get(i);
        if (!matches.isEmpty()) {
          found.accept(some.get(i), matches);
        }
      }
    }
  }

  private static Set<FileSlice> those(List<FileSlice> slices, List<Boolean> isChosen) {
    return IntStream.range(0, slices.size())
        .filter(isChosen::get)
        .mapToObj(slices::get)
        .collect(toSet());
  }

  private List<Match> withLogs(
      FileSlice slice, List<Match> inBase, List<String> wanted, Map<String, Integer> places) {
    SliceReader reader =
        logs.orElseThrow(
            () ->
                RefusalException.cannotServe(
                    table.location(), "log files, although it is a copy-on-write table"));
    Map<String, SliceReader.Logged> latest =
        reader.latestInLogs(slice.asInput(), places::containsKey);
    List<Match> matches = new ArrayList<>();
    for (Match row : inBase) {
      SliceReader.Logged record = latest.get(wanted.get(row.wanted));
      matches.add(
          record != null && reader.precedence().beatsBase(record.winner(), row.rank)
              ? match(row.wanted, row.position, record, row.rank)
              : row);
    }
    inBase.forEach(row -> latest.remove(wanted.get(row.wanted)));
    latest.forEach(
        (key, record) ->
            matches.add(match(requireNonNull(places.get(key)), IN_LOGS_ONLY, record, new byte[0])));
    return matches;
  }

  private Match match(int wanted, int position, SliceReader.Logged logged, byte[] baseRank) {
    LogRecord winner = logged.winner();
    boolean isRanked = !ranker.columns().isEmpty();
    byte[] rank = isRanked ? logs.orElseThrow().precedence().rankToBeat(winner) : baseRank;
    byte[] highest = isRanked ? MergePrecedence.higher(baseRank, logged.highestRank()) : baseRank;
    return new Match(
        wanted, position, rank, winner.deletes(), baseRank, highest, logged.firstDelete());
  }

  private List<Match> scan(FileSlice slice, Map<String, Integer> places) {
    BaseFileReader file =
        new BaseFileReader(
            table.storage(),
            slice.asInput().basePath(),
            FileShape.of(table, schema, slice.group().partition()));
    boolean storesKeys = table.properties().populatesMetaFields();
    KeyText computed = keys.text();
    List<LeafColumn> keyColumns =
        storesKeys ? List.of(file.schema().leaf(MetaColumns.RECORD_KEY)) : computed.columns();
    List<LeafColumn> columns =
        Stream.concat(keyColumns.stream(), ranker.columns().stream()).distinct().toList();
    List<Match> matches = new ArrayList<>();
    try (RewriteThreads thisThread = new RewriteThreads(1)) {
      for (RowRange range : file.ranges(columns)) {
        workers.checkpoint();
        RowBatch batch = file.load(range, columns, thisThread);
        byte[][] ranks = ranker.of(batch);
        for (int row = 0; row < batch.rows(); row++) {
          Integer place =
              places.get(
                  storesKeys
                      ? batch.indexed(MetaColumns.RECORD_KEY).text(row)
                      : computed.of(batch, row));
          if (place != null) {
            int position = Math.toIntExact(range.from() + row);
            byte[] rank = ranks[row];
            matches.add(new Match(place, position, rank, false, rank, rank, Optional.empty()));
          }
        }
      }
    }
    return matches;
  }
}

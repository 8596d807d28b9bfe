package dev.windrow.client.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.windrow.client.filter.Filter;
import dev.windrow.client.read.ScanReport.Share;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.SelectiveReader;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.read.KeyProbe;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.Table;
import dev.windrow.table.view.FileSlice;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Finds the rows of base files that meet a filter. It rules out what it can by statistics and keys,
 * and then reads only the filter's columns. Thread-safe.
 */
final class FileSearch {
  private final ReadPlan plan;
  private final FileSchema schema;
  private final Filter filter;
  private final List<LeafColumn> judged;
  private final Optional<KeyProbe> probe;

  /**
   * The filter's parts by the columns that they read. Each stage sees only the rows that are left.
   */
  private final Map<List<LeafColumn>, List<Filter>> stages;

  /** The positions of a file's matching rows. */
  record Found(SelectiveReader file, BitSet rows, ScanReport report) {}

  FileSearch(ReadPlan plan, FileSchema schema, Filter filter) {
    this.plan = plan;
    this.schema = schema;
    this.filter = filter;
    this.judged = filter.columns().distinct().toList();
    this.probe =
        plan.rows()
            .keys()
            .filter(keys -> plan.table().properties().populatesMetaFields())
            .map(KeyProbe::new);
    this.stages =
        filter
            .conjuncts()
            .collect(
                groupingBy(
                    part -> part.inputs().distinct().toList(), LinkedHashMap::new, toList()));
  }

  /** Calls {@code checkpoint} between batches, so that it can end the search by throwing. */
  Found search(FileSlice slice, Runnable checkpoint) {
    Table table = plan.table();
    String path = slice.asInput().basePath();
    SelectiveReader file =
        new SelectiveReader(
            table.storage(),
            path,
            FileShape.of(table, plan.schema(), slice.group().partition()),
            schema);
    List<Integer> rowGroups =
        IntStream.range(0, file.rowGroups().size())
            .filter(rowGroup -> filter.mayMatch(rangesOf(leaf -> file.rangeOf(rowGroup, leaf))))
            .boxed()
            .toList();
    Share probed =
        probe
            .filter(keys -> !rowGroups.isEmpty())
            .map(keys -> Share.ofOne(!keys.mayMatch(table.storage(), path)))
            .orElse(Share.NONE);
    BitSet rows = new BitSet();
    Share groups = Share.NONE;
    Share pages = Share.NONE;
    if (!rowGroups.isEmpty() && probed.skipped() == 0) {
      groups = new Share(file.rowGroups().size() - rowGroups.size(), file.rowGroups().size());
      if (!stages.isEmpty()) {
        file.expectPages(slice.baseBytes());
      }
      for (int rowGroup : rowGroups) {
        pages = pages.plus(addPages(file, rowGroup, rows));
      }
      stages.forEach(
          (columns, parts) -> narrow(file, rows, columns, new Filter.All(parts), checkpoint));
    }
    return new Found(
        file,
        rows,
        new ScanReport(
            0, Share.NONE, Share.NONE, Share.ofOne(rowGroups.isEmpty()), probed, groups, pages));
  }

  /** Adds the rows for which the pages of all columns together leave room for a match. */
  private Share addPages(SelectiveReader file, int rowGroup, BitSet rows) {
    RowRange group = file.rowGroups().get(rowGroup);
    Map<LeafColumn, NavigableMap<Long, SelectiveReader.Zone>> pages = new HashMap<>();
    NavigableSet<Long> starts = new TreeSet<>(Set.of(group.from()));
    for (LeafColumn leaf : judged) {
      NavigableMap<Long, SelectiveReader.Zone> byStart = new TreeMap<>();
      file.pagesOf(rowGroup, leaf).forEach(page -> byStart.put(page.rows().from(), page));
      pages.put(leaf, byStart);
      starts.addAll(byStart.keySet());
    }
    for (long start : starts) {
      if (filter.mayMatch(
          rangesOf(leaf -> requireNonNull(pages.get(leaf)).floorEntry(start).getValue().range()))) {
        rows.set(
            (int) start,
            Math.toIntExact(Objects.requireNonNullElse(starts.higher(start), group.to())));
      }
    }
    return pages.values().stream()
        .flatMap(column -> column.values().stream())
        .map(page -> Share.ofOne(!page.rows().holdsAnyOf(rows)))
        .reduce(Share.NONE, Share::plus);
  }

  /** Looks each column's range up once, however often the filter names it. */
  private Function<LeafColumn, ColumnRange> rangesOf(Function<LeafColumn, ColumnRange> lookup) {
    ColumnRange[] ranges = new ColumnRange[schema.leaves().size()];
    judged.forEach(leaf -> ranges[leaf.index()] = lookup.apply(leaf));
    return leaf -> ranges[leaf.index()];
  }

  /** Clears the rows that do not meet a condition on these columns. */
  private static void narrow(
      SelectiveReader file,
      BitSet rows,
      List<LeafColumn> columns,
      Filter condition,
      Runnable checkpoint) {
    if (columns.isEmpty()) {
      if (condition.matches(new RowBatch(file.schema(), List.of(), 1)).isEmpty()) {
        rows.clear();
      }
      return;
    }
    BitSet candidates = (BitSet) rows.clone();
    BitCursor positions = new BitCursor(candidates);
    rows.clear();
    file.stream(
        candidates,
        columns,
        batch -> {
          checkpoint.run();
          BitSet matches = condition.matches(batch);
          int passed = 0;
          for (int row = matches.nextSetBit(0); row >= 0; row = matches.nextSetBit(row + 1)) {
            rows.set(positions.skip(row - passed));
            passed = row;
          }
          positions.skip(batch.rows() - passed);
        });
  }

  /** Walks the set bits of a set, a run at a time. */
  private static final class BitCursor {
    private final BitSet bits;
    private int at;
    private int runEnd;

    BitCursor(BitSet bits) {
      this.bits = bits;
    }

    /** Passes so many set bits, and returns the position of the next, or -1 after the last. */
    int skip(int count) {
      int left = count;
      while (at >= 0 && left >= runEnd - at) {
        left -= runEnd - at;
        at = bits.nextSetBit(runEnd);
        runEnd = at < 0 ? at : bits.nextClearBit(at);
      }
      at += at < 0 ? 0 : left;
      return at;
    }
  }
}

package dev.windrow.rewrite.read;

import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.convert.ColumnOrigin;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.storage.RandomInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file's pages by its page index. Where that is missing or does not fit the footer, a
 * column chunk counts as one page. Rows are numbered from the file's start. Thread-safe.
 */
public final class PagedFile {
  private static final int MAX_INDEX_BYTES = 64 << 20;

  private final ReadAhead storage;
  private final FooterStatistics footer;
  private final InputRows input;
  private final Map<List<Integer>, PageMap> maps = new ConcurrentHashMap<>();
  private @Nullable Fetched offsetIndexes;

  /** One page of a column, and what the file says of its values. */
  public record Page(RowRange rows, FooterStatistics.Chunk statistics) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Fetched(long start, byte[] bytes) {}

  /** The rows are those of this file alone. */
  public PagedFile(ReadAhead storage, FooterStatistics footer, InputRows input) {
    this.storage = storage;
    this.footer = footer;
    this.input = input;
  }

  public List<RowRange> rowGroups() {
    return input.rowGroups().stream().map(InputRowGroup::rows).toList();
  }

  /** The pages of a column that lies outside lists and maps. */
  public List<Page> pagesOf(int rowGroup, LeafColumn leaf) {
    RowRange rows = input.rowGroups().get(rowGroup).rows();
    FooterStatistics.Chunk whole = footer.of(rowGroup, leaf, input);
    if (!(input.originOf(leaf) instanceof ColumnOrigin.Stored stored)
        || !stored.adapter().givesValues()) {
      return List.of(new Page(rows, whole));
    }
    List<PageMap.Page> places = mapOf(rowGroup, stored).pages();
    Optional<ColumnIndex> index =
        places.size() == 1
            ? Optional.empty()
            : columnIndex(footer.chunk(rowGroup, stored), places.size());
    return IntStream.range(0, places.size())
        .mapToObj(
            page -> {
              RowRange held = places.get(page).rows();
              return new Page(
                  held.shift(rows.from()),
                  index
                      .map(known -> footer.ofPage(known, page, held.count(), whole, stored, leaf))
                      .orElse(whole));
            })
        .toList();
  }

  /** Begins to fetch the pages that hold some rows of these columns. */
  public void expect(List<LeafColumn> columns, BitSet rows) {
    List<ByteRange> ranges = new ArrayList<>();
    forEachRowGroup(
        rows,
        (chosen, rowGroup) -> {
          for (LeafColumn leaf : columns) {
            if (input.originOf(leaf) instanceof ColumnOrigin.Stored stored) {
              ranges.addAll(pagesHolding(chosen, rowGroup, stored).bytes());
            }
          }
        });
    storage.expect(footer.file().path(), ranges);
  }

  /** Hands over some rows of a column, in batches that are valid only during the call. */
  public void read(LeafColumn leaf, BitSet rows, Consumer<ColumnBatch> sink) {
    ColumnOrigin origin = input.originOf(leaf);
    if (origin instanceof ColumnOrigin.Filled filled) {
      filled.value().repeat(rows.cardinality(), sink);
      return;
    }
    ColumnOrigin.Stored stored = (ColumnOrigin.Stored) origin;
    ColumnTransfer transfer = new ColumnTransfer(storage, leaf);
    forEachRowGroup(
        rows,
        (chosen, rowGroup) ->
            transfer.decodeChosen(
                input.rowGroups().get(rowGroup),
                stored,
                pagesHolding(chosen, rowGroup, stored),
                chosen,
                sink));
  }

  /** Visits the row groups that hold any of the rows, which it numbers from the group's start. */
  private void forEachRowGroup(BitSet rows, ObjIntConsumer<BitSet> action) {
    List<RowRange> groups = rowGroups();
    for (int rowGroup = 0; rowGroup < groups.size(); rowGroup++) {
      RowRange held = groups.get(rowGroup);
      if (held.holdsAnyOf(rows)) {
        action.accept(rows.get((int) held.from(), Math.toIntExact(held.to())), rowGroup);
      }
    }
  }

  private PageMap pagesHolding(BitSet chosen, int rowGroup, ColumnOrigin.Stored stored) {
    InputRowGroup group = input.rowGroups().get(rowGroup);
    return chosen.cardinality() == group.storedRows()
        ? PageMap.ofWhole(group.chunks().get(stored.index()), group.storedRows())
        : mapOf(rowGroup, stored).holding(chosen);
  }

  private PageMap mapOf(int rowGroup, ColumnOrigin.Stored stored) {
    InputRowGroup group = input.rowGroups().get(rowGroup);
    Footer.Chunk chunk = group.chunks().get(stored.index());
    return maps.computeIfAbsent(
        List.of(rowGroup, stored.index()),
        first ->
            offsetIndex(footer.chunk(rowGroup, stored))
                .flatMap(index -> PageMap.of(index, chunk, group.storedRows()))
                .orElseGet(() -> PageMap.ofWhole(chunk, group.storedRows())));
  }

  private Optional<OffsetIndex> offsetIndex(ColumnChunk chunk) {
    Fetched all = offsetIndexes();
    long at = chunk.offset_index_offset - all.start();
    if (at < 0 || at >= all.bytes().length) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          Util.readOffsetIndex(
              new ByteArrayInputStream(all.bytes(), (int) at, chunk.offset_index_length)));
    } catch (IOException | RuntimeException damaged) {
      return Optional.empty();
    }
  }

  /** The offset indexes of all chunks lie together, and are fetched with one request. */
  private synchronized Fetched offsetIndexes() {
    if (offsetIndexes == null) {
      List<ColumnChunk> indexed =
          footer.chunks().stream().filter(chunk -> chunk.offset_index_length > 0).toList();
      long start = indexed.stream().mapToLong(chunk -> chunk.offset_index_offset).min().orElse(0);
      long end =
          indexed.stream()
              .mapToLong(chunk -> chunk.offset_index_offset + chunk.offset_index_length)
              .max()
              .orElse(0);
      offsetIndexes = new Fetched(start, fetch(start, end - start));
    }
    return offsetIndexes;
  }

  private Optional<ColumnIndex> columnIndex(ColumnChunk chunk, int pages) {
    byte[] bytes = fetch(chunk.column_index_offset, chunk.column_index_length);
    try {
      return Optional.of(Util.readColumnIndex(new ByteArrayInputStream(bytes)))
          .filter(
              index ->
                  Stream.<@Nullable List<?>>of(
                          index.null_pages, index.min_values, index.max_values, index.null_counts)
                      .allMatch(list -> list == null || list.size() == pages));
    } catch (IOException | RuntimeException absentOrDamaged) {
      return Optional.empty();
    }
  }

  /** Gives no bytes for a range that cannot be an index. */
  private byte[] fetch(long start, long length) {
    if (start <= 0 || length <= 0 || length > MAX_INDEX_BYTES) {
      return new byte[0];
    }
    try (RandomInput file = storage.open(footer.file().path())) {
      if (start > file.length() - length) {
        return new byte[0];
      }
      byte[] bytes = new byte[(int) length];
      file.readFully(start, bytes, 0, bytes.length);
      return bytes;
    }
  }
}

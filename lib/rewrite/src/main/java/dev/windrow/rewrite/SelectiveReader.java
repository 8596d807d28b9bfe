package dev.windrow.rewrite;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.range.OrderedValues;
import dev.windrow.rewrite.read.FooterStatistics;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.read.PagedFile;
import dev.windrow.rewrite.read.ReadAhead;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.storage.Storage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads chosen rows of a base file, and tells what its row groups and pages may hold. Rows are
 * numbered from the file's start. It keeps no file open.
 */
public final class SelectiveReader {
  /** A file up to this size comes sooner whole than its indexes and pages do one by one. */
  private static final long SMALL_BYTES = 4 << 20;

  private final ReadAhead files;
  private final FooterStatistics footer;
  private final InputRows input;
  private final PagedFile pages;
  private boolean isFetchedWhole;

  /** Some rows, and a range that holds all their values of one column, a NaN too. */
  public record Zone(RowRange rows, ColumnRange range) {}

  /** Reads the footer, and refuses a file that does not fit the table's schema. */
  public SelectiveReader(Storage storage, String path, FileShape shape, FileSchema schema) {
    this.files = ReadAhead.ofOneCore(storage);
    this.footer = new FooterStatistics(storage, path, "");
    this.input = shape.rowsOf(storage, List.of(footer.file()), schema);
    this.pages = new PagedFile(files, footer, input);
  }

  /** Says that pages of this file, which has so many bytes, will be needed. */
  public void expectPages(long fileBytes) {
    isFetchedWhole =
        fileBytes <= SMALL_BYTES && files.expectIfSmall(footer.file().path(), fileBytes);
  }

  public FileSchema schema() {
    return input.schema();
  }

  public List<RowRange> rowGroups() {
    return pages.rowGroups();
  }

  /** The column must lie outside lists and maps. */
  public ColumnRange rangeOf(int rowGroup, LeafColumn leaf) {
    return enclosing(footer.of(rowGroup, leaf, input), leaf);
  }

  /** The column must lie outside lists and maps. */
  public List<Zone> pagesOf(int rowGroup, LeafColumn leaf) {
    return pages.pagesOf(rowGroup, leaf).stream()
        .map(page -> new Zone(page.rows(), enclosing(page.statistics(), leaf)))
        .toList();
  }

  /**
   * Hands over some rows in order, with only these columns. A batch is valid only during the call.
   */
  public void stream(BitSet rows, List<LeafColumn> columns, Consumer<RowBatch> action) {
    if (columns.size() > 1) {
      try (RewriteThreads thisThread = new RewriteThreads(1)) {
        load(rows, columns, thisThread, BaseFileReader.MAX_LOADED_BYTES / 4, action);
      }
    } else if (!rows.isEmpty()) {
      pages.read(
          columns.get(0),
          rows,
          batch -> action.accept(batchOf(columns, List.of(batch), batch.rows)));
    }
  }

  /**
   * Like {@link #stream}, but reads the columns on all workers, and the action may keep a batch.
   */
  public void load(
      BitSet rows, List<LeafColumn> columns, RewriteThreads workers, Consumer<RowBatch> action) {
    load(rows, columns, workers, BaseFileReader.MAX_LOADED_BYTES, action);
  }

  private void load(
      BitSet rows,
      List<LeafColumn> columns,
      RewriteThreads workers,
      long maxBytes,
      Consumer<RowBatch> action) {
    for (RowRange range : input.ranges(columns, maxBytes)) {
      if (range.holdsAnyOf(rows)) {
        BitSet part = rows.get(0, Math.toIntExact(range.to()));
        part.clear(0, (int) range.from());
        pages.expect(columns, part);
        List<ColumnBatch> values = workers.map(columns, leaf -> load(leaf, part));
        if (!isFetchedWhole) {
          files.release(footer.file().path());
        }
        action.accept(batchOf(columns, values, part.cardinality()));
      }
    }
  }

  private ColumnBatch load(LeafColumn leaf, BitSet rows) {
    ColumnBatch all = new ColumnBatch(leaf.shape());
    all.reserve(rows.cardinality());
    pages.read(leaf, rows, all::append);
    return all;
  }

  private RowBatch batchOf(List<LeafColumn> columns, List<ColumnBatch> values, int rows) {
    List<ColumnBatch> all = new ArrayList<>(RowBatch.emptyColumns(input.schema()));
    for (int i = 0; i < columns.size(); i++) {
      all.set(columns.get(i).index(), values.get(i));
    }
    return new RowBatch(input.schema(), all, rows);
  }

  /** A NaN is above every other value. */
  private static ColumnRange enclosing(FooterStatistics.Chunk statistics, LeafColumn leaf) {
    ColumnRange range = BaseFileStatistics.rangeOf(statistics, leaf);
    return statistics.mayHideNaN()
        ? new ColumnRange(range.min(), OrderedValues.ABOVE_ALL, range.hasNulls())
        : range;
  }
}

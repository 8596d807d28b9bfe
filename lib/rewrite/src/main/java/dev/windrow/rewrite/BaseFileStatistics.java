package dev.windrow.rewrite;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.range.OrderedValues;
import dev.windrow.rewrite.range.RowPicker;
import dev.windrow.rewrite.range.SortSample;
import dev.windrow.rewrite.read.Footer;
import dev.windrow.rewrite.read.FooterStatistics;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The ranges of some columns in one base file, and a sample of their rows. It keeps no file open.
 */
public final class BaseFileStatistics {
  private final List<LeafColumn> columns;
  private final InputRows input;
  private final List<RowGroupRanges> rowGroups = new ArrayList<>();
  private final Optional<SortSample> sortSample;

  /** One row group, with a range for each of the columns. */
  public record RowGroupRanges(RowRange rows, long bytes, List<ColumnRange> ranges) {}

  /** Reads the footer alone. The columns are distinct, and could all be sorted by. */
  public BaseFileStatistics(
      Storage storage, String path, FileShape shape, FileSchema schema, List<LeafColumn> columns) {
    FooterStatistics footer = new FooterStatistics(storage, path, SortSample.FOOTER_KEY);
    this.columns = columns;
    this.input = shape.rowsOf(storage, List.of(footer.file()), schema);
    this.sortSample =
        Optional.ofNullable(footer.file().entries().get(SortSample.FOOTER_KEY))
            .flatMap(entry -> SortSample.parse(entry, RelativePaths.name(path), columns));
    long row = 0;
    for (Footer.Group group : footer.file().groups()) {
      int index = rowGroups.size();
      rowGroups.add(
          new RowGroupRanges(
              new RowRange(row, row + group.rows()),
              group.chunks().stream().mapToLong(Footer.Chunk::bytes).sum(),
              columns.stream().map(leaf -> rangeOf(footer.of(index, leaf, input), leaf)).toList()));
      row += group.rows();
    }
  }

  public long rows() {
    return input.rows();
  }

  public List<RowGroupRanges> rowGroups() {
    return List.copyOf(rowGroups);
  }

  /** Each column's range in the whole file. */
  public List<ColumnRange> ranges() {
    return IntStream.range(0, columns.size())
        .mapToObj(
            column ->
                rowGroups.stream()
                    .map(group -> group.ranges().get(column))
                    .reduce(ColumnRange.EMPTY, ColumnRange::plus))
        .toList();
  }

  /** Present if Windrow sorted the file by these columns. */
  public Optional<SortSample> sortSample() {
    return sortSample;
  }

  /** Reads the columns of evenly spaced row groups, and picks about so many rows from them. */
  public List<byte[][]> sampleRows(int count, int mostRowGroups) {
    int read = Math.min(mostRowGroups, rowGroups.size());
    List<RowRange> chosen =
        IntStream.range(0, read)
            .mapToObj(turn -> rowGroups.get((2 * turn + 1) * rowGroups.size() / (2 * read)).rows())
            .toList();
    double stride = Math.max(1, (double) chosen.stream().mapToLong(RowRange::count).sum() / count);
    SplittableRandom random = new SplittableRandom(rows());
    List<byte[][]> sample = new ArrayList<>();
    for (RowRange range : chosen) {
      long strata = Math.max(1, Math.round(range.count() / stride));
      // A random row of each stratum is taken, in case the data is periodic.
      RowPicker picker =
          new RowPicker(
              columns,
              LongStream.range(0, strata)
                  .map(
                      stratum ->
                          (stratum * range.count() + random.nextLong(range.count())) / strata)
                  .toArray());
      columns.forEach(leaf -> input.read(leaf.index(), range, picker.sinkFor(leaf)));
      sample.addAll(picker.rows());
    }
    return sample;
  }

  static ColumnRange rangeOf(FooterStatistics.Chunk chunk, LeafColumn leaf) {
    if (chunk.bounds().isEmpty()) {
      return ColumnRange.UNKNOWN.withNulls(chunk.mayHaveNulls());
    }
    OrderedValues values = new OrderedValues(leaf);
    ColumnRange range = ColumnRange.EMPTY.withNulls(chunk.mayHaveNulls());
    for (BatchCursor bound = new BatchCursor(chunk.bounds().get());
        bound.hasEntry();
        bound.advance()) {
      byte[] value = values.at(bound);
      if (range.hasValues() && Arrays.compareUnsigned(value, range.min()) < 0) {
        // The writer had another order, such as that of signed bytes.
        return ColumnRange.UNKNOWN.withNulls(chunk.mayHaveNulls());
      }
      range = range.plus(ColumnRange.of(value));
    }
    return range;
  }
}

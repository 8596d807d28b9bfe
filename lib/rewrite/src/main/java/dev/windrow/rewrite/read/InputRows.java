package dev.windrow.rewrite.read;

import dev.windrow.rewrite.codec.Codec;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.PageSink;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.column.RowSource;
import dev.windrow.rewrite.convert.CalendarRebase;
import dev.windrow.rewrite.convert.ColumnOrigin;
import dev.windrow.rewrite.convert.Provenance;
import dev.windrow.rewrite.convert.SchemaMatcher;
import dev.windrow.rewrite.convert.SchemaMismatchException;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.storage.FileSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.schema.MessageType;

/**
 * The rows of several files, one file after the other, converted to the table's schema. Any range
 * can be read at any time, and a reading thread holds one file open.
 */
public final class InputRows implements RowSource {
  private static final double MAX_DICTIONARY_SHARE = 0.25;

  private final FileSource storage;
  private final FileSchema schema;
  private final List<InputRowGroup> rowGroups = new ArrayList<>();
  private final long[] rowGroupEnds;
  private int released;

  /** Files with equal values here share one schema match. */
  private record MatchKey(MessageType schema, CalendarRebase calendar, Provenance provenance) {}

  /** Refuses files whose schemas do not fit the table's, before any page is read. */
  public InputRows(
      FileSource storage,
      List<ParquetInput> files,
      FileSchema schema,
      Map<String, Optional<String>> partitionValues,
      Function<String, Provenance> provenanceOfPath) {
    this.storage = storage;
    this.schema = schema;
    Map<MatchKey, List<ColumnOrigin>> matches = new HashMap<>();
    long row = 0;
    for (ParquetInput file : files) {
      MatchKey matchKey =
          new MatchKey(
              file.schema(),
              CalendarRebase.of(file.entries()),
              provenanceOfPath.apply(file.path()));
      long stored = 0;
      for (Footer.Group group : file.groups()) {
        List<ColumnOrigin> origins =
            matches.computeIfAbsent(matchKey, key -> match(file, key, partitionValues));
        long bytes = group.chunks().stream().mapToLong(Footer.Chunk::bytes).sum();
        BitSet gaps = file.leftOut();
        if (!gaps.isEmpty()) {
          gaps = gaps.get(Math.toIntExact(stored), Math.toIntExact(stored + group.rows()));
        }
        RowRange kept = new RowRange(row, row + group.rows() - gaps.cardinality());
        if (!kept.isEmpty()) {
          rowGroups.add(
              new InputRowGroup(
                  file.path(), kept, group.rows(), gaps, group.chunks(), origins, bytes));
        }
        row = kept.to();
        stored += group.rows();
      }
    }
    this.rowGroupEnds = rowGroups.stream().mapToLong(rowGroup -> rowGroup.rows().to()).toArray();
  }

  private List<ColumnOrigin> match(
      ParquetInput file, MatchKey matchKey, Map<String, Optional<String>> partitionValues) {
    try {
      return SchemaMatcher.match(
          schema, matchKey.schema(), matchKey.calendar(), partitionValues, matchKey.provenance());
    } catch (SchemaMismatchException mismatch) {
      throw ReadFailures.of(storage.locationOf(file.path()), mismatch);
    }
  }

  public FileSchema schema() {
    return schema;
  }

  @Override
  public long rows() {
    return rowGroupEnds.length == 0 ? 0 : rowGroupEnds[rowGroupEnds.length - 1];
  }

  @Override
  public void read(int column, RowRange range, Consumer<ColumnBatch> sink) {
    ColumnTransfer transfer = new ColumnTransfer(storage, schema.leaf(column));
    rowGroupsIn(range).forEach(rowGroup -> transfer.decode(rowGroup, range, sink));
  }

  @Override
  public void transfer(int column, RowRange range, PageSink sink, LongConsumer onRows) {
    // A PLAIN page ends a chunk's dictionary, so a dictionary-encoded column is never copied.
    boolean mostlyPlain = dictionaryShare(column, range) <= MAX_DICTIONARY_SHARE;
    ColumnTransfer transfer = new ColumnTransfer(storage, schema.leaf(column));
    for (InputRowGroup rowGroup : rowGroupsIn(range)) {
      if (mostlyPlain
          && rowGroup.leftOut().isEmpty()
          && rowGroup.origins().get(column) instanceof ColumnOrigin.Stored stored
          && stored.hasPagesOf(schema.leaf(column))) {
        transfer.keepPages(rowGroup, stored, range, sink, onRows);
      } else {
        transfer.decode(rowGroup, range, sink.counting(onRows));
      }
    }
  }

  /** About what share of a column's rows is stored as dictionary ids, from 0 to 1. */
  public double dictionaryShare(int column, RowRange range) {
    return sum(range, rowGroup -> rowGroup.dictionaryRows(column))
        / (double) Math.max(1, range.count());
  }

  /** About how many entries a column has, which is its rows unless it is repeated. */
  public long entries(LeafColumn leaf, RowRange range) {
    return (long) sum(range, rowGroup -> rowGroup.entries(leaf.index()));
  }

  List<InputRowGroup> rowGroups() {
    return rowGroups;
  }

  /** Says that these columns will be read from the first row on, so that they can be fetched. */
  public synchronized void expect(List<LeafColumn> columns) {
    released = 0;
    if (storage instanceof ReadAhead files && files.budgetBytes() > 0) {
      Map<String, List<ByteRange>> ranges = new LinkedHashMap<>();
      for (InputRowGroup rowGroup : rowGroups) {
        List<ByteRange> ofFile =
            ranges.computeIfAbsent(rowGroup.path(), first -> new ArrayList<>());
        columns.stream().flatMap(rowGroup::rangesOf).forEach(ofFile::add);
      }
      ranges.forEach(files::expect);
    }
  }

  @Override
  public synchronized void releaseBefore(long row) {
    if (storage instanceof ReadAhead files) {
      for (; released + 1 < rowGroups.size() && rowGroupEnds[released] <= row; released++) {
        String path = rowGroups.get(released).path();
        InputRowGroup next = rowGroups.get(released + 1);
        if (next.path().equals(path)) {
          files.release(path, next.firstByte());
        } else {
          files.release(path);
        }
      }
    }
  }

  /** Reads a range of a column into one batch, calling {@code onBatch} along the way. */
  public ColumnBatch load(LeafColumn leaf, RowRange range, Runnable onBatch) {
    return loadInto(new ColumnBatch(leaf.shape()), leaf, range, onBatch);
  }

  /** The same into an empty batch, whose memory is used as far as it reaches. */
  public ColumnBatch loadInto(ColumnBatch all, LeafColumn leaf, RowRange range, Runnable onBatch) {
    all.reserve(entries(leaf, range) + 1);
    all.heap.reserve((long) sum(range, rowGroup -> rowGroup.heapBytes(leaf)));
    read(
        leaf.index(),
        range,
        batch -> {
          all.append(batch);
          onBatch.run();
        });
    return all;
  }

  /** Splits the rows into ranges for which these columns take about this much memory at most. */
  public List<RowRange> ranges(List<LeafColumn> columns, long maxBytes) {
    Predicate<RowRange> fits =
        range -> columns.stream().mapToDouble(leaf -> loadedBytes(leaf, range)).sum() <= maxBytes;
    List<RowRange> ranges = new ArrayList<>();
    for (long from = 0; from < rows(); from = ranges.get(ranges.size() - 1).to()) {
      ranges.add(new RowRange(from, rows()).longestPrefix(fits));
    }
    return ranges;
  }

  /** The estimated memory that {@link #load} takes. */
  public double loadedBytes(LeafColumn leaf, RowRange range) {
    return sum(
        range,
        rowGroup ->
            rowGroup.entries(leaf.index()) * ColumnBatch.ENTRY_BYTES + rowGroup.heapBytes(leaf));
  }

  @Override
  public double storedBytes(RowRange range) {
    return sum(range, InputRowGroup::storedBytes);
  }

  /** Where the first file has a column. There must be rows. */
  ColumnOrigin originOf(LeafColumn leaf) {
    return rowGroups.get(0).origins().get(leaf.index());
  }

  /** The columns, those with the most compressed bytes first. */
  public List<LeafColumn> largestColumnsFirst() {
    long[] bytes = bytesOfColumns();
    return schema.leaves().stream()
        .sorted(Comparator.comparingLong(leaf -> -bytes[leaf.index()]))
        .toList();
  }

  /**
   * The order in which threads should start on the columns. Large ones go first, so that the
   * threads finish together. The rest keep the file's order, so that each can be written and freed
   * early.
   */
  public List<LeafColumn> columnsInWorkingOrder(int threads) {
    long[] bytes = bytesOfColumns();
    long large = LongStream.of(bytes).sum() / (4L * threads);
    return schema.leaves().stream()
        .sorted(
            Comparator.comparingLong(
                leaf -> bytes[leaf.index()] > large ? -bytes[leaf.index()] : 0))
        .toList();
  }

  private long[] bytesOfColumns() {
    long[] bytes = new long[schema.leaves().size()];
    for (InputRowGroup rowGroup : rowGroups) {
      for (int column = 0; column < bytes.length; column++) {
        bytes[column] += rowGroup.storedBytes(column);
      }
    }
    return bytes;
  }

  public boolean isCompressedOnlyWith(Codec codec) {
    return rowGroups.stream()
        .flatMap(rowGroup -> rowGroup.chunks().stream())
        .map(Footer.Chunk::codec)
        .distinct()
        .allMatch(stored -> Codec.of(stored).equals(Optional.of(codec)));
  }

  /** The codec that the largest share of the compressed bytes uses. */
  public Optional<Codec> commonestCodec() {
    Map<CompressionCodec, Long> bytes = new EnumMap<>(CompressionCodec.class);
    for (InputRowGroup rowGroup : rowGroups) {
      rowGroup.chunks().forEach(chunk -> bytes.merge(chunk.codec(), chunk.bytes(), Long::sum));
    }
    return bytes.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .flatMap(most -> Codec.of(most.getKey()));
  }

  private double sum(RowRange range, ToLongFunction<InputRowGroup> measure) {
    double total = 0;
    for (InputRowGroup rowGroup : rowGroupsIn(range)) {
      total += rowGroup.shareOf(range) * (double) measure.applyAsLong(rowGroup);
    }
    return total;
  }

  private List<InputRowGroup> rowGroupsIn(RowRange range) {
    return range.isEmpty()
        ? List.of()
        : rowGroups.subList(indexOf(range.from()), indexOf(range.to() - 1) + 1);
  }

  private int indexOf(long row) {
    int found = Arrays.binarySearch(rowGroupEnds, row);
    return found >= 0 ? found + 1 : -found - 1;
  }
}

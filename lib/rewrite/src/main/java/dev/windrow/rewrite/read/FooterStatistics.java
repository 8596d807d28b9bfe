package dev.windrow.rewrite.read;

import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.ColumnShape;
import dev.windrow.rewrite.convert.ColumnOrigin;
import dev.windrow.rewrite.convert.SchemaMismatchException;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.storage.FileSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** A footer with the bounds that it records for each column chunk. */
public final class FooterStatistics {
  private final ParquetInput file;
  private final boolean isTrusted;
  private final List<RowGroup> rowGroups = new ArrayList<>();

  /**
   * What a file says of one column in a row group or a page.
   *
   * @param bounds rows whose values enclose the column's, in the table's type; empty if unknown
   * @param mayHideNaN whether there may be a NaN beside the values that the bounds enclose
   */
  public record Chunk(Optional<ColumnBatch> bounds, boolean mayHaveNulls, boolean mayHideNaN) {
    static final Chunk UNKNOWN = new Chunk(Optional.empty(), true, false);

    static Chunk ofNulls(LeafColumn leaf) {
      return new Chunk(Optional.of(new ColumnBatch(leaf.shape())), true, false);
    }
  }

  /** Reads the footer, with one key-value entry beside the usual ones. */
  public FooterStatistics(FileSource storage, String path, String entry) {
    Footer footer = FooterReader.readInFull(storage, path, entry, rowGroups::add);
    file = new ParquetInput.Opener(storage).open(path, footer);
    isTrusted = ChunkMetadata.areTrustedFrom(footer.writer());
  }

  public ParquetInput file() {
    return file;
  }

  /** The rows are those of this file alone, and the column lies outside lists and maps. */
  public Chunk of(int rowGroup, LeafColumn leaf, InputRows rows) {
    ColumnOrigin origin = rows.originOf(leaf);
    if (origin instanceof ColumnOrigin.Filled filled) {
      return new Chunk(Optional.of(filled.value().toBatch(1)), false, false);
    }
    ColumnOrigin.Stored stored = (ColumnOrigin.Stored) origin;
    Statistics statistics = chunk(rowGroup, stored).meta_data.statistics;
    if (!stored.adapter().givesValues()
        || (statistics != null && statistics.null_count == rowGroups.get(rowGroup).num_rows)) {
      return Chunk.ofNulls(leaf);
    }
    if (statistics == null) {
      return Chunk.UNKNOWN;
    }
    return new Chunk(
        statistics.isSetMin_value() && statistics.isSetMax_value() && statistics.nan_count == 0
            ? bounds(statistics.getMin_value(), statistics.getMax_value(), stored, leaf)
            : Optional.empty(),
        !statistics.isSetNull_count() || statistics.null_count != 0,
        isFloatingPoint(stored) && !isTrusted && !statistics.isSetNan_count());
  }

  /** What a column index says of one page with so many rows, in a chunk that has values. */
  Chunk ofPage(
      ColumnIndex index,
      int page,
      long rows,
      Chunk whole,
      ColumnOrigin.Stored stored,
      LeafColumn leaf) {
    long nulls = index.isSetNull_counts() ? index.null_counts.get(page) : -1;
    if (index.null_pages.get(page)) {
      // A writer without statistics for a page marks it so too.
      return nulls == rows ? Chunk.ofNulls(leaf) : whole;
    }
    // Only the chunk tells whether any of its pages has a NaN.
    if (isFloatingPoint(stored) && whole.bounds().isEmpty()) {
      return whole;
    }
    return new Chunk(
        bounds(
            bytesOf(index.min_values.get(page)), bytesOf(index.max_values.get(page)), stored, leaf),
        nulls != 0 && whole.mayHaveNulls(),
        whole.mayHideNaN());
  }

  ColumnChunk chunk(int rowGroup, ColumnOrigin.Stored stored) {
    return rowGroups.get(rowGroup).columns.get(stored.index());
  }

  List<ColumnChunk> chunks() {
    return rowGroups.stream().flatMap(group -> group.columns.stream()).toList();
  }

  private Optional<ColumnBatch> bounds(
      byte[] min, byte[] max, ColumnOrigin.Stored stored, LeafColumn leaf) {
    ColumnShape shape = ColumnShape.of(stored.descriptor());
    PrimitiveType type = stored.descriptor().getPrimitiveType();
    if (!keepsOrder(type, shape, leaf)) {
      return Optional.empty();
    }
    ColumnBatch bounds = new ColumnBatch(shape);
    try {
      for (byte[] bound : List.of(min, max)) {
        Bytes plain = new Bytes();
        if (type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY) {
          plain.addInt(bound.length);
        }
        plain.add(bound, 0, bound.length);
        bounds.addEntry(0, shape.maxDefinition());
        PlainDecoder.decode(type, plain, 0, 1, bounds.values, bounds.valueCount++, bounds.heap);
      }
      return isNaN(type, bounds.values[0]) || isNaN(type, bounds.values[1])
          ? Optional.empty()
          : Optional.of(stored.adapter().adapt(bounds));
    } catch (IOException | SchemaMismatchException unusable) {
      return Optional.empty();
    }
  }

  /**
   * Whether the stored bounds are in the order of the table's type, which text and numbers do not
   * share.
   */
  private boolean keepsOrder(PrimitiveType type, ColumnShape shape, LeafColumn leaf) {
    LogicalTypeAnnotation label = type.getLogicalTypeAnnotation();
    if (type.getPrimitiveTypeName() == PrimitiveTypeName.INT96
        || label instanceof Float16LogicalTypeAnnotation
        || label instanceof IntervalLogicalTypeAnnotation) {
      return false;
    }
    if (shape.binary() && label instanceof DecimalLogicalTypeAnnotation) {
      // Arrow's writer has compared the bytes of decimals wrongly.
      return isTrusted && !leaf.holdsStrings();
    }
    return shape.binary() == leaf.holdsStrings();
  }

  private static boolean isFloatingPoint(ColumnOrigin.Stored stored) {
    PrimitiveTypeName type = stored.descriptor().getPrimitiveType().getPrimitiveTypeName();
    return type == PrimitiveTypeName.FLOAT || type == PrimitiveTypeName.DOUBLE;
  }

  private static boolean isNaN(PrimitiveType type, long bits) {
    return switch (type.getPrimitiveTypeName()) {
      case FLOAT -> Float.isNaN(Float.intBitsToFloat((int) bits));
      case DOUBLE -> Double.isNaN(Double.longBitsToDouble(bits));
      default -> false;
    };
  }

  private static byte[] bytesOf(ByteBuffer bound) {
    return Binary.fromConstantByteBuffer(bound).getBytes();
  }
}

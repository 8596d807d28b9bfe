package dev.windrow.rewrite.read;

import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.ColumnShape;
import dev.windrow.rewrite.convert.ColumnOrigin;
import dev.windrow.rewrite.convert.SchemaMismatchException;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.storage.FileSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** A footer with the bounds that it records for each column chunk. */
public final class FooterStatistics {
  private final ParquetInput file;
  private final List<RowGroup> rowGroups = new ArrayList<>();

  /**
   * What a footer says of one column chunk.
   *
   * @param bounds rows whose values enclose the chunk's, in the table's type; empty if unknown
   */
  public record Chunk(Optional<ColumnBatch> bounds, boolean mayHaveNulls) {}

  /** Reads the footer, with one key-value entry beside the usual ones. */
  public FooterStatistics(FileSource storage, String path, String entry) {
    file =
        new ParquetInput.Opener(storage)
            .open(path, FooterReader.readInFull(storage, path, entry, rowGroups::add));
  }

  public ParquetInput file() {
    return file;
  }

  /** The rows are those of this file alone, and the column lies outside lists and maps. */
  public Chunk of(int rowGroup, LeafColumn leaf, InputRows rows) {
    ColumnOrigin origin = rows.originOf(leaf);
    if (origin instanceof ColumnOrigin.Filled filled) {
      return new Chunk(Optional.of(filled.value().toBatch(1)), false);
    }
    ColumnOrigin.Stored stored = (ColumnOrigin.Stored) origin;
    RowGroup group = rowGroups.get(rowGroup);
    Statistics statistics = group.columns.get(stored.index()).meta_data.statistics;
    if (statistics == null) {
      return new Chunk(Optional.empty(), true);
    }
    boolean mayHaveNulls = !statistics.isSetNull_count() || statistics.null_count > 0;
    return new Chunk(
        statistics.null_count == group.num_rows
            ? Optional.of(new ColumnBatch(leaf.shape()))
            : bounds(statistics, stored, leaf),
        mayHaveNulls);
  }

  private static Optional<ColumnBatch> bounds(
      Statistics statistics, ColumnOrigin.Stored stored, LeafColumn leaf) {
    ColumnShape shape = ColumnShape.of(stored.descriptor());
    PrimitiveType type = stored.descriptor().getPrimitiveType();
    // Numbers order differently once they are text, and INT96 has no order in a footer.
    boolean keepsOrder =
        (shape.binary() || !leaf.shape().binary() || leaf.decimal() != null)
            && type.getPrimitiveTypeName() != PrimitiveTypeName.INT96;
    if (!keepsOrder
        || !statistics.isSetMin_value()
        || !statistics.isSetMax_value()
        || statistics.nan_count > 0) {
      return Optional.empty();
    }
    ColumnBatch bounds = new ColumnBatch(shape);
    try {
      for (byte[] bound : List.of(statistics.getMin_value(), statistics.getMax_value())) {
        Bytes plain = new Bytes();
        if (type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY) {
          plain.addInt(bound.length);
        }
        plain.add(bound, 0, bound.length);
        bounds.addEntry(0, shape.maxDefinition());
        PlainDecoder.decode(type, plain, 0, 1, bounds.values, bounds.valueCount++, bounds.heap);
      }
      return Optional.of(stored.adapter().adapt(bounds));
    } catch (IOException | SchemaMismatchException unusable) {
      return Optional.empty();
    }
  }
}

package dev.windrow.bridge;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Reads the ranges of a base file's columns from its footer. Hudi's own code treats a column chunk
 * without bounds as if it held only zeros or nulls.
 */
final class BaseFileRanges {
  private BaseFileRanges() {}

  static Map<StatsColumn, ValueRange> read(
      Configuration hadoop, Path path, List<StatsColumn> columns) throws IOException {
    Map<StatsColumn, ValueRange> ranges = new HashMap<>();
    // Without options of its own, the reader would parse Hadoop's XML files again for each file.
    ParquetReadOptions options = HadoopReadOptions.builder(hadoop, path).build();
    try (ParquetFileReader file =
        ParquetFileReader.open(HadoopInputFile.fromPath(path, hadoop), options)) {
      for (int index = 0; index < file.getRowGroups().size(); index++) {
        BlockMetaData group = file.getRowGroups().get(index);
        Map<String, ColumnChunkMetaData> chunks = new HashMap<>();
        group.getColumns().forEach(chunk -> chunks.put(chunk.getPath().toDotString(), chunk));
        for (StatsColumn column : columns) {
          ColumnChunkMetaData chunk = chunks.get(column.name());
          ValueRange range =
              chunk == null ? ValueRange.ofNulls(group.getRowCount()) : of(file, index, chunk);
          ranges.merge(column, column.convert(range), ValueRange::plus);
        }
      }
    }
    return ranges;
  }

  private static ValueRange of(ParquetFileReader file, int group, ColumnChunkMetaData chunk)
      throws IOException {
    Statistics<?> footer = chunk.getStatistics();
    PrimitiveType type = chunk.getPrimitiveType();
    ValueRange counts =
        new ValueRange(
            null,
            null,
            footer.getNumNulls(),
            chunk.getValueCount(),
            chunk.getTotalSize(),
            chunk.getTotalUncompressedSize());
    if (!footer.isNumNullsSet()) {
      return scan(file, group, chunk);
    }
    // Newer writers count NaNs and leave them out of the bounds. Older ones leave out the bounds.
    if (footer.hasNonNullValue() && footer.getNanCount() <= 0) {
      return counts.withBounds(
          bound(footer.genericGetMin(), type), bound(footer.genericGetMax(), type));
    }
    if (counts.nulls() == counts.count()) {
      return counts;
    }
    // NaNs are too common to scan each such column under the table lock, so bounds are widened.
    PrimitiveTypeName physical = type.getPrimitiveTypeName();
    return physical == PrimitiveTypeName.FLOAT || physical == PrimitiveTypeName.DOUBLE
        ? counts.withBounds(Double.NEGATIVE_INFINITY, Double.NaN)
        : scan(file, group, chunk);
  }

  /** Reads the values of a chunk without bounds, since no string could serve as a maximum. */
  private static ValueRange scan(ParquetFileReader file, int group, ColumnChunkMetaData chunk)
      throws IOException {
    MessageType schema = file.getFileMetaData().getSchema();
    ColumnDescriptor column = schema.getColumnDescription(chunk.getPath().toArray());
    file.setRequestedSchema(List.of(column));
    ValueRange range =
        new ValueRange(null, null, 0, 0, chunk.getTotalSize(), chunk.getTotalUncompressedSize());
    try (PageReadStore pages = file.readRowGroup(group)) {
      ColumnReader values =
          new ColumnReadStoreImpl(
                  pages,
                  new DummyRecordConverter(schema).getRootConverter(),
                  schema,
                  file.getFileMetaData().getCreatedBy())
              .getColumnReader(column);
      for (long left = chunk.getValueCount(); left > 0; left--) {
        boolean isNull = values.getCurrentDefinitionLevel() < column.getMaxDefinitionLevel();
        range =
            range.plus(
                ValueRange.of(isNull ? null : bound(current(values), column.getPrimitiveType())));
        values.consume();
      }
    }
    return range;
  }

  private static Object current(ColumnReader values) {
    return switch (values.getDescriptor().getPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> values.getBoolean();
      case INT32 -> values.getInteger();
      case INT64 -> values.getLong();
      case FLOAT -> values.getFloat();
      case DOUBLE -> values.getDouble();
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> values.getBinary();
    };
  }

  private static Object bound(Object stored, PrimitiveType type) {
    if (type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal) {
      return stored instanceof Binary bytes
          ? new BigDecimal(new BigInteger(bytes.getBytes()), decimal.getScale())
          : BigDecimal.valueOf(((Number) stored).longValue(), decimal.getScale());
    }
    return stored instanceof Binary bytes ? bytes.getBytes() : stored;
  }
}

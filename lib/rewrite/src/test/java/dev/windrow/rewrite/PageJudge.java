package dev.windrow.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;

/** Looks at a file's single pages with Parquet's own reader. */
final class PageJudge {
  private PageJudge() {}

  /** The stored bytes of a column's data pages. */
  static List<ByteBuffer> pages(Path file, String column) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    List<ByteBuffer> pages = new ArrayList<>();
    try (ParquetFileReader reader = Judge.open(file)) {
      for (BlockMetaData group : reader.getRowGroups()) {
        for (ColumnChunkMetaData chunk : group.getColumns()) {
          OffsetIndex offsets = reader.readOffsetIndex(chunk);
          for (int page = 0;
              chunk.getPath().toDotString().equals(column) && page < offsets.getPageCount();
              page++) {
            ByteArrayInputStream in =
                new ByteArrayInputStream(
                    bytes, (int) offsets.getOffset(page), offsets.getCompressedPageSize(page));
            PageHeader header = Util.readPageHeader(in);
            pages.add(ByteBuffer.wrap(in.readNBytes(header.compressed_page_size)));
          }
        }
      }
    }
    return pages;
  }

  /** Checks the statistics of every chunk, and the indexes of every page, against the values. */
  static void assertIndexesAreTrue(Path file) throws IOException {
    try (ParquetFileReader reader = Judge.open(file)) {
      MessageType schema = reader.getFileMetaData().getSchema();
      for (BlockMetaData group : reader.getRowGroups()) {
        ColumnReadStoreImpl columns =
            new ColumnReadStoreImpl(
                reader.readNextRowGroup(),
                new GroupRecordConverter(schema).getRootConverter(),
                schema,
                reader.getFileMetaData().getCreatedBy());
        for (ColumnChunkMetaData chunk : group.getColumns()) {
          ColumnReader values =
              columns.getColumnReader(schema.getColumnDescription(chunk.getPath().toArray()));
          assertChunk(chunk, values, reader.readOffsetIndex(chunk), reader.readColumnIndex(chunk));
        }
      }
    }
  }

  private static void assertChunk(
      ColumnChunkMetaData chunk, ColumnReader values, OffsetIndex offsets, ColumnIndex index) {
    PrimitiveType type = chunk.getPrimitiveType();
    List<Statistics<?>> pages = new ArrayList<>();
    boolean hasNaN = false;
    long row = 0;
    for (long entry = 0; entry < chunk.getValueCount(); entry++, values.consume()) {
      if (values.getCurrentRepetitionLevel() == 0) {
        if (pages.size() < offsets.getPageCount()
            && offsets.getFirstRowIndex(pages.size()) == row) {
          pages.add(Statistics.createStats(type));
        }
        row++;
      }
      hasNaN |= count(values, pages.get(pages.size() - 1));
    }
    Statistics<?> whole = Statistics.createStats(type);
    pages.forEach(whole::mergeStatistics);
    Statistics<?> stated = chunk.getStatistics();
    assertThat(pages).hasSize(offsets.getPageCount());
    assertThat(stated.getNumNulls()).isEqualTo(whole.getNumNulls());
    assertThat(stated.hasNonNullValue()).isEqualTo(whole.hasNonNullValue() && !hasNaN);
    assertThat(index == null).isEqualTo(hasNaN);
    if (stated.hasNonNullValue()) {
      assertThat(compare(type, stated.getMinBytes(), whole.getMinBytes())).isZero();
      assertThat(compare(type, stated.getMaxBytes(), whole.getMaxBytes())).isZero();
    }
    for (int page = 0; index != null && page < pages.size(); page++) {
      assertPage(index, page, pages.get(page));
    }
  }

  private static void assertPage(ColumnIndex index, int page, Statistics<?> real) {
    assertThat(index.getNullCounts().get(page)).isEqualTo(real.getNumNulls());
    assertThat(index.getNullPages().get(page)).isEqualTo(!real.hasNonNullValue());
    if (real.hasNonNullValue()) {
      byte[] min = Binary.fromConstantByteBuffer(index.getMinValues().get(page)).getBytes();
      byte[] max = Binary.fromConstantByteBuffer(index.getMaxValues().get(page)).getBytes();
      assertThat(compare(real.type(), min, real.getMinBytes()))
          .isBetween(min.length < 60 ? 0 : -1, 0);
      assertThat(compare(real.type(), max, real.getMaxBytes()))
          .isBetween(0, max.length < 60 ? 0 : 1);
    }
  }

  /** Adds the current entry to statistics, and tells whether it is NaN. */
  private static boolean count(ColumnReader values, Statistics<?> statistics) {
    if (values.getCurrentDefinitionLevel() < values.getDescriptor().getMaxDefinitionLevel()) {
      statistics.incrementNumNulls();
      return false;
    }
    switch (statistics.type().getPrimitiveTypeName()) {
      case BOOLEAN -> statistics.updateStats(values.getBoolean());
      case INT32 -> statistics.updateStats(values.getInteger());
      case INT64 -> statistics.updateStats(values.getLong());
      case FLOAT -> {
        statistics.updateStats(values.getFloat());
        return Float.isNaN(values.getFloat());
      }
      case DOUBLE -> {
        statistics.updateStats(values.getDouble());
        return Double.isNaN(values.getDouble());
      }
      default -> statistics.updateStats(values.getBinary().copy());
    }
    return false;
  }

  private static int compare(PrimitiveType type, byte[] left, byte[] right) {
    Object a = parse(type, left);
    Object b = parse(type, right);
    boolean bothZero =
        a instanceof Number x
            && b instanceof Number y
            && x.doubleValue() == 0
            && y.doubleValue() == 0;
    return bothZero ? 0 : Integer.signum(type.comparator().compare(a, b));
  }

  private static Object parse(PrimitiveType type, byte[] bound) {
    return Statistics.getBuilderForReading(type)
        .withMin(bound)
        .withMax(bound)
        .build()
        .genericGetMin();
  }
}

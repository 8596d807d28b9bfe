package dev.windrow.rewrite.write;

import dev.windrow.rewrite.codec.Codec;
import dev.windrow.rewrite.schema.LeafColumn;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileWriter;

/**
 * One column of a row group, compressed and ready for the file.
 *
 * @param hasBounds false if a NaN leaves the chunk without minimum, maximum and column index
 */
public record EncodedChunk(
    LeafColumn leaf, Optional<DictionaryPage> dictionary, List<Page> pages, boolean hasBounds) {
  /** A data page of version 1. */
  record Page(
      BytesInput compressed,
      int rawBytes,
      int entries,
      int rows,
      Encoding encoding,
      Statistics<?> statistics) {}

  /** The compressed size, without page headers. */
  public long bytes() {
    return dictionary.map(page -> page.getBytes().size()).orElse(0L)
        + pages.stream().mapToLong(page -> page.compressed().size()).sum();
  }

  /** The same pages for another column that has the same values and levels. */
  public EncodedChunk asColumn(LeafColumn twin) {
    return new EncodedChunk(twin, dictionary, pages, hasBounds);
  }

  long rows() {
    return pages.stream().mapToLong(Page::rows).sum();
  }

  void writeTo(ParquetFileWriter file, Codec codec) throws IOException {
    file.startColumn(
        leaf.descriptor(), pages.stream().mapToLong(Page::entries).sum(), codec.parquetName());
    if (dictionary.isPresent()) {
      file.writeDictionaryPage(dictionary.get());
    }
    for (Page page : pages) {
      file.writeDataPage(
          page.entries(),
          page.rawBytes(),
          page.compressed(),
          page.statistics(),
          page.rows(),
          Encoding.RLE,
          Encoding.RLE,
          page.encoding());
    }
    if (!hasBounds) {
      long nulls = pages.stream().mapToLong(page -> page.statistics().getNumNulls()).sum();
      file.invalidateStatistics(
          Statistics.getBuilderForReading(leaf.type()).withNumNulls(nulls).build());
    }
    file.endColumn();
  }
}

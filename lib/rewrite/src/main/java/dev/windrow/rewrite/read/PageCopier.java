package dev.windrow.rewrite.read;

import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.StoredPage;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/**
 * Copies the pages of a whole chunk without decompressing them. It relies on their checksums for
 * the bytes, their headers for the row counts, and the writer's statistics for the bounds.
 */
final class PageCopier {
  private final PageStream pages;
  private final Footer.Chunk chunk;
  private final Iterator<Statistics<?>> statistics;
  private long rows;
  private boolean reachedEnd;

  /** A page with the statistics that its writer recorded. */
  record Copy(PageHeader header, StoredPage page, Statistics<?> statistics) {}

  /** The column must not be repeated. */
  PageCopier(PageStream pages, Footer.Chunk chunk, List<Statistics<?>> statistics) {
    this.pages = pages;
    this.chunk = chunk;
    this.statistics = statistics.iterator();
  }

  /** The next page, or null at the end and at the first page that has to be decoded. */
  @Nullable Copy next(ColumnDescriptor column) throws IOException {
    reachedEnd = !pages.hasNext();
    if (reachedEnd || !statistics.hasNext()) {
      return null;
    }
    PageHeader header = pages.nextHeader();
    if (!header.isSetCrc() || !DataPage.standsAlone(header, column)) {
      return null;
    }
    int entries = DataPage.entriesOf(header);
    Statistics<?> recorded = statistics.next();
    if (entries > chunk.entries() - rows
        || recorded.getNumNulls() > entries
        || recorded.hasNonNullValue() == (recorded.getNumNulls() == entries)) {
      return null;
    }
    rows += entries;
    return new Copy(header, pages.copy(header), recorded);
  }

  /** Decodes a page that was copied. The batch is valid until the next call. */
  ColumnBatch decode(Copy copy, ColumnDescriptor column, ChunkReader.Buffers buffers)
      throws IOException {
    return buffers.decodeAlone(pages, copy.header(), copy.page(), column);
  }

  /** The number of rows copied so far. */
  long rows() {
    return rows;
  }

  /** Whether every page was copied, and the pages had the rows that the footer counts. */
  boolean isComplete() {
    return reachedEnd && rows == chunk.entries();
  }
}

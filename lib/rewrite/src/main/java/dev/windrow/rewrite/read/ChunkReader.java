package dev.windrow.rewrite.read;

import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.ColumnShape;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.column.StoredPage;
import dev.windrow.table.storage.RandomInput;
import java.io.IOException;
import java.util.function.Predicate;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Decodes a range of a column chunk into batches of whole rows, and checks the footer's counts. */
final class ChunkReader {
  private static final int READ_AHEAD_BYTES = 1 << 20;

  /** Memory that one thread reuses from chunk to chunk. */
  static final class Buffers {
    private final Bytes compressed = new Bytes();
    private final DataPage page = new DataPage();
    private final ValueDecoder decoder = new ValueDecoder();
    private @Nullable ColumnBatch batch;

    PageStream pagesOf(RandomInput file, Footer.Chunk chunk) throws IOException {
      return new PageStream(
          new RangeStream(file, chunk.offset(), chunk.bytes(), READ_AHEAD_BYTES, compressed),
          chunk);
    }

    /** Decodes a PLAIN page of a column that is not repeated. */
    ColumnBatch decodeAlone(
        PageStream pages, PageHeader header, StoredPage stored, ColumnDescriptor column)
        throws IOException {
      ColumnBatch values = emptyBatch(ColumnShape.of(column));
      pages.decompress(header, stored.compressed(), 0, page.bytes);
      page.open(header, column);
      decoder.decode(column, page, page.appendLevelsTo(values), values);
      return values;
    }

    private ColumnBatch emptyBatch(ColumnShape shape) {
      if (batch == null || !batch.shape.equals(shape)) {
        batch = new ColumnBatch(shape);
      }
      batch.clear();
      return batch;
    }
  }

  private final ColumnDescriptor column;
  private final Footer.Chunk chunk;
  private final long chunkRows;
  private final RowRange wanted;
  private final Predicate<PageHeader> keeps;
  private final PageStream pages;
  private final DataPage page;
  private final ValueDecoder decoder;
  private final ColumnBatch batch;
  private int dictionaryBytes;
  private long entriesSeen;
  private long rowsSeen;
  private boolean pageIsWaiting;
  private @Nullable StoredPage loadedPage;
  private @Nullable StoredPage pageOfBatch;

  /**
   * @param wanted the rows to read, counted from the start of the chunk
   * @param keeps accepts the pages that get a batch of their own, for {@link #pageOfBatch}
   */
  ChunkReader(
      RandomInput file,
      ColumnDescriptor column,
      Footer.Chunk chunk,
      long chunkRows,
      RowRange wanted,
      Predicate<PageHeader> keeps,
      Buffers buffers)
      throws IOException {
    this.column = column;
    this.chunk = chunk;
    this.chunkRows = chunkRows;
    this.wanted = wanted;
    this.keeps = keeps;
    this.pages = buffers.pagesOf(file, chunk);
    this.page = buffers.page;
    this.decoder = buffers.decoder;
    this.batch = buffers.emptyBatch(ColumnShape.of(column));
    decoder.forgetDictionary();
  }

  /** The next batch, valid until the next call, or null after the last. */
  @Nullable ColumnBatch next() throws IOException {
    // A range that reaches the chunk's last row reads on, to notice rows that should not be there.
    while (rowsSeen < wanted.to() || wanted.to() == chunkRows) {
      if (!fill()) {
        checkCounts();
        return null;
      }
      RowRange held = new RowRange(rowsSeen, rowsSeen + batch.rows);
      rowsSeen = held.to();
      RowRange kept = held.intersect(wanted).shift(-held.from());
      if (!kept.isEmpty()) {
        pageOfBatch = kept.count() == batch.rows ? pageOfBatch : null;
        batch.keepRows((int) kept.from(), (int) kept.to());
        return batch;
      }
    }
    return null;
  }

  /** The stored page that holds exactly the last batch, if there is one to keep. */
  @Nullable StoredPage pageOfBatch() {
    return pageOfBatch;
  }

  private boolean fill() throws IOException {
    pageOfBatch = null;
    batch.clearRows();
    batch.heap.size = dictionaryBytes;
    while (pageIsWaiting || loadPage()) {
      // Old writers cut pages in the middle of a row.
      boolean startsRow = !batch.shape.isRepeated() || page.repetitions[0] == 0;
      if (batch.entries == 0 && !startsRow) {
        throw new IOException("its first page starts in the middle of a row");
      }
      pageIsWaiting =
          startsRow && batch.entries > 0 && (isFull() || pageOfBatch != null || loadedPage != null);
      if (pageIsWaiting) {
        break;
      }
      pageOfBatch = batch.entries == 0 ? loadedPage : null;
      decoder.decode(column, page, page.appendLevelsTo(batch), batch);
    }
    return batch.entries > 0;
  }

  private boolean isFull() {
    return batch.entries >= ColumnBatch.FULL_ENTRIES
        || batch.heap.size - dictionaryBytes >= ColumnBatch.FULL_BYTES;
  }

  private boolean loadPage() throws IOException {
    while (pages.hasNext()) {
      PageHeader header = pages.nextHeader();
      if (header.type == PageType.DICTIONARY_PAGE) {
        loadDictionary(header);
      } else if (header.type == PageType.INDEX_PAGE) {
        pages.skip(header);
      } else if (loadData(header)) {
        return true;
      }
    }
    return false;
  }

  private void loadDictionary(PageHeader header) throws IOException {
    if (entriesSeen > 0) {
      throw new IOException("a dictionary follows its data pages");
    }
    pages.read(header, page.bytes);
    int count = header.dictionary_page_header.num_values;
    decoder.readDictionary(column.getPrimitiveType(), page.bytes, count, batch.heap);
    dictionaryBytes = batch.heap.size;
  }

  private boolean loadData(PageHeader header) throws IOException {
    int entries = DataPage.entriesOf(header);
    entriesSeen += entries;
    if (entries < 0 || entriesSeen > chunk.entries()) {
      throw new IOException(
          "its pages hold at least %d values, but the footer counts %d"
              .formatted(entriesSeen, chunk.entries()));
    }
    if (entries == 0 || (!batch.shape.isRepeated() && entriesSeen <= wanted.from())) {
      pages.skip(header);
      rowsSeen += entries;
      return false;
    }
    if (keeps.test(header) && DataPage.standsAlone(header, column)) {
      loadedPage = pages.readAndCopy(header, page.bytes);
    } else {
      loadedPage = null;
      pages.read(header, page.bytes);
    }
    page.open(header, column);
    return true;
  }

  private void checkCounts() throws IOException {
    if (rowsSeen != chunkRows) {
      throw new IOException(
          "its pages hold %d rows, but the footer counts %d".formatted(rowsSeen, chunkRows));
    }
    if (entriesSeen != chunk.entries()) {
      throw new IOException(
          "its pages hold %d values, but the footer counts %d"
              .formatted(entriesSeen, chunk.entries()));
    }
  }
}

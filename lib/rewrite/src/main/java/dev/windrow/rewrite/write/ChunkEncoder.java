package dev.windrow.rewrite.write;

import dev.windrow.rewrite.codec.PageCompressor;
import dev.windrow.rewrite.codec.RleBitPacking;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.PageSink;
import dev.windrow.rewrite.column.StoredPage;
import dev.windrow.rewrite.schema.LeafColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.CompressionCodec;

/** Cuts one column's batches into compressed pages, or appends finished pages. Not thread-safe. */
public final class ChunkEncoder implements PageSink {
  /** Parquet's default, which keeps the page index of a well-compressed column useful. */
  private static final int MAX_PAGE_ROWS = 20_000;

  /** A page's size is checked about this many times while it fills. */
  private static final int STEPS_PER_PAGE = 16;

  private final LeafColumn leaf;
  private final WriteOptions options;
  private final Optional<KeyIndex> keys;
  private final PageValues values;
  private final ValueBounds bounds;
  private final Bytes repetitions = new Bytes();
  private final Bytes definitions = new Bytes();
  private final Bytes raw = new Bytes();
  private final PageCompressor compressor;
  private final List<EncodedChunk.Page> pages = new ArrayList<>();
  private int pageRows;
  private long compressedBytes;
  private boolean hasBounds = true;

  /** An encoder that belongs to no file. */
  public ChunkEncoder(LeafColumn leaf, WriteOptions options) {
    this(leaf, options, Optional.empty());
  }

  ChunkEncoder(LeafColumn leaf, WriteOptions options, Optional<KeyIndex> keys) {
    this.leaf = leaf;
    this.options = options;
    this.keys = keys;
    this.compressor = new PageCompressor(options.codec());
    this.values = new PageValues(leaf);
    this.bounds = ValueBounds.of(leaf);
  }

  @Override
  public void add(ColumnBatch batch) {
    keys.ifPresent(index -> index.add(batch));
    long batchBytes = batch.stringBytes() + (long) batch.entries * Long.BYTES + 1;
    long stepRows =
        Math.max(1, (long) options.pageBytes() / STEPS_PER_PAGE * batch.rows / batchBytes);
    int entry = 0;
    int value = 0;
    for (int row = 0; row < batch.rows; ) {
      int rows = (int) Math.min(stepRows, Math.min(batch.rows - row, MAX_PAGE_ROWS - pageRows));
      int endEntry = batch.entryAfterRows(entry, rows);
      int endValue = value + batch.valuesBetween(entry, endEntry);
      definitions.add(batch.definitions, entry, endEntry - entry);
      if (leaf.shape().isRepeated()) {
        repetitions.add(batch.repetitions, entry, endEntry - entry);
      }
      values.add(batch, value, endValue, bounds);
      pageRows += rows;
      row += rows;
      entry = endEntry;
      value = endValue;
      if (pageRows == MAX_PAGE_ROWS
          || openPageBytes() >= options.pageBytes()
          || values.dictionaryIsFull()) {
        endPage();
      }
    }
  }

  /** Small pages compress badly and slow readers down, and large ones exceed the page size. */
  @Override
  public boolean keeps(CompressionCodec codec, long rawBytes, long entries) {
    return codec == options.codec().parquetName().getParquetCompressionCodec()
        && (entries >= MAX_PAGE_ROWS / 4 || rawBytes >= options.pageBytes() / 8)
        && rawBytes <= 2L * options.pageBytes();
  }

  @Override
  public boolean needsValues() {
    return keys.isPresent();
  }

  @Override
  public void append(StoredPage page, ColumnBatch content) {
    keys.ifPresent(index -> index.add(content));
    endOpenPage();
    bounds.include(content, 0, content.valueCount);
    append(page, content.rows, drainStatistics(content.entries - content.valueCount));
  }

  @Override
  public void append(StoredPage page, Statistics<?> statistics) {
    endOpenPage();
    append(page, page.entries(), statistics);
  }

  private void append(StoredPage page, int rows, Statistics<?> statistics) {
    values.endDictionary();
    compressedBytes += page.compressed().length;
    BytesInput bytes = BytesInput.from(page.compressed());
    pages.add(
        new EncodedChunk.Page(
            bytes, page.rawBytes(), page.entries(), rows, Encoding.PLAIN, statistics));
  }

  /** The size of the chunk if it ended now, with what is not yet compressed at its raw size. */
  public long estimatedBytes() {
    return compressedBytes + openPageBytes() + values.dictionaryBytes();
  }

  public EncodedChunk finish() {
    endOpenPage();
    return new EncodedChunk(
        leaf, values.usedDictionary().map(this::dictionaryPage), pages, hasBounds);
  }

  private long openPageBytes() {
    return values.pageBytes() + (repetitions.size + (long) definitions.size) / 8;
  }

  /** Ends and compresses the open page, if it has any rows. */
  public void endOpenPage() {
    if (pageRows > 0) {
      endPage();
    }
  }

  private Statistics<?> drainStatistics(int nulls) {
    Statistics<?> statistics = Statistics.createStats(leaf.type());
    statistics.incrementNumNulls(nulls);
    hasBounds &= bounds.drainTo(statistics);
    return statistics;
  }

  private void endPage() {
    int entries = definitions.size;
    values.completeBounds(bounds);
    Statistics<?> statistics = drainStatistics(entries - values.count());
    raw.size = 0;
    drainLevels(repetitions, leaf.shape().maxRepetition());
    drainLevels(definitions, leaf.shape().maxDefinition());
    Encoding encoding = values.drainTo(raw);
    pages.add(new EncodedChunk.Page(compress(), raw.size, entries, pageRows, encoding, statistics));
    pageRows = 0;
  }

  private void drainLevels(Bytes levels, int maxLevel) {
    if (maxLevel > 0) {
      int start = raw.size;
      raw.addInt(0);
      RleBitPacking.encode(levels, RleBitPacking.bitWidth(maxLevel), raw);
      Bytes.putInt(raw.array, start, raw.size - start - Integer.BYTES);
    }
    levels.size = 0;
  }

  private DictionaryPage dictionaryPage(ValueDictionary dictionary) {
    raw.size = 0;
    dictionary.writeAll(raw);
    return new DictionaryPage(compress(), raw.size, dictionary.size(), PageValues.DICTIONARY);
  }

  private BytesInput compress() {
    byte[] compressed = compressor.compress(raw);
    compressedBytes += compressed.length;
    return BytesInput.from(compressed);
  }
}

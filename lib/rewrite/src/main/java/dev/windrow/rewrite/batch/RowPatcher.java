package dev.windrow.rewrite.batch;

import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.PageSink;
import dev.windrow.rewrite.column.RowFilter;
import dev.windrow.rewrite.column.StoredPage;
import java.util.BitSet;
import java.util.function.Consumer;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.CompressionCodec;

/**
 * Forwards one column with some rows left out and others replaced in place. An update leaves most
 * columns as they were, and a stored page in which no value changes stays compressed. A page with
 * no changed row is not even opened.
 */
public final class RowPatcher implements PageSink {
  private final PageSink sink;
  private final BitSet leftOut;
  private final int[] positions;
  private final IndexedColumn replacements;

  private int seen;
  private int next;

  /** The positions ascend, count from the first batch, and match the rows of the replacements. */
  public RowPatcher(PageSink sink, BitSet leftOut, int[] positions, ColumnBatch replacements) {
    this.sink = sink;
    this.leftOut = leftOut;
    this.positions = positions;
    this.replacements = new IndexedColumn(replacements);
  }

  @Override
  public void add(ColumnBatch batch) {
    pass(batch, () -> sink.add(batch));
  }

  @Override
  public void append(StoredPage page, ColumnBatch content) {
    pass(content, () -> sink.append(page, content));
  }

  @Override
  public void append(StoredPage page, Statistics<?> statistics) {
    if (changesNext(page.entries())) {
      throw new IllegalStateException("A page that changes came without its values.");
    }
    sink.append(page, statistics);
    seen += page.entries();
  }

  @Override
  public boolean keeps(CompressionCodec codec, long rawBytes, long entries) {
    return sink.keeps(codec, rawBytes, entries);
  }

  @Override
  public boolean needsValues() {
    return sink.needsValues();
  }

  @Override
  public boolean changesNext(int rows) {
    return (next < positions.length && positions[next] < seen + rows)
        || !leftOut.get(seen, seen + rows).isEmpty();
  }

  private void pass(ColumnBatch batch, Runnable unchanged) {
    int end = next;
    while (end < positions.length && positions[end] < seen + batch.rows) {
      end++;
    }
    BitSet gaps = leftOut.get(seen, seen + batch.rows);
    IndexedColumn rows = end > next ? new IndexedColumn(batch) : null;
    if (rows != null && differs(rows, end)) {
      Consumer<ColumnBatch> kept = gaps.isEmpty() ? sink::add : new RowFilter(gaps, sink::add);
      kept.accept(patched(batch, rows, end));
    } else if (gaps.isEmpty()) {
      unchanged.run();
    } else {
      new RowFilter(gaps, sink::add).accept(batch);
    }
    seen += batch.rows;
    next = end;
  }

  private boolean differs(IndexedColumn batch, int end) {
    for (int i = next; i < end; i++) {
      if (!batch.hasSameRow(positions[i] - seen, replacements, i)) {
        return true;
      }
    }
    return false;
  }

  /** The stored strings are copied in one piece, so that their spans stay valid. */
  private ColumnBatch patched(ColumnBatch batch, IndexedColumn rows, int end) {
    ColumnBatch patched = new ColumnBatch(batch.shape);
    patched.reserve(batch.entries);
    patched.heap.reserve(batch.heap.size + batch.heap.size / 8L);
    patched.heap.add(batch.heap.array, 0, batch.heap.size);
    int row = 0;
    for (int i = next; i < end; i++) {
      rows.copySpans(row, positions[i] - seen, patched);
      replacements.copyRows(i, i + 1, patched);
      row = positions[i] - seen + 1;
    }
    rows.copySpans(row, batch.rows, patched);
    return patched;
  }
}

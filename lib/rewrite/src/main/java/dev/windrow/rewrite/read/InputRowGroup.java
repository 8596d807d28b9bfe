package dev.windrow.rewrite.read;

import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.RowFilter;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.convert.ColumnOrigin;
import dev.windrow.rewrite.schema.LeafColumn;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A row group of one input file.
 *
 * @param rows its range among the rows of all inputs, not counting rows that are left out
 * @param leftOut the positions of the stored rows to skip, from the row group's start
 * @param origins where the file has each of the table's columns
 */
record InputRowGroup(
    String path,
    RowRange rows,
    long storedRows,
    BitSet leftOut,
    List<Footer.Chunk> chunks,
    List<ColumnOrigin> origins,
    long storedBytes) {
  /** The share of the stored rows that lies in a range, from 0 to 1. */
  double shareOf(RowRange range) {
    return (double) rows.intersect(range).count() / storedRows;
  }

  /** The stored rows that a range spans in this row group, counted from its start. */
  RowRange partIn(RowRange range) {
    RowRange part = rows.intersect(range).shift(-rows.from());
    if (leftOut.isEmpty()) {
      return part;
    }
    long[] words = leftOut.toLongArray();
    return new RowRange(storedRow(words, part.from()), storedRow(words, part.to() - 1) + 1);
  }

  /** Wraps a sink so that it does not receive the left-out rows of a part from {@link #partIn}. */
  Consumer<ColumnBatch> filtered(RowRange part, Consumer<ColumnBatch> sink) {
    return leftOut.isEmpty()
        ? sink
        : new RowFilter(leftOut.get((int) part.from(), (int) part.to()), sink);
  }

  private long storedRow(long[] words, long kept) {
    int word = 0;
    long left = kept;
    for (; word < words.length && Long.bitCount(~words[word]) <= left; word++) {
      left -= Long.bitCount(~words[word]);
    }
    if (word == words.length) {
      return (long) word * Long.SIZE + left;
    }
    int row = leftOut.nextClearBit(word * Long.SIZE);
    for (; left > 0; left--) {
      row = leftOut.nextClearBit(row + 1);
    }
    return row;
  }

  /** Where the pages of a column lie, and the index that a copy of them needs. */
  Stream<ByteRange> rangesOf(LeafColumn leaf) {
    if (!(origins.get(leaf.index()) instanceof ColumnOrigin.Stored stored)) {
      return Stream.empty();
    }
    Footer.Chunk chunk = chunks.get(stored.index());
    return Stream.concat(
        Stream.of(new ByteRange(chunk.offset(), chunk.offset() + chunk.bytes())),
        Stream.ofNullable(chunk.summary())
            .filter(summary -> summary.pages() > 1)
            .map(
                summary ->
                    new ByteRange(
                        summary.indexOffset(), summary.indexOffset() + summary.indexBytes())));
  }

  long firstByte() {
    return chunks.stream().mapToLong(Footer.Chunk::offset).min().orElse(0);
  }

  /** Estimates how many of a column's rows are in pages that need a dictionary. */
  long dictionaryRows(int column) {
    return origins.get(column) instanceof ColumnOrigin.Stored stored
        ? (long) (chunks.get(stored.index()).dictionaryShare() * (double) storedRows)
        : 0;
  }

  long entries(int column) {
    return origins.get(column) instanceof ColumnOrigin.Stored stored
        ? chunks.get(stored.index()).entries()
        : storedRows;
  }

  long storedBytes(int column) {
    return origins.get(column) instanceof ColumnOrigin.Stored stored
        ? chunks.get(stored.index()).bytes()
        : 0;
  }

  /** Estimates the heap of a binary column, in which a dictionary's strings are held once. */
  long heapBytes(LeafColumn leaf) {
    if (!leaf.shape().binary()
        || !(origins.get(leaf.index()) instanceof ColumnOrigin.Stored stored)) {
      return 0;
    }
    Footer.Chunk chunk = chunks.get(stored.index());
    long converted =
        stored.adapter().changesNothing() ? 0 : Math.max(leaf.type().getTypeLength(), Long.BYTES);
    return chunk.expandedBytes() + converted * chunk.entries();
  }
}

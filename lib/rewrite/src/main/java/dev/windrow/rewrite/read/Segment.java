package dev.windrow.rewrite.read;

import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.convert.ColumnOrigin;
import dev.windrow.rewrite.schema.Leaf;
import java.util.List;

/**
 * A row group of an input, placed among the rows of all inputs.
 *
 * @param origins where the file has each of the table's columns
 */
record Segment(
    String path,
    RowRange rows,
    List<Footer.Chunk> chunks,
    List<ColumnOrigin> origins,
    long storedBytes) {
  /** The part of this segment that lies in a range, from 0 to 1. */
  double shareOf(RowRange range) {
    return (double) rows.intersect(range).count() / rows.count();
  }

  /** The rows of a range that lie in this segment, counted from its start. */
  RowRange partIn(RowRange range) {
    return rows.intersect(range).shift(-rows.from());
  }

  /** About how many of a column's rows are in pages that need a dictionary. */
  long dictionaryRows(int column) {
    return origins.get(column) instanceof ColumnOrigin.Stored stored
        ? (long) (chunks.get(stored.index()).dictionaryShare() * (double) rows.count())
        : 0;
  }

  long entries(int column) {
    return origins.get(column) instanceof ColumnOrigin.Stored stored
        ? chunks.get(stored.index()).entries()
        : rows.count();
  }

  long storedBytes(int column) {
    return origins.get(column) instanceof ColumnOrigin.Stored stored
        ? chunks.get(stored.index()).bytes()
        : 0;
  }

  /** About the size of a binary column's heap, in which equal strings of a dictionary are one. */
  long heapBytes(Leaf leaf) {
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

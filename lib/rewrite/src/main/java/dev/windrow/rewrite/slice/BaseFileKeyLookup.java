package dev.windrow.rewrite.slice;

import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.batch.IndexedColumn;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.work.RewriteThreads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds record keys in a base file, reading only the key and ordering columns. */
record BaseFileKeyLookup(BaseFileReader base, SliceColumns columns, RewriteThreads workers) {
  /** A base row with a wanted key, where {@code wanted} is the key's index in the given list. */
  @SuppressWarnings("ArrayRecordComponent")
  record Match(int wanted, int position, byte[] rank) {}

  /** Returns the matches in the file's order. A key that was inserted twice matches twice. */
  List<Match> find(List<byte[]> wanted) {
    KeyHashTable table = new KeyHashTable(wanted);
    RowRanks ranker = columns.precedence().ranksOfStored();
    List<LeafColumn> read =
        Stream.concat(columns.keys().columns().stream(), ranker.columns().stream())
            .distinct()
            .toList();
    List<Match> matches = new ArrayList<>();
    for (RowRange range : base.ranges(read)) {
      RowBatch batch = base.load(range, read, workers);
      IndexedColumn keys = columns.keysOf(batch);
      int[] places = new int[batch.rows()];
      Arrays.setAll(
          places, row -> keys.hasValue(row) ? table.placeOf(keys.heap(), keys.value(row)) : -1);
      int[] rows = IntStream.range(0, places.length).filter(row -> places[row] >= 0).toArray();
      byte[][] ranks = ranker.of(batch.select(rows));
      for (int i = 0; i < rows.length; i++) {
        matches.add(new Match(places[rows[i]], Math.toIntExact(range.from() + rows[i]), ranks[i]));
      }
    }
    return matches;
  }
}

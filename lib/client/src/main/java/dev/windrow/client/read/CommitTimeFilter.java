package dev.windrow.client.read;

import dev.windrow.client.filter.Filter;
import dev.windrow.rewrite.batch.IndexedColumn;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.schema.LeafColumn;
import java.util.BitSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Matches the rows that some commits wrote. */
record CommitTimeFilter(LeafColumn commitTime, Predicate<String> isWanted) implements Filter {
  @Override
  public BitSet matches(RowBatch rows) {
    IndexedColumn times = rows.indexed(commitTime.index());
    BitSet matches = new BitSet();
    for (int row = 0; row < rows.rows(); row++) {
      matches.set(row, isWanted.test(times.text(row)));
    }
    return matches;
  }

  @Override
  public Stream<LeafColumn> inputs() {
    return Stream.of(commitTime);
  }
}

package dev.windrow.rewrite.sort;

import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.work.ProgressTracker;
import dev.windrow.rewrite.write.ValueDictionary;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Loads a column of few distinct values as ids in one dictionary, so that no string is copied or
 * hashed for each row.
 */
final class DictionaryLoader implements Consumer<ColumnBatch> {
  /** An output's dictionary ends at this size too. */
  private static final int MAX_DICTIONARY_BYTES = 1 << 20;

  private static final double LEAST_SHARE = 0.9;

  private final ValueDictionary dictionary;
  private final ColumnBatch column;
  private final ProgressTracker progress;
  private int[] ids = new int[0];
  private boolean hasIds = true;

  private DictionaryLoader(
      ColumnBatch empty, LeafColumn leaf, long entries, ProgressTracker progress) {
    this.dictionary = new ValueDictionary(leaf, empty.heap);
    this.column = empty;
    this.progress = progress;
    column.reserve(entries + 1);
  }

  /** Empty unless the inputs store the column with dictionaries. */
  static Optional<LoadedColumn> load(
      ColumnBatch empty,
      InputRows input,
      LeafColumn leaf,
      RowRange range,
      ProgressTracker progress) {
    if (input.dictionaryShare(leaf.index(), range) < LEAST_SHARE) {
      return Optional.empty();
    }
    DictionaryLoader loader =
        new DictionaryLoader(empty, leaf, input.entries(leaf, range), progress);
    input.read(leaf.index(), range, loader);
    return Optional.of(
        loader.hasIds
            ? new LoadedColumn(loader.column, Optional.of(loader.dictionary.values()))
            : new LoadedColumn(loader.column));
  }

  @Override
  public void accept(ColumnBatch batch) {
    progress.stillWorking();
    if (!hasIds) {
      column.append(batch);
      return;
    }
    if (ids.length < batch.valueCount) {
      ids = new int[batch.values.length];
    }
    dictionary.encode(batch, 0, batch.valueCount, ids, 0);
    column.appendLevels(batch, 0, batch.entries);
    for (int i = 0; i < batch.valueCount; i++) {
      column.values[column.valueCount + i] = ids[i];
    }
    column.valueCount += batch.valueCount;
    if (dictionary.plainBytes() > MAX_DICTIONARY_BYTES) {
      replaceIdsByValues();
    }
  }

  /** The column shares the dictionary's heap, so its strings are there already. */
  private void replaceIdsByValues() {
    long[] values = dictionary.values().values;
    for (int i = 0; i < column.valueCount; i++) {
      column.values[i] = values[(int) column.values[i]];
    }
    hasIds = false;
  }
}

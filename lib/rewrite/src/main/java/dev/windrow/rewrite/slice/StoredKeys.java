package dev.windrow.rewrite.slice;

import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.batch.IndexedColumn;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.metadata.ClusteringGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjIntConsumer;

/** Reads the record keys that a table's files hold, to see which bucket each belongs to. */
public record StoredKeys(SliceReader reader) {
  /** Gives each key of a Parquet file in a partition, with its position. */
  public void forEach(String path, String partition, ObjIntConsumer<String> action) {
    forEach(path, partition, Long.MAX_VALUE, action);
  }

  /** Some keys of a slice: the first of its base file, or if that has none, of its logs. */
  public List<String> sample(ClusteringGroup.Input slice, int most) {
    List<String> keys = new ArrayList<>();
    if (!slice.baseFile().isEmpty()) {
      forEach(slice.basePath(), slice.group().partition(), most, (key, position) -> keys.add(key));
    }
    if (keys.isEmpty()) {
      AtomicLong seen = new AtomicLong();
      keys.addAll(reader.latestInLogs(slice, key -> seen.incrementAndGet() <= most).keySet());
    }
    return keys;
  }

  private void forEach(String path, String partition, long most, ObjIntConsumer<String> action) {
    BaseFileReader file = new BaseFileReader(reader.table.storage(), path, reader.shape(partition));
    List<LeafColumn> columns = reader.columns.keys().columns();
    for (RowRange range : file.ranges(columns)) {
      RowRange wanted = new RowRange(Math.min(range.from(), most), Math.min(range.to(), most));
      if (!wanted.isEmpty()) {
        RowBatch batch = file.load(wanted, columns, reader.workers);
        IndexedColumn keys = reader.columns.keysOf(batch);
        for (int row = 0; row < batch.rows(); row++) {
          action.accept(keys.text(row), Math.toIntExact(wanted.from() + row));
        }
      }
    }
  }
}

package dev.windrow.client.index;

import dev.windrow.client.key.RecordKeys;
import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.read.KeyProbe;
import dev.windrow.rewrite.schema.Leaf;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.work.Workers;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Finds keys in base files: by key range, then by bloom filter, then in the column of keys. */
public record KeyLookup(
    Table table, TableSchema schema, RecordKeys keys, List<Leaf> ordering, Workers workers) {

  /**
   * A stored row with one of the keys.
   *
   * @param wanted the key's place in the list that was asked for
   * @param rank the row's ordering values, as {@link RowBatch#ranks} gives them
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Match(int wanted, int position, byte[] rank) {}

  /** Tells of each slice that holds any of these distinct keys, in the slices' order. */
  public void find(
      List<String> wanted, List<FileSlice> slices, BiConsumer<FileSlice, List<Match>> found) {
    if (slices.isEmpty()) {
      return;
    }
    KeyProbe probe = new KeyProbe(wanted);
    Map<String, Integer> places = new HashMap<>(2 * wanted.size());
    wanted.forEach(key -> places.put(key, places.size()));
    int window = 4 * workers.threads();
    for (int from = 0; from < slices.size(); from += window) {
      List<FileSlice> some = slices.subList(from, Math.min(slices.size(), from + window));
      List<List<Match>> matches =
          workers.map(
              some,
              slice ->
                  probe.mayMatch(table.storage(), slice.asInput().basePath())
                      ? scan(slice, places)
                      : List.of());
      for (int i = 0; i < some.size(); i++) {
        if (!matches.get(i).isEmpty()) {
          found.accept(some.get(i), matches.get(i));
        }
      }
    }
  }

  private List<Match> scan(FileSlice slice, Map<String, Integer> places) {
    BaseFileReader file =
        new BaseFileReader(
            table.storage(),
            slice.asInput().basePath(),
            FileShape.of(table, schema, slice.group().partition()));
    boolean storesKeys = table.properties().populatesMetaFields();
    List<Leaf> keyColumns =
        storesKeys ? List.of(file.schema().leaf(MetaColumns.RECORD_KEY)) : keys.columns();
    List<Leaf> columns = Stream.concat(keyColumns.stream(), ordering.stream()).distinct().toList();
    List<Match> matches = new ArrayList<>();
    try (Workers thisThread = new Workers(1)) {
      for (RowRange range : file.ranges(columns)) {
        workers.checkpoint();
        RowBatch batch = file.load(range, columns, thisThread);
        byte[][] ranks = batch.ranks(ordering);
        for (int row = 0; row < batch.rows(); row++) {
          Integer place =
              places.get(
                  storesKeys
                      ? batch.indexed(MetaColumns.RECORD_KEY).text(row)
                      : keys.of(batch, row));
          if (place != null) {
            matches.add(new Match(place, Math.toIntExact(range.from() + row), ranks[row]));
          }
        }
      }
    }
    return matches;
  }
}

package dev.windrow.client.read;

import dev.windrow.client.Query;
import dev.windrow.client.filter.Filter;
import dev.windrow.client.filter.FilterParser;
import dev.windrow.client.filter.ValueKind;
import dev.windrow.client.key.StoredKeyScheme;
import dev.windrow.rewrite.batch.KeyText;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSystemView;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which rows of its files a query wants.
 *
 * @param keys if present, every matching row has one of these record keys
 * @param limit {@link Long#MAX_VALUE} if there is none
 */
public record RowSelection(
    Optional<Filter> filter, Optional<Set<String>> keys, PartitionPruner partitions, long limit) {
  private static final int MAX_KEYS = 100_000;

  /** Throws {@link FilterException} if the query's filter does not fit the schema. */
  static RowSelection of(Table table, Timeline timeline, TableSchema schema, Query query) {
    FileSchema columns = FileSchema.of(schema.avro());
    Optional<Filter> filter =
        query.filters().stream()
            .map(text -> FilterParser.parse(text, columns))
            .reduce((one, other) -> new Filter.All(List.of(one, other)));
    Optional<StoredKeyScheme> scheme =
        filter.flatMap(
            given ->
                StoredKeyScheme.of(
                    table, schema, () -> new FileSystemView(table, timeline).latestSlices()));
    return new RowSelection(
        filter,
        filter.flatMap(
            given ->
                given
                    .valuesOf(columns.leaf(MetaColumns.RECORD_KEY))
                    .or(() -> scheme.flatMap(known -> keysOf(given, known.keySpellings())))),
        new PartitionPruner(table, filter.orElse(Filter.any()), scheme),
        query.limit().orElse(Long.MAX_VALUE));
  }

  /** Whether the query wants less than all rows of its files. */
  boolean isSelective() {
    return filter.isPresent() || isLimited();
  }

  public boolean isLimited() {
    return limit < Long.MAX_VALUE;
  }

  /** Spells every combination of the values that the filter lists for the key columns. */
  private static Optional<Set<String>> keysOf(Filter filter, List<KeyText> spellings) {
    List<LeafColumn> fields = spellings.get(0).columns();
    if (fields.isEmpty()) {
      return Optional.empty();
    }
    List<List<String>> combinations = List.of(List.of());
    for (LeafColumn field : fields) {
      Optional<Set<String>> values = filter.valuesOf(field);
      // Writers differ in how they spell the other types.
      boolean isSpelled =
          ValueKind.of(field) == ValueKind.TEXT || ValueKind.of(field) == ValueKind.WHOLE;
      if (!isSpelled
          || values.isEmpty()
          || (long) combinations.size() * values.get().size() > MAX_KEYS) {
        return Optional.empty();
      }
      combinations =
          combinations.stream()
              .flatMap(
                  start ->
                      values.get().stream()
                          .map(value -> Stream.concat(start.stream(), Stream.of(value)).toList()))
              .toList();
    }
    Set<String> keys = new HashSet<>();
    for (List<String> values : combinations) {
      if (values.contains("")) {
        return Optional.empty();
      }
      spellings.forEach(spelling -> keys.add(spelling.of(values::get)));
    }
    return Optional.of(keys);
  }
}

package dev.windrow.client.read;

import static java.util.stream.Collectors.toSet;

import dev.windrow.client.filter.Filter;
import dev.windrow.client.filter.PartitionRanges;
import dev.windrow.client.index.IndexScope;
import dev.windrow.client.key.StoredKeyScheme;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.PartitionValues;
import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Accepts the partitions whose paths leave room for a row that matches a filter. */
final class PartitionPruner implements Predicate<String> {
  private final TableProperties properties;
  private final Filter filter;
  private final Set<String> spelled;
  private final Map<String, Boolean> verdicts = new ConcurrentHashMap<>();

  /** The scheme is empty if no path is known to spell the values of its rows. */
  PartitionPruner(Table table, Filter filter, Optional<StoredKeyScheme> scheme) {
    this.properties = table.properties();
    this.filter = filter;
    // Under a global index a row may keep its folder when its partition column changes.
    this.spelled =
        scheme
            .filter(known -> !IndexScope.isGlobal(table))
            .map(StoredKeyScheme::partitions)
            .stream()
            .flatMap(
                paths ->
                    paths.fields().stream()
                        .map(field -> field.leaf().name())
                        .filter(name -> !paths.times().containsKey(name)))
            .collect(toSet());
  }

  @Override
  public boolean test(String partition) {
    return verdicts.computeIfAbsent(partition, this::mayMatch);
  }

  /** Of the partitions that have been asked about. */
  ScanReport.Share skipped() {
    return new ScanReport.Share(Collections.frequency(verdicts.values(), false), verdicts.size());
  }

  private boolean mayMatch(String partition) {
    Map<String, Optional<String>> values =
        PartitionValues.spelledBy(properties, partition).orElse(Map.of());
    return filter.mayMatch(
        column -> {
          Optional<String> value = values.getOrDefault(column.name(), Optional.of(""));
          return spelled.contains(column.name())
                  && value.map(text -> isPlain(text, column)).orElse(true)
              ? PartitionRanges.of(column, value)
              : ColumnRange.UNKNOWN;
        });
  }

  /** A writer may have escaped or named a value although the table's properties say otherwise. */
  private static boolean isPlain(String text, LeafColumn column) {
    return !text.isEmpty() && !text.contains("%") && !text.startsWith(column.name() + "=");
  }
}

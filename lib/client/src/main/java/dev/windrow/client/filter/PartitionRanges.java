package dev.windrow.client.filter;

import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.PartitionValues;
import dev.windrow.table.codec.MalformedException;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the path of a partition tells about the values in its rows. */
public final class PartitionRanges {
  /** The types that every writer spells alike. */
  private static final Set<ValueKind> SPELLED =
      Set.of(ValueKind.TEXT, ValueKind.WHOLE, ValueKind.DATE, ValueKind.BOOLEAN);

  /** Where Hudi put nulls before 0.12. */
  private static final String OLD_NULL_VALUE = "default";

  private PartitionRanges() {}

  /**
   * The range of a partition column whose folder has this name.
   *
   * @param value the name without its prefix and escapes, or empty for the folder of nulls
   */
  public static ColumnRange of(LeafColumn column, Optional<String> value) {
    ValueKind kind = ValueKind.of(column);
    boolean mayBeNull = value.map(OLD_NULL_VALUE::equals).orElse(true);
    ColumnRange nulls = ColumnRange.EMPTY.withNulls(mayBeNull);
    if (kind == ValueKind.TEXT) {
      // The empty text shares the folder of nulls.
      return Stream.of(
              value.orElse(PartitionValues.NULL_VALUE), mayBeNull ? "" : value.orElseThrow())
          .map(text -> ColumnRange.of(ColumnLiteral.of(column, text).floor()))
          .reduce(nulls, ColumnRange::plus);
    }
    if (!SPELLED.contains(kind)) {
      return ColumnRange.UNKNOWN;
    }
    try {
      return mayBeNull
          ? nulls
          : ColumnRange.of(ColumnLiteral.of(column, value.orElseThrow()).floor());
    } catch (MalformedException otherSpelling) {
      return ColumnRange.UNKNOWN;
    }
  }
}

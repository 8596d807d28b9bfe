package dev.windrow.client.filter;

import static java.util.stream.Collectors.toSet;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.range.OrderedValues;
import dev.windrow.rewrite.schema.LeafColumn;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Whether a column's value is among some literals, or is none of them. */
final class Membership implements ValueFilter {
  private final LeafColumn column;
  private final boolean wantsMember;
  private final byte[][] sorted;
  private final List<ColumnLiteral> literals;

  Membership(LeafColumn column, List<ColumnLiteral> listed, boolean wantsMember) {
    this.column = column;
    this.wantsMember = wantsMember;
    this.literals = listed.stream().filter(ColumnLiteral::isExact).toList();
    this.sorted =
        literals.stream()
            .map(ColumnLiteral::floor)
            .sorted(Arrays::compareUnsigned)
            .toArray(byte[][]::new);
  }

  @Override
  public LeafColumn column() {
    return column;
  }

  @Override
  public boolean accepts(BatchCursor value, OrderedValues order) {
    int low = 0;
    int high = sorted.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int side = order.compare(value, sorted[middle]);
      if (side == 0) {
        return wantsMember;
      } else if (side < 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return !wantsMember;
  }

  @Override
  public boolean mayAccept(ColumnRange range) {
    int found = Arrays.binarySearch(sorted, range.min(), Arrays::compareUnsigned);
    if (!wantsMember) {
      return found < 0 || !Arrays.equals(range.min(), range.max());
    }
    int next = found < 0 ? -found - 1 : found;
    return next < sorted.length && Arrays.compareUnsigned(sorted[next], range.max()) <= 0;
  }

  @Override
  public Optional<Set<String>> valuesOf(LeafColumn other) {
    return wantsMember && other.index() == column.index()
        ? Optional.of(literals.stream().map(ColumnLiteral::spelling).collect(toSet()))
        : Optional.empty();
  }
}

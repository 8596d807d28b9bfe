package dev.windrow.client.filter;

import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.schema.LeafColumn;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A condition on rows, as far as the ranges of columns can rule it out. */
public sealed interface Filter {
  /** A condition that no range rules out, such as one on the result of a function. */
  Filter ANY = new All(List.of());

  Filter NONE = new AnyOf(List.of());

  /** Is false only if no row within the ranges meets the condition. */
  boolean mayMatch(Function<LeafColumn, ColumnRange> ranges);

  /** The columns whose ranges matter, each as often as it is named. */
  Stream<LeafColumn> columns();

  record All(List<Filter> parts) implements Filter {
    @Override
    public boolean mayMatch(Function<LeafColumn, ColumnRange> ranges) {
      return parts.stream().allMatch(part -> part.mayMatch(ranges));
    }

    @Override
    public Stream<LeafColumn> columns() {
      return parts.stream().flatMap(Filter::columns);
    }
  }

  record AnyOf(List<Filter> parts) implements Filter {
    @Override
    public boolean mayMatch(Function<LeafColumn, ColumnRange> ranges) {
      return parts.stream().anyMatch(part -> part.mayMatch(ranges));
    }

    @Override
    public Stream<LeafColumn> columns() {
      return parts.stream().flatMap(Filter::columns);
    }
  }

  /** Compares a column with a bound, which is one of its {@link OrderedValues}. */
  @SuppressWarnings("ArrayRecordComponent")
  record Comparison(LeafColumn column, Operator operator, byte[] bound) implements Filter {
    @Override
    public boolean mayMatch(Function<LeafColumn, ColumnRange> ranges) {
      ColumnRange range = ranges.apply(column);
      int min = Arrays.compareUnsigned(range.min(), bound);
      int max = Arrays.compareUnsigned(range.max(), bound);
      return range.hasValues()
          && switch (operator) {
            case EQUAL -> min <= 0 && max >= 0;
            case UNEQUAL -> min != 0 || max != 0;
            case LESS -> min < 0;
            case AT_MOST -> min <= 0;
            case GREATER -> max > 0;
            case AT_LEAST -> max >= 0;
          };
    }

    @Override
    public Stream<LeafColumn> columns() {
      return Stream.of(column);
    }
  }

  record NullTest(LeafColumn column, boolean wantsNull) implements Filter {
    @Override
    public boolean mayMatch(Function<LeafColumn, ColumnRange> ranges) {
      return wantsNull ? ranges.apply(column).hasNulls() : ranges.apply(column).hasValues();
    }

    @Override
    public Stream<LeafColumn> columns() {
      return Stream.of(column);
    }
  }
}

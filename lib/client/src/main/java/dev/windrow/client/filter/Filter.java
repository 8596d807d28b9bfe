package dev.windrow.client.filter;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.schema.LeafColumn;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A condition on rows. It has no third value: a row for which SQL's answer is null does not match.
 * Threads may share a filter.
 */
public interface Filter {
  /** Matches every row. It also stands for a condition that no range rules out. */
  static Filter any() {
    return new All(List.of());
  }

  static Filter none() {
    return new AnyOf(List.of());
  }

  /** The rows that meet the condition, in a batch that has the {@link #inputs}. */
  BitSet matches(RowBatch rows);

  /** The columns that {@link #matches} reads, each as often as it is named. */
  Stream<LeafColumn> inputs();

  /** Is false only if no row within the ranges meets the condition. */
  default boolean mayMatch(Function<LeafColumn, ColumnRange> ranges) {
    return true;
  }

  /** The columns whose ranges matter, each as often as it is named. */
  default Stream<LeafColumn> columns() {
    return Stream.empty();
  }

  /**
   * All values that a column of text or whole numbers can have in a matching row, spelled as in a
   * record key. It is empty if the condition does not list them.
   */
  default Optional<Set<String>> valuesOf(LeafColumn column) {
    return Optional.empty();
  }

  /** The conditions that together make this one. */
  default Stream<Filter> conjuncts() {
    return Stream.of(this);
  }

  record All(List<Filter> parts) implements Filter {
    @Override
    public BitSet matches(RowBatch rows) {
      BitSet matches = new BitSet();
      matches.set(0, rows.rows());
      for (int part = 0; part < parts.size() && !matches.isEmpty(); part++) {
        matches.and(parts.get(part).matches(rows));
      }
      return matches;
    }

    @Override
    public Stream<LeafColumn> inputs() {
      return parts.stream().flatMap(Filter::inputs);
    }

    @Override
    public boolean mayMatch(Function<LeafColumn, ColumnRange> ranges) {
      return parts.stream().allMatch(part -> part.mayMatch(ranges));
    }

    @Override
    public Stream<LeafColumn> columns() {
      return parts.stream().flatMap(Filter::columns);
    }

    @Override
    public Optional<Set<String>> valuesOf(LeafColumn column) {
      return parts.stream()
          .flatMap(part -> part.valuesOf(column).stream())
          .min(Comparator.comparingInt(Set::size));
    }

    @Override
    public Stream<Filter> conjuncts() {
      return parts.stream().flatMap(Filter::conjuncts);
    }
  }

  record AnyOf(List<Filter> parts) implements Filter {
    @Override
    public BitSet matches(RowBatch rows) {
      BitSet matches = new BitSet();
      parts.forEach(part -> matches.or(part.matches(rows)));
      return matches;
    }

    @Override
    public Stream<LeafColumn> inputs() {
      return parts.stream().flatMap(Filter::inputs);
    }

    @Override
    public boolean mayMatch(Function<LeafColumn, ColumnRange> ranges) {
      return parts.stream().anyMatch(part -> part.mayMatch(ranges));
    }

    @Override
    public Stream<LeafColumn> columns() {
      return parts.stream().flatMap(Filter::columns);
    }

    @Override
    public Optional<Set<String>> valuesOf(LeafColumn column) {
      Set<String> all = new HashSet<>();
      for (Filter part : parts) {
        Optional<Set<String>> values = part.valuesOf(column);
        if (values.isEmpty()) {
          return values;
        }
        all.addAll(values.get());
      }
      return Optional.of(all);
    }
  }

  /** SQL's {@code is not true}, which unlike {@code not} also holds where the answer is null. */
  record Complement(Filter other) implements Filter {
    @Override
    public BitSet matches(RowBatch rows) {
      BitSet matches = other.matches(rows);
      matches.flip(0, rows.rows());
      return matches;
    }

    @Override
    public Stream<LeafColumn> inputs() {
      return other.inputs();
    }
  }
}

package dev.windrow.client.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.range.OrderedValues;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.codec.MalformedException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;

/**
 * SQL's {@code like} and {@code ilike}. A test takes at most the pattern's length times the
 * value's.
 */
final class LikePattern implements ValueFilter {
  private static final int ANY_CHARACTER = -1;
  private static final int ANY_TEXT = -2;

  private final LeafColumn column;
  private final boolean ignoresCase;
  private final boolean wantsMatch;

  /** Code points and the two wildcards. */
  private final int[] pattern;

  /** The text before the first wildcard bounds what matches. */
  private final List<Comparison> bounds;

  LikePattern(LeafColumn column, String text, int escape, boolean ignoresCase, boolean wantsMatch) {
    this.column = column;
    this.ignoresCase = ignoresCase;
    this.wantsMatch = wantsMatch;
    this.pattern = compile(ignoresCase ? text.toLowerCase(Locale.ROOT) : text, escape);
    int fixed = (int) IntStream.of(pattern).takeWhile(unit -> unit >= 0).count();
    byte[] start = new String(pattern, 0, fixed).getBytes(UTF_8);
    byte[] end = Arrays.copyOf(start, start.length + 1);
    end[start.length] = (byte) 0xFF; // No byte of UTF-8 is as high.
    OrderedValues values = new OrderedValues(column);
    this.bounds =
        wantsMatch && !ignoresCase
            ? List.of(
                new Comparison(column, Operator.AT_LEAST, values.of(start)),
                new Comparison(column, Operator.LESS, values.of(end)))
            : List.of();
  }

  private static int[] compile(String text, int escape) {
    IntStream.Builder pattern = IntStream.builder();
    for (PrimitiveIterator.OfInt units = text.codePoints().iterator(); units.hasNext(); ) {
      int unit = units.nextInt();
      if (unit == escape) {
        int next = units.hasNext() ? units.nextInt() : ANY_TEXT;
        if (next != '%' && next != '_' && next != escape) {
          throw new MalformedException(
              "in the pattern '%s', %s may stand only before %%, _ or itself"
                  .formatted(text, Character.toString(escape)));
        }
        pattern.add(next);
      } else {
        pattern.add(unit == '%' ? ANY_TEXT : unit == '_' ? ANY_CHARACTER : unit);
      }
    }
    return pattern.build().toArray();
  }

  @Override
  public LeafColumn column() {
    return column;
  }

  @Override
  public boolean accepts(BatchCursor value, OrderedValues order) {
    String text =
        new String(
            value.heap(), HeapSpan.offset(value.value()), HeapSpan.length(value.value()), UTF_8);
    return fits(ignoresCase ? text.toLowerCase(Locale.ROOT) : text) == wantsMatch;
  }

  @Override
  public boolean mayAccept(ColumnRange range) {
    return bounds.stream().allMatch(bound -> bound.mayAccept(range));
  }

  /** After a mismatch only the latest {@code %} takes one more character, which is enough. */
  private boolean fits(String text) {
    int step = 0;
    int stepAfterWildcard = -1;
    int wildcardEnd = 0;
    for (int at = 0; at < text.length(); ) {
      int unit = text.codePointAt(at);
      if (step < pattern.length && pattern[step] == ANY_TEXT) {
        stepAfterWildcard = ++step;
        wildcardEnd = at;
      } else if (step < pattern.length
          && (pattern[step] == unit || pattern[step] == ANY_CHARACTER)) {
        step++;
        at += Character.charCount(unit);
      } else if (stepAfterWildcard >= 0) {
        step = stepAfterWildcard;
        wildcardEnd = text.offsetByCodePoints(wildcardEnd, 1);
        at = wildcardEnd;
      } else {
        return false;
      }
    }
    while (step < pattern.length && pattern[step] == ANY_TEXT) {
      step++;
    }
    return step == pattern.length;
  }
}

package dev.windrow.client.filter;

import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.SchemaNode;
import dev.windrow.table.codec.MalformedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;

/**
 * Makes the filters for the conditions of SQL that test columns and constants, and no other
 * condition.
 */
record ColumnFilters(ColumnNames names) {
  Filter compare(Expression left, Operator written, Expression right, boolean isNegated) {
    Optional<LeafColumn> column = names.column(bare(left));
    Optional<LeafColumn> other = names.column(bare(right));
    Operator operator = isNegated ? written.negated() : written;
    if (bare(left) instanceof NullValue || bare(right) instanceof NullValue) {
      return Filter.none();
    } else if (column.isPresent()) {
      return other.isPresent()
          ? new ColumnComparison(column.get(), operator, other.get())
          : ColumnLiteral.of(column.get(), literal(right)).comparedBy(operator);
    } else if (other.isPresent()) {
      return compare(right, written.mirrored(), left, isNegated);
    }
    int order = literal(left).compareWith(literal(right)).orElseThrow(() -> unsupported(right));
    return operator.holds(order) ? Filter.any() : Filter.none();
  }

  /** An equality under which two nulls are the same. */
  Filter sameAs(BinaryExpression test) {
    List<Expression> sides = List.of(test.getLeftExpression(), test.getRightExpression());
    return new Filter.AnyOf(
        List.of(
            compare(sides.get(0), Operator.EQUAL, sides.get(1), false),
            new Filter.All(sides.stream().map(side -> nullTest(side, true)).toList())));
  }

  /**
   * The literals of a list make one test, so that a long list costs a row little more than a short
   * one.
   */
  Filter among(Expression value, ExpressionList<?> items, boolean isOutside) {
    if (items.isEmpty()) {
      throw new MalformedException("the list after '%s in' is empty".formatted(value));
    }
    Optional<LeafColumn> column = names.column(bare(value));
    List<ColumnLiteral> literals = new ArrayList<>();
    List<Filter> parts = new ArrayList<>();
    for (Expression item : items) {
      column
          .flatMap(leaf -> Literal.of(item).map(literal -> ColumnLiteral.of(leaf, literal)))
          .ifPresentOrElse(
              literals::add, () -> parts.add(compare(value, Operator.EQUAL, item, isOutside)));
    }
    column.ifPresent(leaf -> parts.add(new Membership(leaf, literals, !isOutside)));
    return join(parts, isOutside);
  }

  Filter nullTest(Expression value, boolean wantsNull) {
    Optional<SchemaNode> field = names.field(bare(value));
    if (field.isPresent()) {
      return new NullCheck(field.get(), names.schema().leaf(field.get().firstLeaf()), wantsNull);
    }
    boolean isNull = bare(value) instanceof NullValue;
    if (!isNull && Literal.of(bare(value)).isEmpty()) {
      throw unsupported(value);
    }
    return isNull == wantsNull ? Filter.any() : Filter.none();
  }

  Optional<Filter> like(LikeExpression like, boolean wantsMatch) {
    boolean ignoresCase = like.getLikeKeyWord() == LikeExpression.KeyWord.ILIKE;
    String escape = like.getEscape() == null ? "\\" : literal(like.getEscape()).text();
    if ((!ignoresCase && like.getLikeKeyWord() != LikeExpression.KeyWord.LIKE)
        || escape.length() != 1) {
      return Optional.empty();
    }
    return names
        .column(bare(like.getLeftExpression()))
        .filter(column -> ValueKind.of(column) == ValueKind.TEXT)
        .map(
            column ->
                new LikePattern(
                    column, patternOf(like), escape.charAt(0), ignoresCase, wantsMatch));
  }

  private static String patternOf(LikeExpression like) {
    Literal pattern = literal(like.getRightExpression());
    if (pattern.kind() != ValueKind.TEXT) {
      throw new UnsupportedFilterException("the pattern of like must be text in single quotes");
    }
    return pattern.text();
  }

  private static Literal literal(Expression value) {
    return Literal.of(bare(value)).orElseThrow(() -> unsupported(value));
  }

  static UnsupportedFilterException unsupported(Expression part) {
    return new UnsupportedFilterException(
        "Windrow cannot test %.80s. It knows comparisons, in, between, is null, like on text, and, or and not, but no functions or arithmetic"
            .formatted(SqlText.original(part).replace("`", "")));
  }

  static Expression bare(Expression expression) {
    return expression instanceof ExpressionList<?> parentheses && parentheses.size() == 1
        ? bare(parentheses.get(0))
        : expression;
  }

  static Filter join(List<Filter> parts, boolean needsAll) {
    return needsAll ? new Filter.All(parts) : new Filter.AnyOf(parts);
  }
}

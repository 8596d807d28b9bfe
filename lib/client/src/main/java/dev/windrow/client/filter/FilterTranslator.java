package dev.windrow.client.filter;

import dev.windrow.rewrite.schema.FileSchema;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;

/**
 * Turns a parsed condition into a {@link Filter} on a table's columns. A negation is pushed down to
 * the comparisons, which keeps SQL's rule that a null meets neither one nor its opposite.
 */
final class FilterTranslator {
  private final ColumnFilters columns;
  private final boolean isExact;

  private FilterTranslator(FileSchema schema, boolean isExact) {
    this.columns = new ColumnFilters(new ColumnNames(schema, !isExact));
    this.isExact = isExact;
  }

  /**
   * Throws {@link UnsupportedFilterException} unless rows can be tested by all of the condition.
   */
  static Filter exact(Expression condition, FileSchema schema) {
    return new FilterTranslator(schema, true).translate(condition, false);
  }

  /** Gives a filter that is good only for ranges, since it leaves out what it cannot test. */
  static Filter forRanges(Expression condition, FileSchema schema) {
    return new FilterTranslator(schema, false).translate(condition, false);
  }

  private Filter translate(Expression condition, boolean isNegated) {
    try {
      return convert(ColumnFilters.bare(condition), isNegated)
          .orElseThrow(() -> ColumnFilters.unsupported(condition));
    } catch (UnsupportedFilterException unsupported) {
      if (isExact) {
        throw unsupported;
      }
      return Filter.any();
    }
  }

  private Optional<Filter> convert(Expression condition, boolean isNegated) {
    if (condition instanceof NotExpression not) {
      return Optional.of(translate(not.getExpression(), !isNegated));
    } else if (condition instanceof AndExpression || condition instanceof OrExpression) {
      List<Filter> parts =
          operandsOf((BinaryExpression) condition).stream()
              .map(part -> translate(part, isNegated))
              .toList();
      return Optional.of(
          ColumnFilters.join(parts, condition instanceof AndExpression != isNegated));
    } else if (condition instanceof IsDistinctExpression test) {
      return Optional.of(complementIf(test.isNot() == isNegated, columns.sameAs(test)));
    } else if (condition instanceof ComparisonOperator test) {
      return test.getStringExpression().equals("<=>")
          ? Optional.of(complementIf(isNegated, columns.sameAs(test)))
          : Operator.of(test.getStringExpression())
              .map(
                  operator ->
                      columns.compare(
                          test.getLeftExpression(),
                          operator,
                          test.getRightExpression(),
                          isNegated));
    } else if (condition instanceof Between test && !test.isUsingSymmetric()) {
      boolean isOutside = test.isNot() != isNegated;
      Expression value = test.getLeftExpression();
      return Optional.of(
          ColumnFilters.join(
              List.of(
                  columns.compare(
                      value, Operator.AT_LEAST, test.getBetweenExpressionStart(), isOutside),
                  columns.compare(
                      value, Operator.AT_MOST, test.getBetweenExpressionEnd(), isOutside)),
              !isOutside));
    } else if (condition instanceof InExpression in
        && in.getRightExpression() instanceof ExpressionList<?> items) {
      return Optional.of(columns.among(in.getLeftExpression(), items, in.isNot() != isNegated));
    } else if (condition instanceof IsNullExpression test) {
      return Optional.of(
          columns.nullTest(
              test.getLeftExpression(), (test.isNot() || test.isUseNotNull()) == isNegated));
    } else if (condition instanceof IsBooleanExpression test) {
      return Optional.of(
          complementIf(
              test.isNot() != isNegated, translate(test.getLeftExpression(), !test.isTrue())));
    } else if (condition instanceof LikeExpression like) {
      return columns.like(like, like.isNot() == isNegated);
    } else if (condition instanceof BooleanValue constant) {
      return Optional.of(constant.getValue() != isNegated ? Filter.any() : Filter.none());
    } else if (condition instanceof NullValue) {
      return Optional.of(Filter.none());
    }
    return columns
        .names()
        .column(condition)
        .filter(column -> ValueKind.of(column) == ValueKind.BOOLEAN)
        .map(
            column ->
                columns.compare(condition, Operator.EQUAL, new BooleanValue(true), isNegated));
  }

  /** The parser nests a chain to the left, and a long one would overflow the stack. */
  private static List<Expression> operandsOf(BinaryExpression chain) {
    Deque<Expression> operands = new ArrayDeque<>();
    Expression rest = chain;
    while (rest instanceof BinaryExpression link && link.getClass() == chain.getClass()) {
      operands.addFirst(link.getRightExpression());
      rest = link.getLeftExpression();
    }
    operands.addFirst(rest);
    return List.copyOf(operands);
  }

  private static Filter complementIf(boolean isWanted, Filter filter) {
    return isWanted ? new Filter.Complement(filter) : filter;
  }
}

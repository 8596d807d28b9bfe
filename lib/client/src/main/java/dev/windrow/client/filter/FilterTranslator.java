package dev.windrow.client.filter;

import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.SchemaNode;
import dev.windrow.table.codec.MalformedException;
import java.util.ArrayDeque;
import java.util.ArrayList;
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
  private final ColumnNames names;
  private final boolean isExact;

  private FilterTranslator(FileSchema schema, boolean isExact) {
    this.names = new ColumnNames(schema, !isExact);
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
      return convert(bare(condition), isNegated).orElseThrow(() -> unsupported(condition));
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
      return Optional.of(join(parts, condition instanceof AndExpression != isNegated));
    } else if (condition instanceof IsDistinctExpression test) {
      return Optional.of(complementIf(test.isNot() == isNegated, sameAs(test)));
    } else if (condition instanceof ComparisonOperator test) {
      return test.getStringExpression().equals("<=>")
          ? Optional.of(complementIf(isNegated, sameAs(test)))
          : Operator.of(test.getStringExpression())
              .map(
                  operator ->
                      compare(
                          test.getLeftExpression(),
                          operator,
                          test.getRightExpression(),
                          isNegated));
    } else if (condition instanceof Between test && !test.isUsingSymmetric()) {
      boolean isOutside = test.isNot() != isNegated;
      Expression value = test.getLeftExpression();
      return Optional.of(
          join(
              List.of(
                  compare(value, Operator.AT_LEAST, test.getBetweenExpressionStart(), isOutside),
                  compare(value, Operator.AT_MOST, test.getBetweenExpressionEnd(), isOutside)),
              !isOutside));
    } else if (condition instanceof InExpression in
        && in.getRightExpression() instanceof ExpressionList<?> items) {
      return Optional.of(among(in.getLeftExpression(), items, in.isNot() != isNegated));
    } else if (condition instanceof IsNullExpression test) {
      return Optional.of(
          nullTest(test.getLeftExpression(), (test.isNot() || test.isUseNotNull()) == isNegated));
    } else if (condition instanceof IsBooleanExpression test) {
      return Optional.of(
          complementIf(
              test.isNot() != isNegated, translate(test.getLeftExpression(), !test.isTrue())));
    } else if (condition instanceof LikeExpression like) {
      return like(like, like.isNot() == isNegated);
    } else if (condition instanceof BooleanValue constant) {
      return Optional.of(constant.getValue() != isNegated ? Filter.any() : Filter.none());
    } else if (condition instanceof NullValue) {
      return Optional.of(Filter.none());
    }
    return names
        .column(condition)
        .filter(column -> ValueKind.of(column) == ValueKind.BOOLEAN)
        .map(column -> compare(condition, Operator.EQUAL, new BooleanValue(true), isNegated));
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

  private static Expression bare(Expression expression) {
    return expression instanceof ExpressionList<?> parentheses && parentheses.size() == 1
        ? bare(parentheses.get(0))
        : expression;
  }

  private static Filter join(List<Filter> parts, boolean needsAll) {
    return needsAll ? new Filter.All(parts) : new Filter.AnyOf(parts);
  }

  private static Filter complementIf(boolean isWanted, Filter filter) {
    return isWanted ? new Filter.Complement(filter) : filter;
  }

  private Filter compare(Expression left, Operator written, Expression right, boolean isNegated) {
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
  private Filter sameAs(BinaryExpression test) {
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
  private Filter among(Expression value, ExpressionList<?> items, boolean isOutside) {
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

  private Filter nullTest(Expression value, boolean wantsNull) {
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

  private Optional<Filter> like(LikeExpression like, boolean wantsMatch) {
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
                    column,
                    literal(like.getRightExpression()).text(),
                    escape.charAt(0),
                    ignoresCase,
                    wantsMatch));
  }

  private static Literal literal(Expression value) {
    return Literal.of(bare(value)).orElseThrow(() -> unsupported(value));
  }

  private static UnsupportedFilterException unsupported(Expression part) {
    return new UnsupportedFilterException(
        "Windrow cannot test %.80s. It knows comparisons, in, between, is null, like on text, and, or and not, but no functions or arithmetic"
            .formatted(part.toString().replace("`", "")));
  }
}

package dev.windrow.client.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.range.OrderedValues;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.SchemaNode;
import dev.windrow.table.codec.MalformedException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.MultiPartName;

/**
 * Turns a parsed condition into a {@link Filter} on a table's columns. A negation is pushed down to
 * the comparisons, which keeps SQL's rule that a null meets neither one nor its opposite.
 */
record FilterTranslator(FileSchema schema) {
  Filter translate(Expression condition) {
    return translate(condition, false);
  }

  private Filter translate(Expression condition, boolean isNegated) {
    if (condition instanceof ExpressionList<?> parentheses && parentheses.size() == 1) {
      return translate(parentheses.get(0), isNegated);
    } else if (condition instanceof NotExpression not) {
      return translate(not.getExpression(), !isNegated);
    } else if (condition instanceof AndExpression || condition instanceof OrExpression) {
      List<Filter> parts =
          operandsOf((BinaryExpression) condition).stream()
              .map(part -> translate(part, isNegated))
              .toList();
      return join(parts, condition instanceof AndExpression != isNegated);
    } else if (condition instanceof ComparisonOperator comparison) {
      return Operator.of(comparison.getStringExpression())
          .map(
              operator ->
                  compare(
                      comparison.getLeftExpression(),
                      operator,
                      comparison.getRightExpression(),
                      isNegated))
          .orElse(Filter.ANY);
    } else if (condition instanceof Between between && !between.isUsingSymmetric()) {
      boolean isOutside = between.isNot() != isNegated;
      return join(
          List.of(
              compare(
                  between.getLeftExpression(),
                  Operator.AT_LEAST,
                  between.getBetweenExpressionStart(),
                  isOutside),
              compare(
                  between.getLeftExpression(),
                  Operator.AT_MOST,
                  between.getBetweenExpressionEnd(),
                  isOutside)),
          !isOutside);
    } else if (condition instanceof InExpression in
        && in.getRightExpression() instanceof ExpressionList<?> items) {
      boolean isOutside = in.isNot() != isNegated;
      return join(
          items.stream()
              .map(item -> compare(in.getLeftExpression(), Operator.EQUAL, item, isOutside))
              .toList(),
          isOutside);
    } else if (condition instanceof IsNullExpression test) {
      boolean wantsNull = (test.isNot() || test.isUseNotNull()) == isNegated;
      return column(test.getLeftExpression())
          .<Filter>map(leaf -> new Filter.NullTest(leaf, wantsNull))
          .orElse(Filter.ANY);
    } else if (condition instanceof IsBooleanExpression test && test.isNot() == isNegated) {
      return compare(
          test.getLeftExpression(), Operator.EQUAL, new BooleanValue(test.isTrue()), false);
    } else if (condition instanceof LikeExpression like && like.isNot() == isNegated) {
      return startsWith(like);
    }
    return condition instanceof Column
        ? compare(condition, Operator.EQUAL, new BooleanValue(true), isNegated)
        : Filter.ANY;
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

  private static Filter join(List<Filter> parts, boolean needsAll) {
    return needsAll ? new Filter.All(parts) : new Filter.AnyOf(parts);
  }

  private Filter compare(Expression left, Operator operator, Expression right, boolean isNegated) {
    if (column(left).isEmpty() && column(right).isPresent()) {
      return compare(right, operator.mirrored(), left, isNegated);
    }
    Optional<LeafColumn> column = column(left);
    if (right instanceof NullValue) {
      return Filter.NONE;
    }
    return column
        .flatMap(leaf -> literal(right).map(text -> ColumnLiteral.of(leaf, text)))
        .map(literal -> literal.comparedBy(isNegated ? operator.negated() : operator))
        .orElse(Filter.ANY);
  }

  /** The text before a pattern's first wildcard bounds what it matches. */
  private Filter startsWith(LikeExpression like) {
    Optional<LeafColumn> column =
        column(like.getLeftExpression())
            .filter(leaf -> leaf.shape().binary() && leaf.decimal() == null)
            .filter(
                leaf ->
                    like.getLikeKeyWord() == LikeExpression.KeyWord.LIKE
                        && like.getEscape() == null);
    Optional<String> prefix =
        literal(like.getRightExpression()).map(pattern -> pattern.split("[%_\\\\]", 2)[0]);
    if (column.isEmpty() || prefix.isEmpty()) {
      return Filter.ANY;
    }
    byte[] start = prefix.get().getBytes(UTF_8);
    byte[] end = Arrays.copyOf(start, start.length + 1);
    end[start.length] = (byte) 0xFF; // No byte of UTF-8 is as high.
    OrderedValues values = new OrderedValues(column.get());
    return new Filter.All(
        List.of(
            new Filter.Comparison(column.get(), Operator.AT_LEAST, values.of(start)),
            new Filter.Comparison(column.get(), Operator.LESS, values.of(end))));
  }

  private static Optional<String> literal(Expression value) {
    if (value instanceof StringValue text) {
      return Optional.of(text.getNotExcapedValue());
    } else if (value instanceof DateTimeLiteralExpression time) {
      return Optional.of(time.getValue().replace("'", ""));
    } else if (value instanceof CastExpression cast && (cast.isDate() || cast.isTimeStamp())) {
      return literal(cast.getLeftExpression());
    } else if (value instanceof SignedExpression signed && signed.getSign() != '~') {
      return literal(signed.getExpression()).map(number -> signed.getSign() + number);
    }
    return Optional.of(value)
        .filter(
            plain ->
                plain instanceof LongValue
                    || plain instanceof DoubleValue
                    || plain instanceof BooleanValue)
        .map(Object::toString);
  }

  /**
   * Finds a column in any case, with or without a table's name before it. Lists and maps have no
   * range.
   */
  private Optional<LeafColumn> column(Expression expression) {
    if (expression instanceof DateUnitExpression unit) {
      return column(new Column(unit.toString())); // The parser takes day and year for keywords.
    }
    if (!(expression instanceof Column column) || column.getArrayConstructor() != null) {
      return Optional.empty();
    }
    List<String> path =
        Stream.of(column.getFullyQualifiedName().split("\\.", -1))
            .map(MultiPartName::unquote)
            .toList();
    SchemaNode field =
        IntStream.range(0, path.size())
            .mapToObj(skipped -> find(path.subList(skipped, path.size())))
            .flatMap(Optional::stream)
            .findFirst()
            .orElseThrow(
                () -> new MalformedException("the table has no column " + String.join(".", path)));
    return field.kind() == SchemaNode.Kind.VALUE && field.repetition() == 0
        ? Optional.of(schema.leaf(field.firstLeaf()))
        : Optional.empty();
  }

  private Optional<SchemaNode> find(List<String> path) {
    Optional<SchemaNode> found = Optional.of(schema.root());
    for (String name : path) {
      found =
          found.flatMap(
              parent ->
                  parent
                      .child(name)
                      .or(
                          () ->
                              parent.children().stream()
                                  .filter(child -> child.name().equalsIgnoreCase(name))
                                  .findFirst()));
    }
    return found;
  }
}

package dev.windrow.client.filter;

import static java.util.stream.Collectors.joining;

import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.schema.SchemaNode;
import dev.windrow.table.codec.MalformedException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.MultiPartName;

/**
 * Finds the fields that SQL names, in any case.
 *
 * @param allowsTableName whether a table's name may stand before a column's
 */
record ColumnNames(FileSchema schema, boolean allowsTableName) {
  /** Is empty if the expression is no name. */
  Optional<SchemaNode> field(Expression expression) {
    if (expression instanceof DateUnitExpression unit) {
      return field(new Column(unit.toString())); // The parser takes day and year for keywords.
    }
    if (!(expression instanceof Column column) || column.getArrayConstructor() != null) {
      return Optional.empty();
    }
    List<String> path =
        Stream.of(column.getFullyQualifiedName().split("\\.", -1))
            .map(MultiPartName::unquote)
            .toList();
    SchemaNode field =
        IntStream.range(0, allowsTableName ? path.size() : 1)
            .mapToObj(skipped -> find(path.subList(skipped, path.size())))
            .flatMap(Optional::stream)
            .findFirst()
            .orElseThrow(() -> unknown(String.join(".", path)));
    if (field.repetition() > 0) {
      throw new UnsupportedFilterException(
          "the column %s lies inside a list or map".formatted(field.path()));
    }
    return Optional.of(field);
  }

  /** Like {@link #field}, for a name that must be that of a single value. */
  Optional<LeafColumn> column(Expression expression) {
    Optional<SchemaNode> found = field(expression);
    if (found.isPresent() && found.get().kind() != SchemaNode.Kind.VALUE) {
      throw new UnsupportedFilterException(
          "the column %s is a %s, which only 'is null' can test"
              .formatted(found.get().path(), found.get().kind().name().toLowerCase(Locale.ROOT)));
    }
    return found.map(field -> schema.leaf(field.firstLeaf()));
  }

  private MalformedException unknown(String name) {
    return new MalformedException(
        "the table has no column %s. Text goes in single quotes, and the columns are: %s"
            .formatted(
                name,
                schema.root().children().stream()
                    .map(SchemaNode::name)
                    .filter(own -> !MetaColumns.NAMES.contains(own))
                    .collect(joining(", "))));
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

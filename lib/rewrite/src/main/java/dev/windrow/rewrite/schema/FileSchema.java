package dev.windrow.rewrite.schema;

import dev.windrow.table.WindrowException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.parquet.schema.MessageType;

/** The schema of the base files that Windrow writes: the meta columns, then the data columns. */
public record FileSchema(SchemaNode root, MessageType parquet, List<LeafColumn> leaves) {
  public static FileSchema of(Schema table) {
    return of(MetaColumns.NAMES, table);
  }

  private static FileSchema of(List<String> metaColumns, Schema table) {
    return new SchemaTranslator().translate(MetaColumns.prepend(metaColumns, table));
  }

  /** The schema of a file outside any table, which has only the record's own columns. */
  public static FileSchema withoutMetaColumns(Schema record) {
    return of(List.of(), record);
  }

  public static FileSchema withOperationColumn(Schema table) {
    List<String> metaColumns = new ArrayList<>(MetaColumns.NAMES);
    metaColumns.add(MetaColumns.OPERATION);
    return of(metaColumns, table);
  }

  public LeafColumn leaf(int column) {
    return leaves.get(column);
  }

  /** The data columns, which follow the meta columns. */
  public List<LeafColumn> ownLeaves() {
    return leaves.subList(MetaColumns.NAMES.size(), leaves.size());
  }

  /** The columns of some fields. */
  public List<LeafColumn> leavesOf(List<SchemaNode> fields) {
    return fields.stream()
        .flatMap(field -> leaves.subList(field.firstLeaf(), field.endLeaf()).stream())
        .toList();
  }

  /** Finds a primitive field by its dotted path. Fields inside lists and maps are not found. */
  public Optional<SchemaNode> scalar(String path) {
    Optional<SchemaNode> found = Optional.of(root);
    for (String name : path.split("\\.", -1)) {
      found =
          found
              .filter(node -> node.kind() == SchemaNode.Kind.RECORD)
              .flatMap(node -> node.child(name));
    }
    return found.filter(node -> node.kind() == SchemaNode.Kind.VALUE);
  }

  /** Finds a sort column by its dotted path, and refuses one without a single value in each row. */
  public LeafColumn sortColumn(String path) {
    SchemaNode node = root;
    for (String name : path.split("\\.", -1)) {
      if (node.kind() != SchemaNode.Kind.RECORD) {
        throw unsortable(path, node);
      }
      SchemaNode parent = node;
      node = parent.child(name).orElseThrow(() -> unknown(path, name, parent));
    }
    if (node.kind() != SchemaNode.Kind.VALUE) {
      throw unsortable(path, node);
    }
    return leaf(node.firstLeaf());
  }

  private static WindrowException unsortable(String path, SchemaNode node) {
    return new WindrowException(
        "Cannot sort by '%s': %s is of type %s. Choose a primitive column outside lists and maps."
            .formatted(path, node.path(), node.avro().getType().getName()));
  }

  private static WindrowException unknown(String path, String name, SchemaNode parent) {
    List<String> known =
        parent.children().stream()
            .map(SchemaNode::path)
            .filter(column -> !MetaColumns.NAMES.contains(column))
            .toList();
    String remedy =
        parent.children().stream()
            .filter(child -> child.name().equalsIgnoreCase(name))
            .findFirst()
            .map(child -> "Did you mean '%s'?".formatted(child.path()))
            .orElseGet(() -> "Known columns: %s.".formatted(String.join(", ", known)));
    return new WindrowException(
        "Cannot sort by '%s': the table has no such column. %s".formatted(path, remedy));
  }
}

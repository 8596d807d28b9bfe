package dev.windrow.rewrite.convert;

import dev.windrow.rewrite.column.ColumnShape;
import dev.windrow.rewrite.column.ConstantColumn;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.schema.SchemaNode;
import dev.windrow.table.schema.ColumnMapping;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;

/** Finds each of the table's columns in a stored schema, by name or id, through any list layout. */
public final class SchemaMatcher {
  private final FileSchema table;
  private final CalendarRebase calendar;
  private final Provenance provenance;
  private final List<ColumnDescriptor> storedColumns;
  private final Map<List<String>, Integer> firstColumnBelow = new HashMap<>();
  private final ColumnOrigin[] origins;

  private SchemaMatcher(
      FileSchema table, MessageType stored, CalendarRebase calendar, Provenance provenance) {
    this.provenance = provenance;
    this.table = table;
    this.calendar = calendar;
    this.storedColumns = stored.getColumns();
    this.origins = new ColumnOrigin[table.leaves().size()];
    for (int index = 0; index < storedColumns.size(); index++) {
      List<String> path = List.of(storedColumns.get(index).getPath());
      for (int length = 1; length <= path.size(); length++) {
        firstColumnBelow.putIfAbsent(path.subList(0, length), index);
      }
    }
  }

  /**
   * Returns the origin of each of the table's columns.
   *
   * @param partitionValues top-level columns that come from the path, whatever the file holds
   * @throws SchemaMismatchException if the file does not fit the table's schema
   */
  public static List<ColumnOrigin> match(
      FileSchema table,
      MessageType stored,
      CalendarRebase calendar,
      Map<String, Optional<String>> partitionValues,
      Provenance provenance) {
    SchemaMatcher matcher = new SchemaMatcher(table, stored, calendar, provenance);
    List<SchemaNode> wanted = new ArrayList<>();
    for (SchemaNode field : table.root().children()) {
      Optional<String> value = partitionValues.getOrDefault(field.name(), Optional.empty());
      if (partitionValues.containsKey(field.name())) {
        matcher.fill(field, leaf -> PartitionValueParser.parse(field, leaf, value));
      } else {
        wanted.add(field);
      }
    }
    boolean keepsOperation = table.root().child(MetaColumns.OPERATION).isPresent();
    List<Type> fields =
        stored.getFields().stream()
            .filter(field -> !partitionValues.containsKey(field.getName()))
            .filter(field -> keepsOperation || !field.getName().equals(MetaColumns.OPERATION))
            .toList();
    matcher.fields(table.root(), wanted, fields, MatchedPath.root(provenance.mapping()));
    return List.of(matcher.origins);
  }

  private void fields(
      SchemaNode parent, List<SchemaNode> wanted, List<Type> stored, MatchedPath matched) {
    Map<String, SchemaNode> unmatched = new LinkedHashMap<>();
    wanted.forEach(node -> unmatched.put(node.name(), node));
    List<String> unwanted = new ArrayList<>();
    for (Type field : stored) {
      ColumnMapping.Target target = matched.mapping().targetOf(field.getName()).orElse(null);
      if (target == null) {
        continue; // Its id has been dropped.
      }
      SchemaNode node = unmatched.remove(target.name());
      if (node == null) {
        unwanted.add(field.getName());
      } else {
        field(node, field, matched.mappedBy(target.below()));
      }
    }
    unwanted.forEach(name -> requireDropped(parent, name, unmatched.values()));
    unmatched.values().forEach(node -> missing(node, matched));
  }

  /** Hudi's readers may find a stored column under another case of its name, or under an alias. */
  private void requireDropped(SchemaNode parent, String name, Collection<SchemaNode> unmatched) {
    String refusal =
        "it stores the column %s, which the table's schema lacks, and a rewrite would lose it"
            .formatted((parent.path().isEmpty() ? "" : parent.path() + ".") + name);
    if (parent.kind() == SchemaNode.Kind.UNION) {
      throw new SchemaMismatchException(refusal);
    }
    for (SchemaNode node : unmatched) {
      if (Stream.concat(
              Stream.of(node.name()), parent.avro().getField(node.name()).aliases().stream())
          .anyMatch(name::equalsIgnoreCase)) {
        throw new SchemaMismatchException(
            refusal + ". It seems to have been renamed to " + node.path());
      }
    }
    if (!provenance.isSuperseded()) {
      throw new SchemaMismatchException(
          refusal
              + ". It may have been added beside or after the commit that gave the schema. The next"
              + " write to the table settles whether the column stays");
    }
  }

  private void field(SchemaNode node, Type stored, MatchedPath parent) {
    MatchedPath matched =
        parent.named(stored).into(stored.isRepetition(Repetition.OPTIONAL), node.optional());
    if (!stored.isRepetition(Repetition.REPEATED)) {
      content(node, stored, matched);
    } else if (node.kind() == SchemaNode.Kind.LIST) {
      bareElement(node, stored, matched);
    } else {
      throw otherKind(node, "a list");
    }
  }

  private void content(SchemaNode node, Type stored, MatchedPath matched) {
    SchemaNode.Kind storedKind = kindOf(stored);
    if (storedKind
        != (node.kind() == SchemaNode.Kind.UNION ? SchemaNode.Kind.RECORD : node.kind())) {
      throw otherKind(node, "a " + storedKind.name().toLowerCase(Locale.ROOT));
    }
    switch (node.kind()) {
      case VALUE -> value(node, stored.asPrimitiveType(), matched);
      case RECORD, UNION ->
          fields(node, node.children(), stored.asGroupType().getFields(), matched);
      case LIST -> list(node, stored.asGroupType(), matched);
      case MAP -> map(node, stored.asGroupType(), matched);
    }
  }

  private void value(SchemaNode node, PrimitiveType stored, MatchedPath matched) {
    LeafColumn leaf = table.leaf(node.firstLeaf());
    Optional<ValueConversion> altered =
        provenance.mapping().isById() ? AlteredTypes.conversion(stored, leaf) : Optional.empty();
    readFromStored(
        leaf,
        matched,
        node.repetition(),
        altered.or(() -> Conversions.between(stored, leaf, calendar)));
  }

  /** Follows the format's rules for telling two-level lists from three-level ones. */
  private void list(SchemaNode node, GroupType stored, MatchedPath matched) {
    Type entry = entryOf(node, stored);
    if (entry.isPrimitive()
        || entry.asGroupType().getFieldCount() != 1
        || entry.asGroupType().getType(0).isRepetition(Repetition.REPEATED)
        || entry.getName().equals("array")
        || entry.getName().equals(stored.getName() + "_tuple")) {
      bareElement(node, entry, matched.named(entry));
    } else {
      Type element = entry.asGroupType().getType(0);
      field(node.children().get(0), element, matched.named(entry).intoEntries());
    }
  }

  private void bareElement(SchemaNode list, Type repeated, MatchedPath matched) {
    SchemaNode element = list.children().get(0);
    content(element, repeated, matched.intoEntries().into(false, element.optional()));
  }

  private void map(SchemaNode node, GroupType stored, MatchedPath matched) {
    Type entry = entryOf(node, stored);
    if (entry.isPrimitive() || entry.asGroupType().getFieldCount() != 2) {
      throw otherKind(node, "a map without keys and values");
    }
    MatchedPath entries = matched.named(entry).intoEntries();
    for (int i = 0; i < 2; i++) {
      field(node.children().get(i), entry.asGroupType().getType(i), entries);
    }
  }

  /** A field added later is null wherever its parent exists. A sibling column gives the levels. */
  private void missing(SchemaNode node, MatchedPath parent) {
    if (!node.optional()) {
      throw new SchemaMismatchException(
          "it lacks the column %s, which the table's schema requires".formatted(node.path()));
    }
    if (parent.names().isEmpty()) {
      fill(node, leaf -> ConstantColumn.ofNull(leaf.shape()));
      return;
    }
    for (int column = node.firstLeaf(); column < node.endLeaf(); column++) {
      readFromStored(
          table.leaf(column), parent, node.repetition(), Optional.of((stored, target) -> {}));
    }
  }

  private void readFromStored(
      LeafColumn leaf, MatchedPath matched, int repetition, Optional<ValueConversion> conversion) {
    Integer index = firstColumnBelow.get(matched.names());
    if (index == null) {
      throw new SchemaMismatchException(
          "its group %s has no columns".formatted(String.join(".", matched.names())));
    }
    ColumnDescriptor stored = storedColumns.get(index);
    int[] levels = matched.levelsUpTo(stored.getMaxDefinitionLevel());
    BatchAdapter adapter =
        new BatchAdapter(ColumnShape.of(stored), leaf.shape(), levels, repetition, conversion);
    origins[leaf.index()] = new ColumnOrigin.Stored(index, stored, adapter);
  }

  private void fill(SchemaNode node, Function<LeafColumn, ConstantColumn> value) {
    for (int column = node.firstLeaf(); column < node.endLeaf(); column++) {
      origins[column] = new ColumnOrigin.Filled(value.apply(table.leaf(column)));
    }
  }

  private static Type entryOf(SchemaNode node, GroupType collection) {
    if (collection.getFieldCount() != 1
        || !collection.getType(0).isRepetition(Repetition.REPEATED)) {
      throw otherKind(node, "a collection without one repeated field");
    }
    return collection.getType(0);
  }

  private static SchemaNode.Kind kindOf(Type stored) {
    LogicalTypeAnnotation label = stored.getLogicalTypeAnnotation();
    if (stored.isPrimitive()) {
      return SchemaNode.Kind.VALUE;
    }
    if (label instanceof ListLogicalTypeAnnotation) {
      return SchemaNode.Kind.LIST;
    }
    return label instanceof MapLogicalTypeAnnotation || label instanceof MapKeyValueTypeAnnotation
        ? SchemaNode.Kind.MAP
        : SchemaNode.Kind.RECORD;
  }

  private static SchemaMismatchException otherKind(SchemaNode node, String stored) {
    return new SchemaMismatchException(
        "column %s is stored as %s, but its type in the table's schema is %s"
            .formatted(node.path(), stored, node.avro().getType().getName()));
  }
}

package dev.windrow.client.input;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/**
 * Evolves a schema for its inputs: it adds nullable columns at any depth, and widens int to long
 * and float to double. With any other difference, the values have to fit the table's type.
 */
final class SchemaEvolution {
  private final List<String> fixedColumns;
  private final List<String> changes = new ArrayList<>();
  private Schema schema;
  private String source = "";

  /** The fixed columns are never widened, since stored keys and ordering values depend on them. */
  SchemaEvolution(Schema schema, List<String> fixedColumns) {
    this.schema = schema;
    this.fixedColumns = fixedColumns;
  }

  Schema schema() {
    return schema;
  }

  /** Returns a sentence for each change, for the log. */
  List<String> changes() {
    return changes;
  }

  void take(String sourceName, Schema columns) {
    source = sourceName;
    schema = record(schema, columns, "");
  }

  private Schema merge(Schema declared, Schema given, String path) {
    Schema type = AvroTypes.withoutNull(declared);
    Schema merged = mergeBranch(type, AvroTypes.withoutNull(given), path);
    if (merged.equals(type)) {
      return declared;
    }
    return declared.isUnion()
        ? Schema.createUnion(
            declared.getTypes().stream()
                .map(branch -> branch.equals(type) ? merged : branch)
                .toList())
        : merged;
  }

  private Schema mergeBranch(Schema type, Schema given, String path) {
    if (type.getType() != given.getType()) {
      boolean widens =
          Set.of("int long", "float double")
              .contains(AvroTypes.describe(type) + " " + AvroTypes.describe(given));
      // Hudi's vectorized reader fails on older files once a nested type has changed.
      if (!widens || path.contains(".") || fixedColumns.contains(path)) {
        return type;
      }
      changes.add(
          "%s widens the column %s from %s to %s."
              .formatted(source, path, AvroTypes.describe(type), AvroTypes.describe(given)));
      return Schema.create(given.getType());
    }
    return switch (type.getType()) {
      case RECORD -> record(type, given, path + ".");
      case ARRAY ->
          Schema.createArray(
              merge(type.getElementType(), given.getElementType(), path + ".element"));
      case MAP ->
          Schema.createMap(merge(type.getValueType(), given.getValueType(), path + ".value"));
      default -> type;
    };
  }

  private Schema record(Schema type, Schema given, String prefix) {
    FieldNameMatcher names = new FieldNameMatcher(type);
    List<Schema.Field> fields = new ArrayList<>();
    type.getFields().forEach(field -> fields.add(new Schema.Field(field, field.schema())));
    Map<String, String> taken = new HashMap<>();
    for (Schema.Field field : given.getFields()) {
      if ((prefix.isEmpty() && FieldNameMatcher.isMeta(field.name()))
          || holdsOnlyNull(field.schema())) {
        continue;
      }
      Optional<Schema.Field> known = names.find(field.name());
      String name =
          known.map(Schema.Field::name).orElseGet(() -> FieldNameMatcher.legal(field.name()));
      claim(taken, known.isPresent() ? name : FieldNameMatcher.fold(name), field.name());
      if (known.isPresent()) {
        Schema evolved = merge(known.get().schema(), field.schema(), prefix + name);
        fields.set(known.get().pos(), new Schema.Field(known.get(), evolved));
      } else {
        Schema adopted = adopt(field.schema(), type.getFullName() + "." + name, 0);
        fields.add(
            type.getFields().isEmpty()
                ? AvroTypes.field(name, adopted)
                : AvroTypes.optionalField(name, adopted));
        changes.add(
            "%s adds the column %s%s, of type %s."
                .formatted(source, prefix, name, AvroTypes.describe(adopted)));
      }
    }
    Schema merged =
        Schema.createRecord(type.getName(), type.getDoc(), type.getNamespace(), false, fields);
    merged.addAllProps(type);
    type.getAliases().forEach(merged::addAlias);
    return merged.equals(type) ? type : merged;
  }

  private void claim(Map<String, String> taken, String column, String name) {
    String other = taken.put(column, name);
    if (other != null) {
      throw InputBytes.refusal(
          source, "'%s' and '%s' would be the same column. Rename one".formatted(other, name));
    }
  }

  private static boolean holdsOnlyNull(Schema type) {
    return type.isUnion()
        ? type.getTypes().stream().allMatch(SchemaEvolution::holdsOnlyNull)
        : type.getType() == Schema.Type.NULL;
  }

  /** Maps an input's type to one that Hudi on Spark reads, with names unique in the table. */
  private Schema adopt(Schema given, String fullName, int depth) {
    if (depth > AvroTypes.MAX_DEPTH) {
      throw InputBytes.refusal(
          source,
          "its schema is recursive or nested deeper than %d levels".formatted(AvroTypes.MAX_DEPTH));
    }
    if (given.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return AvroTypes.decimal(fullName, decimal.getPrecision(), decimal.getScale());
    }
    return switch (AvroTypes.label(given)) {
      case "timestamp-nanos" -> AvroTypes.timestamp();
      case "local-timestamp-nanos" ->
          LogicalTypes.localTimestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case "time-millis", "time-micros", "uuid" -> Schema.create(Schema.Type.STRING);
      default -> adoptPlain(given, fullName, depth + 1);
    };
  }

  private Schema adoptPlain(Schema given, String fullName, int depth) {
    return switch (given.getType()) {
      case RECORD -> {
        Map<String, String> taken = new HashMap<>();
        List<Schema.Field> fields = new ArrayList<>();
        for (Schema.Field field : given.getFields()) {
          String name = FieldNameMatcher.legal(field.name());
          claim(taken, FieldNameMatcher.fold(name), field.name());
          fields.add(AvroTypes.field(name, adopt(field.schema(), fullName + "." + name, depth)));
        }
        yield AvroTypes.record(fullName, fields);
      }
      case ARRAY -> Schema.createArray(adopt(given.getElementType(), fullName, depth));
      case MAP -> Schema.createMap(adopt(given.getValueType(), fullName, depth));
      case UNION -> {
        boolean isPlain = !AvroTypes.withoutNull(given).isUnion();
        Map<String, Schema> branches = new LinkedHashMap<>();
        for (Schema branch : given.getTypes()) {
          Schema adopted =
              adopt(branch, isPlain ? fullName : fullName + ".member" + branches.size(), depth - 1);
          branches.putIfAbsent(adopted.getFullName(), adopted);
        }
        yield Schema.createUnion(List.copyOf(branches.values()));
      }
      case ENUM, STRING -> Schema.create(Schema.Type.STRING);
      case FIXED -> Schema.create(Schema.Type.BYTES);
      default -> given;
    };
  }
}

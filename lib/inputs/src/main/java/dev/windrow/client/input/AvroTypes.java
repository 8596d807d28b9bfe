package dev.windrow.client.input;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Makes and names Avro types. */
public final class AvroTypes {
  public static final int MAX_DEPTH = 40;
  public static final int MAX_PRECISION = 38;

  private AvroTypes() {}

  public static Schema withoutNull(Schema type) {
    if (!type.isUnion()) {
      return type;
    }
    List<Schema> branches =
        type.getTypes().stream().filter(branch -> branch.getType() != Schema.Type.NULL).toList();
    return branches.size() == 1 ? branches.get(0) : type;
  }

  public static Schema nullable(Schema type) {
    List<Schema> branches = new ArrayList<>(List.of(Schema.create(Schema.Type.NULL)));
    (type.isUnion() ? type.getTypes() : List.of(type))
        .stream().filter(branch -> branch.getType() != Schema.Type.NULL).forEach(branches::add);
    return Schema.createUnion(branches);
  }

  public static Schema.Field field(String name, Schema type) {
    return type.isNullable()
        ? new Schema.Field(name, nullable(type), null, Schema.Field.NULL_DEFAULT_VALUE)
        : new Schema.Field(name, type);
  }

  /**
   * A nullable field, within which each field is nullable too, since a later input may lack one.
   */
  static Schema.Field optionalField(String name, Schema type) {
    return field(name, nullable(withOptionalFields(type)));
  }

  /** The same type with nullable fields, at any depth. */
  public static Schema withOptionalFields(Schema type) {
    return switch (type.getType()) {
      case RECORD ->
          record(
              type.getFullName(),
              type.getFields().stream()
                  .map(field -> optionalField(field.name(), field.schema()))
                  .toList());
      case ARRAY -> Schema.createArray(withOptionalFields(type.getElementType()));
      case MAP -> Schema.createMap(withOptionalFields(type.getValueType()));
      case UNION ->
          Schema.createUnion(type.getTypes().stream().map(AvroTypes::withOptionalFields).toList());
      default -> type;
    };
  }

  public static Schema record(String fullName, List<Schema.Field> fields) {
    return Schema.createRecord(fullName, null, null, false, fields);
  }

  /** Returns a decimal type as Hudi declares it: fixed, in the fewest bytes that hold it. */
  public static Schema decimal(String namespace, int precision, int scale) {
    int bytes = BigInteger.TEN.pow(precision).bitLength() / 8 + 1;
    return LogicalTypes.decimal(precision, scale)
        .addToSchema(Schema.createFixed("fixed", null, namespace, bytes));
  }

  public static Schema timestamp() {
    return LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
  }

  public static Schema date() {
    return LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
  }

  /** Returns the name of the logical type, or an empty string. */
  public static String label(Schema type) {
    LogicalType logical = type.getLogicalType();
    return logical == null ? "" : logical.getName();
  }

  public static String describe(Schema declared) {
    Schema type = withoutNull(declared);
    if (type.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return "decimal(%d,%d)".formatted(decimal.getPrecision(), decimal.getScale());
    }
    if (type.isUnion()) {
      return type.getTypes().stream().map(AvroTypes::describe).collect(joining(" or "));
    }
    return label(type).isEmpty() ? type.getType().getName() : label(type);
  }
}

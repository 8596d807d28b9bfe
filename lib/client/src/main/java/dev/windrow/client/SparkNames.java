package dev.windrow.client;

import java.math.BigInteger;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/**
 * Gives nested records and decimals the names and sizes that Spark derives from their columns. Hudi
 * 0.15 compares them with a table's, and refuses to write if they differ.
 */
final class SparkNames {
  private SparkNames() {}

  static Schema in(Schema columns) {
    return renamed(columns, columns.getFullName());
  }

  private static Schema renamed(Schema type, String fullName) {
    if (type.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      int bytes = BigInteger.TEN.pow(decimal.getPrecision()).bitLength() / 8 + 1;
      return decimal.addToSchema(Schema.createFixed("fixed", null, fullName, bytes));
    }
    return switch (type.getType()) {
      case RECORD ->
          Schema.createRecord(
              fullName,
              type.getDoc(),
              null,
              false,
              type.getFields().stream()
                  .map(field -> renamed(field, fullName + "." + field.name()))
                  .toList());
      case ARRAY -> Schema.createArray(renamed(type.getElementType(), fullName));
      case MAP -> Schema.createMap(renamed(type.getValueType(), fullName));
      case UNION ->
          type.isNullable() && type.getTypes().size() == 2
              ? Schema.createUnion(
                  type.getTypes().stream().map(branch -> renamed(branch, fullName)).toList())
              : type;
      default -> type;
    };
  }

  private static Schema.Field renamed(Schema.Field field, String fullName) {
    return new Schema.Field(field, renamed(field.schema(), fullName));
  }
}

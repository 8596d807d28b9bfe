package dev.windrow.interop;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;

/** One row, for Hudi as SQL and for Windrow as a record. Its other columns follow from its id. */
record Order(long id, long ts, String note, String city) {
  static final Schema SCHEMA =
      SchemaBuilder.record("order")
          .fields()
          .optionalLong("id")
          .optionalLong("ts")
          .optionalString("note")
          .optionalString("kind")
          .name("day")
          .type()
          .optional()
          .type(LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT)))
          .name("price")
          .type()
          .optional()
          .type(LogicalTypes.decimal(10, 2).addToSchema(Schema.createFixed("price", null, null, 5)))
          .name("seen")
          .type()
          .optional()
          .type(LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG)))
          .optionalString("city")
          .endRecord();

  /** The columns in Spark, as Avro's generic values print. */
  static final String SELECTED =
      "id, ts, note, kind, unix_date(day) day, string(price) price, unix_micros(seen) seen, city";

  private static final List<String> KINDS = Arrays.asList("tea & cake", "a/b:c=é,50%", null);

  /** The orders with ids from {@code first} to before {@code end}, in two cities. */
  static List<Order> range(long first, long end, long ts, String note) {
    return LongStream.range(first, end)
        .mapToObj(id -> new Order(id, ts, note, id % 2 == 0 ? "oslo" : "lima"))
        .toList();
  }

  static String query(List<Order> orders) {
    return "select bigint(col1) id, bigint(col2) ts, col3 note, string(col4) kind,"
        + " date_from_unix_date(col5) day, cast(col6 as decimal(10,2)) price,"
        + " timestamp_micros(col7) seen, col8 city from values "
        + orders.stream()
            .map(
                order ->
                    order
                        .values()
                        .map(
                            value ->
                                value instanceof String text
                                    ? "'" + text + "'"
                                    : String.valueOf(value))
                        .collect(joining(", ", "(", ")")))
            .collect(joining(", "))
        // A row of nulls makes every column nullable.
        + ", (null, null, null, null, null, null, null, null) where col1 is not null";
  }

  static String textOf(JsonNode row) {
    return textOf(name -> row.path(name).isValueNode() ? row.get(name).asText() : null);
  }

  static String textOf(GenericRecord row) {
    return textOf(
        name ->
            row.get(name) instanceof GenericFixed price
                ? new BigDecimal(new BigInteger(price.bytes()), 2)
                : row.get(name));
  }

  private static String textOf(Function<String, Object> column) {
    return SCHEMA.getFields().stream()
        .map(field -> String.valueOf(column.apply(field.name())))
        .collect(joining(" | "));
  }

  String text() {
    return values().map(String::valueOf).collect(joining(" | "));
  }

  GenericRecord toRecord() {
    GenericRecord record = new GenericData.Record(SCHEMA);
    Iterator<Object> values = values().iterator();
    for (Schema.Field field : SCHEMA.getFields()) {
      Object value = values.next();
      Schema type = field.schema().getTypes().get(1);
      record.put(
          field.pos(),
          value instanceof BigDecimal price
              ? new Conversions.DecimalConversion().toFixed(price, type, type.getLogicalType())
              : value);
    }
    return record;
  }

  private Stream<Object> values() {
    int half = (int) (id % 2);
    return Stream.of(
        id,
        ts,
        note,
        KINDS.get((int) (id % 3)),
        19_000 + half,
        BigDecimal.valueOf(half == 0 ? 1050 : -7, 2),
        1_700_000_000_000_000L + half * 1_000_123L,
        city);
  }
}

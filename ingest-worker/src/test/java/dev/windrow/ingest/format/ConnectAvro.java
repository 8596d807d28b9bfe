package dev.windrow.ingest.format;

import dev.windrow.client.input.AvroTypes;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;

/** Turns Kafka Connect's structs into Avro, with the properties that its Avro converters write. */
final class ConnectAvro {
  private ConnectAvro() {}

  static GenericRecord of(Struct struct) {
    return (GenericRecord) value(struct, struct.schema());
  }

  private static Schema declared(org.apache.kafka.connect.data.Schema type) {
    return type.isOptional() ? AvroTypes.nullable(schema(type)) : schema(type);
  }

  private static Schema schema(org.apache.kafka.connect.data.Schema type) {
    Schema avro =
        switch (type.type()) {
          case STRUCT ->
              AvroTypes.record(
                  type.name(),
                  type.fields().stream()
                      .map(field -> new Schema.Field(field.name(), declared(field.schema())))
                      .toList());
          case ARRAY -> Schema.createArray(declared(type.valueSchema()));
          case MAP -> Schema.createMap(declared(type.valueSchema()));
          case INT8, INT16, INT32 -> Schema.create(Schema.Type.INT);
          case INT64 -> Schema.create(Schema.Type.LONG);
          case FLOAT32 -> Schema.create(Schema.Type.FLOAT);
          case FLOAT64 -> Schema.create(Schema.Type.DOUBLE);
          case BOOLEAN, STRING, BYTES -> Schema.create(Schema.Type.valueOf(type.type().name()));
        };
    if (type.name() != null) {
      avro.addProp("connect.name", type.name());
    }
    if (type.parameters() != null) {
      avro.addProp("connect.parameters", type.parameters());
    }
    return avro;
  }

  private static Object value(Object value, org.apache.kafka.connect.data.Schema type) {
    if (value instanceof Struct struct) {
      GenericRecord record = new GenericData.Record(schema(type));
      for (Field field : type.fields()) {
        record.put(field.name(), value(struct.get(field), field.schema()));
      }
      return record;
    }
    if (value instanceof List<?> elements) {
      return elements.stream().map(element -> value(element, type.valueSchema())).toList();
    }
    if (value instanceof BigDecimal number) {
      return ByteBuffer.wrap(Decimal.fromLogical(type, number));
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }
}

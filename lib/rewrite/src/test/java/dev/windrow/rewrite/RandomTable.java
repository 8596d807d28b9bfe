package dev.windrow.rewrite;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;

/** A random nested schema, and random rows of it that favour the awkward values. */
final class RandomTable {
  private static final List<String> TEXTS =
      List.of("", "a", "a\0", "a\1", "ab", "é", "\uFFFD", "😀", "rider-1", "rider-10");
  private static final List<Double> DOUBLES =
      List.of(
          0.0,
          -0.0,
          -1.5,
          2.0,
          10.0,
          Double.NaN,
          Double.NEGATIVE_INFINITY,
          Double.POSITIVE_INFINITY);
  private static final List<Long> LONGS = List.of(0L, -1L, 2L, 10L, Long.MIN_VALUE, Long.MAX_VALUE);

  final Schema schema;
  final List<String> sortable = new ArrayList<>();
  private final Random random;
  private final boolean nullElements;
  private int names;

  /** Two-level lists can hold no null elements. */
  RandomTable(Random random, boolean nullElements) {
    this.random = random;
    this.nullElements = nullElements;
    this.schema = record(0, "");
  }

  GenericRecord row() {
    return (GenericRecord) value(schema);
  }

  /** The path is null inside lists and maps. */
  private Schema record(int depth, String path) {
    SchemaBuilder.FieldAssembler<Schema> fields = SchemaBuilder.record("r" + names++).fields();
    for (int left = 1 + random.nextInt(depth == 0 ? 7 : 3); left > 0; left--) {
      String name = "f" + names++;
      fields =
          fields
              .name(name)
              .type(maybeNull(type(depth + 1, path == null ? null : path + name)))
              .noDefault();
    }
    return fields.endRecord();
  }

  private Schema maybeNull(Schema type) {
    return random.nextInt(3) == 0
        ? type
        : Schema.createUnion(Schema.create(Schema.Type.NULL), type);
  }

  private Schema type(int depth, String path) {
    return switch (depth > 3 ? 9 : random.nextInt(7)) {
      case 0 -> record(depth, path == null ? null : path + ".");
      case 1 ->
          Schema.createArray(
              nullElements ? maybeNull(type(depth + 1, null)) : type(depth + 1, null));
      case 2 -> Schema.createMap(maybeNull(type(depth + 1, null)));
      default -> {
        if (path != null) {
          sortable.add(path);
        }
        yield primitive();
      }
    };
  }

  private Schema primitive() {
    return switch (random.nextInt(11)) {
      case 0 ->
          LogicalTypes.decimal(9, 2).addToSchema(Schema.createFixed("x" + names++, null, null, 4));
      case 1 ->
          LogicalTypes.decimal(30, 4)
              .addToSchema(Schema.createFixed("x" + names++, null, null, 16));
      case 2 -> LogicalTypes.decimal(30, 0).addToSchema(Schema.create(Schema.Type.BYTES));
      case 3 -> Schema.createFixed("x" + names++, null, null, 3);
      default ->
          Schema.create(
              pick(
                  List.of(
                      Schema.Type.BOOLEAN,
                      Schema.Type.INT,
                      Schema.Type.LONG,
                      Schema.Type.FLOAT,
                      Schema.Type.DOUBLE,
                      Schema.Type.STRING,
                      Schema.Type.STRING,
                      Schema.Type.BYTES)));
    };
  }

  private Object value(Schema type) {
    boolean common = random.nextInt(4) > 0;
    return switch (type.getType()) {
      case UNION -> random.nextInt(4) == 0 ? null : value(type.getTypes().get(1));
      case RECORD -> {
        GenericRecord record = new GenericData.Record(type);
        type.getFields().forEach(field -> record.put(field.pos(), value(field.schema())));
        yield record;
      }
      case ARRAY ->
          IntStream.range(0, random.nextInt(4))
              .mapToObj(i -> value(type.getElementType()))
              .toList();
      case MAP -> {
        Map<String, Object> map = new HashMap<>();
        IntStream.range(0, random.nextInt(3))
            .forEach(i -> map.put(pick(TEXTS), value(type.getValueType())));
        yield map;
      }
      case BOOLEAN -> Boolean.valueOf(common);
      case INT -> Integer.valueOf(common ? random.nextInt(9) - 4 : random.nextInt());
      case LONG -> common ? pick(LONGS) : Long.valueOf(random.nextLong());
      case FLOAT -> Float.valueOf(common ? random.nextInt(5) - 2 : pick(DOUBLES).floatValue());
      case DOUBLE -> common ? Double.valueOf(random.nextGaussian()) : pick(DOUBLES);
      case STRING -> common ? pick(TEXTS) : pick(TEXTS) + pick(TEXTS) + random.nextLong();
      case BYTES -> ByteBuffer.wrap(bytes(type, random.nextInt(12)));
      case FIXED -> new GenericData.Fixed(type, bytes(type, type.getFixedSize()));
      case ENUM, NULL -> throw new AssertionError(type);
    };
  }

  private byte[] bytes(Schema type, int length) {
    byte[] bytes = new byte[length];
    if (!(type.getLogicalType() instanceof LogicalTypes.Decimal decimal)) {
      IntStream.range(0, length).forEach(i -> bytes[i] = (byte) (random.nextInt(5) - 2));
      return bytes;
    }
    BigInteger magnitude = new BigInteger(random.nextInt(decimal.getPrecision() * 3), random);
    byte[] shortest = (random.nextBoolean() ? magnitude : magnitude.negate()).toByteArray();
    if (type.getType() == Schema.Type.BYTES) {
      return shortest;
    }
    Arrays.fill(bytes, (byte) (shortest[0] >> 7));
    System.arraycopy(shortest, 0, bytes, length - shortest.length, shortest.length);
    return bytes;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

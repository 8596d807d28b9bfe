package dev.windrow.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.client.input.AvroTypes;
import dev.windrow.client.input.BadRowException;
import dev.windrow.client.input.SmallTextFile;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.log.AvroInput;
import dev.windrow.table.settings.Settings;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Avro's binary encoding of one schema. Avro's own reader allocates whatever a damaged length asks
 * for, so this one reads through {@link AvroInput}.
 */
final class AvroEncoding implements Encoding {
  static final int MAX_SCHEMA_BYTES = 4 << 20;
  private static final int MAX_VALUES = 1_000_000;

  private final Schema schema;
  private final @Nullable ConnectType type;
  private int values;

  /** Throws {@link BadRowException} for a schema that no table could hold. */
  AvroEncoding(Schema schema) {
    this.schema = schema;
    measure(schema, 0);
    boolean isConnect = AvroTypes.withoutNull(schema).getProp("connect.name") != null;
    this.type = isConnect ? ConnectType.ofAvro(schema) : null;
  }

  static AvroEncoding ofFile(Path file, Settings settings) {
    String text = SmallTextFile.read(file, MAX_SCHEMA_BYTES, settings);
    try {
      return new AvroEncoding(parse(parser(), text));
    } catch (BadRowException unusable) {
      throw new WindrowException(
          "Cannot use %s: %s.".formatted(file, unusable.getMessage()), unusable);
    }
  }

  static Schema.Parser parser() {
    return new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
  }

  static Schema parse(Schema.Parser parser, String text) {
    try {
      return parser.parse(text);
    } catch (RuntimeException malformed) { // Avro throws many kinds on a bad schema.
      String reason = String.valueOf(malformed.getMessage()).lines().findFirst().orElse("");
      throw new BadRowException("the schema is not Avro's (%s)".formatted(reason));
    }
  }

  @Override
  public Datum read(byte[] bytes, ConsumerRecord<byte[], byte[]> record) {
    return readFrom(bytes, 0);
  }

  Datum readFrom(byte[] bytes, int start) {
    AvroInput in = new AvroInput(bytes, start, bytes.length);
    values = 0;
    try {
      Object value = value(schema, in);
      if (in.hasMore()) {
        throw new MalformedException("bytes are left after its last value");
      }
      return new Datum(value, type);
    } catch (MalformedException malformed) {
      throw new BadRowException(
          "it is not Avro of the schema %s: %s"
              .formatted(schema.getFullName(), malformed.getMessage()));
    }
  }

  private void measure(Schema part, int depth) {
    if (depth > AvroTypes.MAX_DEPTH || ++values > MAX_VALUES) {
      throw new BadRowException(
          "the schema is recursive, or has more than %d levels or %d fields"
              .formatted(AvroTypes.MAX_DEPTH, MAX_VALUES));
    }
    switch (part.getType()) {
      case RECORD -> part.getFields().forEach(field -> measure(field.schema(), depth + 1));
      case UNION -> part.getTypes().forEach(branch -> measure(branch, depth));
      case ARRAY -> measure(part.getElementType(), depth + 1);
      case MAP -> measure(part.getValueType(), depth + 1);
      default -> {}
    }
  }

  private @Nullable Object value(Schema part, AvroInput in) {
    if (++values > MAX_VALUES) {
      throw new BadRowException("it has more than %d values".formatted(MAX_VALUES));
    }
    return switch (part.getType()) {
      case NULL -> null;
      case BOOLEAN -> in.readBits(1) != 0;
      case INT -> in.readInt();
      case LONG -> in.readLong();
      case FLOAT -> Float.intBitsToFloat(in.readFloatBits());
      case DOUBLE -> Double.longBitsToDouble(in.readBits(Double.BYTES));
      case STRING -> text(in);
      case BYTES -> ByteBuffer.wrap(in.readBytes());
      case FIXED -> {
        int start = in.skip(part.getFixedSize());
        yield new GenericData.Fixed(part, Arrays.copyOfRange(in.array(), start, in.position()));
      }
      case ENUM ->
          new GenericData.EnumSymbol(
              part, part.getEnumSymbols().get(in.readChoice(part.getEnumSymbols().size())));
      case UNION -> value(part.getTypes().get(in.readChoice(part.getTypes().size())), in);
      case RECORD -> {
        GenericRecord record = new GenericData.Record(part);
        part.getFields().forEach(field -> record.put(field.pos(), value(field.schema(), in)));
        yield record;
      }
      case ARRAY -> {
        List<@Nullable Object> elements = new ArrayList<>();
        forEachItem(in, () -> elements.add(value(part.getElementType(), in)));
        yield elements;
      }
      case MAP -> {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        forEachItem(in, () -> entries.put(text(in), value(part.getValueType(), in)));
        yield entries;
      }
    };
  }

  private static void forEachItem(AvroInput in, Runnable item) {
    for (long left = in.readCount(); left > 0; left = left > 1 ? left - 1 : in.readCount()) {
      item.run();
    }
  }

  private static String text(AvroInput in) {
    int length = in.readInt();
    try {
      return UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(in.array(), in.skip(length), length))
          .toString();
    } catch (CharacterCodingException notText) {
      throw new MalformedException("a string is not UTF-8", notText);
    }
  }
}

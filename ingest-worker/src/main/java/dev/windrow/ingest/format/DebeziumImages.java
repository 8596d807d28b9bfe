package dev.windrow.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.client.input.AvroTypes;
import dev.windrow.client.input.BadRowException;
import dev.windrow.client.input.InputSettings;
import dev.windrow.client.input.RowBuilder;
import dev.windrow.client.input.SourceRow;
import dev.windrow.client.input.TextRecord;
import dev.windrow.client.input.TextValue;
import dev.windrow.table.MergeRules;
import dev.windrow.table.Table;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows before and after a change. Without a schema, the table's types give the meaning.
 */
final class DebeziumImages {
  /** What Postgres's connector sends for a large value that an update did not change. */
  private static final String UNAVAILABLE = "__debezium_unavailable_value";

  private static final String UNAVAILABLE_BYTES =
      Base64.getEncoder().encodeToString(UNAVAILABLE.getBytes(UTF_8));
  private static final List<String> UNAVAILABLE_NUMBERS =
      UNAVAILABLE.chars().mapToObj(Integer::toString).toList();
  private static final String UNAVAILABLE_UUID =
      UUID.nameUUIDFromBytes(UNAVAILABLE.getBytes(UTF_8)).toString();
  private static final Pattern NUMERAL = Pattern.compile("-?\\d+(\\.\\d+)?");

  private final Optional<FormatSettings.DecimalMode> decimalMode;
  private final boolean hasEpochUnit;
  private final boolean isChangeLog;
  private final boolean fillsUnavailable;

  DebeziumImages(Table table) {
    this.decimalMode = table.settings().get(FormatSettings.DECIMAL_MODE);
    this.hasEpochUnit = table.settings().get(InputSettings.EPOCH_UNIT).isPresent();
    this.isChangeLog = table.properties().keyFields().isEmpty();
    this.fillsUnavailable =
        !isChangeLog && fills(MergeRules.of(table), table.properties().isMergeOnRead());
  }

  /** Hudi 0.15 fills a log's record from the base file alone, and misses an update between them. */
  private static boolean fills(MergeRules rules, boolean hasLogs) {
    return rules.filling().filter(rule -> rule.placeholder().equals(UNAVAILABLE)).isPresent()
        && !(hasLogs && rules.inLogs() == MergeRules.LogRule.PRECOMBINE);
  }

  /**
   * Returns the row after a change, with each unavailable value from the row before, if it is
   * there.
   */
  RowImage after(Datum envelope, RowBuilder rows) {
    RowImage row = read(envelope.field("after"), rows);
    for (Map.Entry<String, @Nullable Object> field : row.values().entrySet()) {
      if (isUnavailable(field.getValue())) {
        Datum before = envelope.field("before");
        Object old = before.isNull() ? null : read(before, rows).values().get(field.getKey());
        if (old != null && !isUnavailable(old) && !Datum.textOf(old).isEmpty()) {
          field.setValue(old);
        } else if (!isChangeLog && !(fillsUnavailable && isScalar(field.getValue()))) {
          throw new BadRowException(
              "column %s: Debezium left out its unchanged value, and the table cannot keep the stored one. Give the source table REPLICA IDENTITY FULL"
                  .formatted(field.getKey()));
        }
      }
    }
    return row;
  }

  RowImage read(Datum image, RowBuilder rows) {
    if (image.value() instanceof GenericRecord && image.type() == null) {
      throw new BadRowException(
          "its Avro schema has no connect.name, so Debezium did not write it");
    }
    SourceRow row = image.asRow(rows::column);
    TextRecord fields = ConnectValues.fieldsOf(row.value());
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < fields.names().size(); i++) {
      Optional<Schema.Field> column = rows.column(fields.names().get(i));
      String name = column.map(Schema.Field::name).orElse(fields.names().get(i));
      if (values.containsKey(name)) {
        throw new BadRowException("column %s: the row names this column twice".formatted(name));
      }
      Object value = fields.values().get(i);
      boolean needsType = image.type() == null && column.isPresent();
      values.put(name, needsType ? meaning(value, column.get().schema(), name) : value);
    }
    return new RowImage(values, row.columns(), rows.schema());
  }

  private @Nullable Object meaning(@Nullable Object value, Schema declared, String name) {
    Schema type = AvroTypes.withoutNull(declared);
    if (value instanceof List<?> elements && type.getType() == Schema.Type.ARRAY) {
      List<@Nullable Object> meant = new ArrayList<>();
      elements.forEach(element -> meant.add(meaning(element, type.getElementType(), name)));
      return meant;
    }
    if (value instanceof TextRecord fields
        && fields.names().equals(List.of("scale", "value"))
        && type.getType() != Schema.Type.RECORD
        && type.getType() != Schema.Type.MAP) {
      return ConnectValues.variableDecimal(new Datum(fields, null));
    }
    if (!(value instanceof TextValue cell) || type.getLogicalType() == null) {
      return value;
    }
    if (type.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return cell.kind() == TextValue.Kind.STRING ? decimal(cell, decimal.getScale(), name) : cell;
    }
    boolean countsInColumnsUnit = !hasEpochUnit || !AvroTypes.label(type).contains("timestamp");
    return cell.kind() == TextValue.Kind.NUMBER && countsInColumnsUnit
        ? (Object) Datum.numberOf(cell)
        : cell;
  }

  /** The digits 1234 are also the Base64 of another number. */
  private Object decimal(TextValue cell, int scale, String name) {
    boolean isNumeral = NUMERAL.matcher(cell.text()).matches();
    if (decimalMode.isEmpty() && cell.text().matches("\\d+") && cell.text().length() % 4 == 0) {
      throw new BadRowException(
          "column %s: '%s' is a decimal both as it stands and as Base64. Set %s"
              .formatted(name, cell.text(), FormatSettings.DECIMAL_MODE.key()));
    }
    boolean isPrecise =
        decimalMode
            .map(FormatSettings.DecimalMode.PRECISE::equals)
            .orElse(!isNumeral && cell.text().length() % 4 == 0);
    return isPrecise
        ? ConnectValues.unscaled(cell, scale)
        : new TextValue(cell.text(), TextValue.Kind.NUMBER, 1);
  }

  /** Arrays and maps have placeholders of their own, which no merge rule of Hudi's knows. */
  private static boolean isUnavailable(@Nullable Object value) {
    if (value instanceof List<?> elements) {
      List<String> texts =
          elements.stream()
              .limit(UNAVAILABLE_NUMBERS.size() + 1L)
              .map(each -> each == null ? "" : Datum.textOf(each))
              .toList();
      return texts.equals(UNAVAILABLE_NUMBERS)
          || texts.equals(List.of(UNAVAILABLE_UUID))
          || (elements.size() == 1 && isUnavailable(elements.get(0)));
    }
    if (value instanceof TextRecord fields) {
      return fields.names().equals(List.of(UNAVAILABLE));
    }
    return isScalar(value)
        || (value != null && Datum.textOf(value).contains('"' + UNAVAILABLE + "\":"));
  }

  private static boolean isScalar(@Nullable Object value) {
    String text =
        value instanceof TextValue || value instanceof String || value instanceof ByteBuffer
            ? Datum.textOf(value)
            : "";
    return text.equals(UNAVAILABLE) || text.equals(UNAVAILABLE_BYTES);
  }
}

package dev.windrow.ingest.format;

import dev.windrow.client.input.SourceRow;
import dev.windrow.client.input.TextRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A row before or after a change.
 *
 * @param values its values, under the table's names where it has such columns
 * @param columns their types, if the event has a schema
 * @param table the table's schema
 */
record RowImage(Map<String, @Nullable Object> values, @Nullable Schema columns, Schema table) {
  private static final Pattern BLANK =
      Pattern.compile("false|0(\\.0*|E-\\d+)?|AA==|(1970-01-01)?T?(00:00(:00)?(\\.0+)?)?Z?");

  /** Returns a text that is the same for two rows exactly if they agree in these columns. */
  String textOf(List<String> names) {
    StringBuilder text = new StringBuilder();
    for (String name : names) {
      Object value = values.get(name);
      String part = value == null ? "" : Datum.textOf(value);
      text.append(value == null ? -1 : part.length()).append(':').append(part);
    }
    return text.toString();
  }

  /**
   * Whether the other columns are null, or have the zeros that Debezium puts in those that cannot
   * be null. By default Postgres logs no more than the key of a deleted row.
   */
  boolean hasOnly(List<String> names) {
    return values.entrySet().stream()
        .allMatch(field -> names.contains(field.getKey()) || isBlank(field.getValue()));
  }

  /** Keeps these columns. Each other one that cannot be null gets a value that stands for none. */
  RowImage reducedTo(Set<String> names) {
    Map<String, @Nullable Object> kept = new LinkedHashMap<>();
    for (Schema.Field column : table.getFields()) {
      kept.put(
          column.name(),
          names.contains(column.name()) ? values.get(column.name()) : blank(column.schema()));
    }
    return new RowImage(kept, null, table);
  }

  /** Returns the row, with those of the change's own columns that the table has. */
  SourceRow described(SourcePosition position, String operation, boolean isDelete) {
    Map<String, @Nullable Object> all = new LinkedHashMap<>(values);
    for (Schema.Field column : table.getFields()) {
      Object value =
          switch (column.name()) {
            case SourcePosition.OPERATION -> operation;
            case DebeziumFormat.IS_DELETED -> isDelete;
            default -> position.valueOf(column.name());
          };
      if (value != null) {
        all.put(column.name(), value);
      }
    }
    return new SourceRow(
        new TextRecord(List.copyOf(all.keySet()), new ArrayList<>(all.values()), 1), columns);
  }

  private static boolean isBlank(@Nullable Object value) {
    return value == null
        || (value instanceof List<?> elements && elements.isEmpty())
        || BLANK.matcher(Datum.textOf(value)).matches();
  }

  private static @Nullable Object blank(Schema type) {
    return switch (type.getType()) {
      case NULL -> null;
      case UNION -> type.isNullable() ? null : blank(type.getTypes().get(0));
      case BOOLEAN -> false;
      case INT, LONG, FLOAT, DOUBLE -> 0;
      case STRING -> "";
      case ENUM -> type.getEnumSymbols().get(0);
      case BYTES -> new byte[0];
      case FIXED -> new byte[type.getFixedSize()];
      case ARRAY -> List.of();
      case MAP -> Map.of();
      case RECORD -> {
        Map<String, @Nullable Object> fields = new HashMap<>();
        type.getFields().forEach(field -> fields.put(field.name(), blank(field.schema())));
        yield fields;
      }
    };
  }
}

package dev.windrow.client.input;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** What a text holds at one place of its rows, from which that place gets its type. */
final class Survey {
  private static final int MAX_FIELDS = 20_000;

  private enum Form {
    NOTHING,
    VALUE,
    OBJECT,
    LIST
  }

  private final String path;
  private final @Nullable Schema known;
  private final @Nullable Names knownNames;
  private final Spellings spellings;
  private final ValueSurvey values;
  private final Map<String, Survey> byName = new HashMap<>();
  private final Map<String, Survey> children = new LinkedHashMap<>();
  private final Map<String, String> namesByFold = new HashMap<>();
  private Form form = Form.NOTHING;

  private Survey(String path, @Nullable Schema declared, Spellings spellings) {
    this.path = path;
    this.known = declared == null ? null : Types.withoutNull(declared);
    this.knownNames =
        known != null && known.getType() == Schema.Type.RECORD ? new Names(known) : null;
    this.spellings = spellings;
    this.values = new ValueSurvey(spellings.of(path), known);
  }

  static Survey of(Schema known, Spellings spellings) {
    return new Survey("", known, spellings);
  }

  /** Values that do not fit a known column pass here, to be refused when they are read. */
  void see(@Nullable Object value) {
    try {
      if (value instanceof Cell cell) {
        seeCell(cell);
      } else if (value instanceof Fields fields && takes(Form.OBJECT, value)) {
        seeFields(fields);
      } else if (value instanceof List<?> list && takes(Form.LIST, value)) {
        list.forEach(child("element", known == null ? null : known.getElementType())::see);
      }
    } catch (Unfit unfit) {
      throw unfit.in(path, value);
    }
  }

  private void seeCell(Cell cell) {
    if (takes(Form.VALUE, cell)) {
      values.see(cell);
    } else if (cell.kind() == Cell.Kind.FIELD
        && (cell.text().startsWith("{") || cell.text().startsWith("["))) {
      see(JsonRows.within(cell));
    }
  }

  private void seeFields(Fields fields) {
    for (int i = 0; i < fields.names().size(); i++) {
      Survey child =
          known != null && knownNames == null
              ? child("value", known.getValueType())
              : field(fields.names().get(i));
      child.see(fields.values().get(i));
    }
  }

  private boolean takes(Form given, Object value) {
    if (known != null) {
      return given
          == switch (known.getType()) {
            case RECORD, MAP -> Form.OBJECT;
            case ARRAY -> Form.LIST;
            default -> Form.VALUE;
          };
    }
    if (form != Form.NOTHING && form != given) {
      throw Unfit.of(
          value,
          "cannot share a column with the %ss of earlier rows"
              .formatted(form.name().toLowerCase(Locale.ROOT)));
    }
    form = given;
    return true;
  }

  private Survey field(String name) {
    Survey child = byName.get(name);
    if (child == null) {
      if (byName.size() == MAX_FIELDS) {
        throw new Unfit(
            "there are more than %d names of fields. Declare a map for them in the table's schema"
                .formatted(MAX_FIELDS));
      }
      Optional<Schema.Field> field = knownNames == null ? Optional.empty() : knownNames.find(name);
      child =
          field.isPresent()
              ? child(field.get().name(), field.get().schema())
              : child(
                  namesByFold.computeIfAbsent(Names.fold(name), first -> Names.legal(name)), null);
      byName.put(name, child);
    }
    return child;
  }

  private Survey child(String name, @Nullable Schema type) {
    return children.computeIfAbsent(
        name, first -> new Survey(path.isEmpty() ? name : path + "." + name, type, spellings));
  }

  /** The fields that were seen, as a record. */
  Schema columns(boolean keepsEmptyColumns) {
    List<Schema.Field> fields = new ArrayList<>();
    children.forEach(
        (name, child) -> {
          if (keepsEmptyColumns || child.known != null || child.form != Form.NOTHING) {
            fields.add(
                Names.unchecked(
                    () -> Types.field(name, Types.nullable(child.type(keepsEmptyColumns)))));
          }
        });
    return Types.record("row", fields);
  }

  private Schema type(boolean keepsEmptyColumns) {
    if (known != null) {
      return switch (known.getType()) {
        case RECORD -> columns(keepsEmptyColumns);
        case ARRAY ->
            Schema.createArray(child("element", known.getElementType()).type(keepsEmptyColumns));
        case MAP -> Schema.createMap(child("value", known.getValueType()).type(keepsEmptyColumns));
        default -> values.type();
      };
    }
    return switch (form) {
      case NOTHING, VALUE -> values.type();
      case LIST ->
          Schema.createArray(Types.nullable(child("element", null).type(keepsEmptyColumns)));
      // Parquet has no record without fields.
      case OBJECT ->
          children.isEmpty()
              ? Schema.createMap(Types.nullable(Schema.create(Schema.Type.STRING)))
              : columns(true);
    };
  }

  void forEachSpoiler(BiConsumer<String, Cell> action) {
    values.spoiler().ifPresent(cell -> action.accept(path, cell));
    children.values().forEach(child -> child.forEachSpoiler(action));
  }
}

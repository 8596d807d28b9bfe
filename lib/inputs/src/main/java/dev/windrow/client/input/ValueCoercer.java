package dev.windrow.client.input;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** Converts the values of one column or nested field to Avro's generic form of its type. */
final class ValueCoercer {
  private final String path;
  private final Schema type;
  private final boolean isNullable;
  private final boolean isRequired;
  private final boolean ignoresOtherFields;
  private final @Nullable FieldNameMatcher names;
  private final @Nullable ScalarCoercer values;
  private final List<ValueCoercer> children = new ArrayList<>();

  ValueCoercer(InputRequirements needs, FormatChoice formats) {
    this("", needs.schema(), needs, formats);
  }

  private ValueCoercer(
      String path, Schema declared, InputRequirements needs, FormatChoice formats) {
    this.path = path;
    this.type = AvroTypes.withoutNull(declared);
    this.isNullable = declared.isNullable();
    this.isRequired =
        needs.required().stream().anyMatch(column -> (column + ".").startsWith(path + "."));
    this.ignoresOtherFields = !needs.takesWholeRows();
    this.names = type.getType() == Schema.Type.RECORD ? new FieldNameMatcher(type) : null;
    switch (type.getType()) {
      case RECORD -> {
        for (Schema.Field field : type.getFields()) {
          children.add(new ValueCoercer(below(field.name()), field.schema(), needs, formats));
        }
      }
      case ARRAY ->
          children.add(new ValueCoercer(below("element"), type.getElementType(), needs, formats));
      case MAP ->
          children.add(new ValueCoercer(below("value"), type.getValueType(), needs, formats));
      case UNION ->
          type.getTypes().stream()
              .filter(branch -> branch.getType() != Schema.Type.NULL)
              .forEach(branch -> children.add(new ValueCoercer(path, branch, needs, formats)));
      default -> {}
    }
    this.values =
        children.isEmpty() && type.getType() != Schema.Type.NULL
            ? new ScalarCoercer(type, formats.column(path))
            : null;
  }

  private String below(String name) {
    return path.isEmpty() ? name : path + "." + name;
  }

  /** The coercer of a record's field by its position, or of a list's element. */
  ValueCoercer child(int position) {
    return children.get(position);
  }

  /** Whether a record may leave this field out, which then is null. */
  boolean isOptional() {
    return isNullable && !isRequired;
  }

  @Nullable Object fit(@Nullable Object value, @Nullable Schema declared) {
    try {
      if (value == null && !isNullable) {
        throw new CoercionException("there is no value, and the column cannot be null");
      }
      if (value == null
          || (value instanceof TextValue cell && isNullable && !holdsText() && cell.meansNull())) {
        return null;
      }
      Schema given = declared == null ? null : branchOf(declared, value);
      return values != null ? values.fit(value, given) : nested(value, given);
    } catch (CoercionException failure) {
      throw failure.in(path, value);
    }
  }

  private boolean holdsText() {
    return switch (type.getType()) {
      case STRING, ENUM, UNION -> true;
      case BYTES, FIXED -> type.getLogicalType() == null;
      default -> false;
    };
  }

  private static @Nullable Schema branchOf(Schema declared, Object value) {
    if (!declared.isUnion()) {
      return declared;
    }
    List<Schema> branches = declared.getTypes();
    if (branches.size() == 2 && declared.isNullable()) {
      return branches.get(branches.get(0).getType() == Schema.Type.NULL ? 1 : 0);
    }
    try {
      return branches.get(GenericData.get().resolveUnion(declared, value));
    } catch (AvroRuntimeException notInGenericForm) {
      return null;
    }
  }

  private Object nested(Object given, @Nullable Schema declared) {
    if (type.isUnion()) {
      return union(given, declared);
    }
    Object value =
        given instanceof TextValue cell && cell.kind() == TextValue.Kind.FIELD
            ? Objects.requireNonNullElse(JsonRows.within(cell), given)
            : given;
    if (type.getType() == Schema.Type.ARRAY && value instanceof Collection<?> elements) {
      Schema element =
          declared != null && declared.getType() == Schema.Type.ARRAY
              ? declared.getElementType()
              : null;
      List<@Nullable Object> list = new ArrayList<>(elements.size());
      elements.forEach(each -> list.add(children.get(0).fit(each, element)));
      return list;
    }
    if (type.getType() == Schema.Type.MAP) {
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      forEachMember(
          value,
          declared,
          (key, member, memberType) -> {
            if (map.containsKey(key)) {
              throw CoercionException.of(key, "is a key twice");
            }
            map.put(key, children.get(0).fit(member, memberType));
          });
      return map;
    }
    if (type.getType() == Schema.Type.RECORD) {
      return record(value);
    }
    throw mismatch(value);
  }

  /** Converts an Avro record, a map or a {@link TextRecord} to a record of this type. */
  GenericRecord record(Object value) {
    GenericRecord record = new GenericData.Record(type);
    boolean[] isGiven = new boolean[children.size()];
    forEachMember(
        value,
        null,
        (name, member, declared) -> {
          Optional<Schema.Field> field = Objects.requireNonNull(names).find(name);
          if (field.isPresent()) {
            int position = field.get().pos();
            if (isGiven[position]) {
              throw new CoercionException("the row names this column twice")
                  .in(children.get(position).path, member);
            }
            isGiven[position] = true;
            record.put(position, children.get(position).fit(member, declared));
          } else if (member != null
              && !ignoresOtherFields
              && !(path.isEmpty() && FieldNameMatcher.isMeta(name))) {
            throw CoercionException.of(member, "has no place, as the table has no such column")
                .in(below(name), member);
          }
        });
    for (int position = 0; position < isGiven.length; position++) {
      if (!isGiven[position]) {
        record.put(position, children.get(position).absent(type.getFields().get(position), value));
      }
    }
    return record;
  }

  private @Nullable Object absent(Schema.Field field, Object parent) {
    if (isRequired || !(isNullable || field.hasDefaultValue())) {
      throw new CoercionException("it is missing, and every row needs it").in(path, parent);
    }
    return isNullable ? null : GenericData.get().getDefaultValue(field);
  }

  /** Converts to the union's branch of the value's own kind, or else to the first that fits. */
  private Object union(Object value, @Nullable Schema declared) {
    boolean isText =
        value instanceof CharSequence
            || (value instanceof TextValue cell && cell.kind() == TextValue.Kind.STRING);
    Comparator<ValueCoercer> likeliestFirst =
        Comparator.comparing(
                (ValueCoercer branch) ->
                    declared == null || !branch.type.getFullName().equals(declared.getFullName()))
            .thenComparing(branch -> branch.holdsText() != isText)
            .thenComparing(
                branch ->
                    (branch.type.getType() == Schema.Type.BOOLEAN) != (value instanceof Boolean));
    for (ValueCoercer branch : children.stream().sorted(likeliestFirst).toList()) {
      try {
        return Objects.requireNonNull(branch.fit(value, declared));
      } catch (CoercionException another) {
        // The next branch may take it.

      }
    }
    throw mismatch(value);
  }

  private interface Member {
    void accept(String name, @Nullable Object value, @Nullable Schema declared);
  }

  private void forEachMember(Object value, @Nullable Schema declared, Member action) {
    if (value instanceof TextRecord fields) {
      for (int i = 0; i < fields.names().size(); i++) {
        action.accept(fields.names().get(i), fields.values().get(i), null);
      }
    } else if (value instanceof IndexedRecord record) {
      for (Schema.Field field : record.getSchema().getFields()) {
        action.accept(field.name(), record.get(field.pos()), field.schema());
      }
    } else if (value instanceof Map<?, ?> map) {
      Schema valueType =
          declared != null && declared.getType() == Schema.Type.MAP
              ? declared.getValueType()
              : null;
      map.forEach(
          (key, member) -> {
            if (key == null) {
              throw new CoercionException("a key is null");
            }
            action.accept(key.toString(), member, valueType);
          });
    } else {
      throw mismatch(value);
    }
  }

  private CoercionException mismatch(Object value) {
    return CoercionException.of(
        value, "does not fit the column's type, " + AvroTypes.describe(type));
  }
}

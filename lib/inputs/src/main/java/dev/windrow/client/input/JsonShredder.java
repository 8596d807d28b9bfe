package dev.windrow.client.input;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.windrow.rewrite.record.RecordShredder;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.SchemaNode;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Takes a JSON object from its bytes to columns, with no objects for the usual values. Any other
 * value goes through its {@link ValueCoercer}, so the rows are those that the coercer alone gives.
 */
final class JsonShredder {
  /** A value takes two bytes at least, so a message of this size is within the limits of a row. */
  private static final int MAX_BYTES = 2 * JsonTree.MAX_ROW_VALUES;

  private final RecordShredder columns;
  private final InputSettings settings;
  private final Fields root;

  private interface Step {
    /** Adds the value at the parser's token. After false, a part of it may have been added. */
    boolean read(JsonParser parser, int repetition) throws IOException;
  }

  JsonShredder(
      Schema schema,
      FileSchema file,
      ValueCoercer coercer,
      RecordShredder columns,
      InputSettings settings) {
    this.columns = columns;
    this.settings = settings;
    this.root = new Fields(file.root(), schema, coercer);
  }

  /** Adds a row, or returns false and leaves the columns as they were. */
  boolean tryAdd(byte[] message) {
    if (message.length > MAX_BYTES) {
      return false;
    }
    boolean isWhole;
    try (JsonParser parser = JsonTree.JSON.createParser(message)) {
      isWhole =
          parser.nextToken() == JsonToken.START_OBJECT
              && root.read(parser, 0)
              && parser.nextToken() == null;
    } catch (IOException | CoercionException bad) {
      isWhole = false;
    }
    if (isWhole) {
      columns.endRow();
    } else {
      columns.truncate(columns.rows());
    }
    return isWhole;
  }

  private Step stepOf(SchemaNode node, ValueCoercer coercer) {
    Step coerced =
        (parser, repetition) -> {
          columns.add(node, coercer.fit(JsonTree.valueAt(parser), null), repetition);
          return true;
        };
    return switch (node.kind()) {
      case VALUE -> {
        JsonScalars.Reader usual = JsonScalars.readerOf(node.avro(), settings);
        yield (parser, repetition) ->
            usual.append(parser, columns.column(node.firstLeaf()), repetition)
                || coerced.read(parser, repetition);
      }
      case RECORD ->
          either(JsonToken.START_OBJECT, new Fields(node, node.avro(), coercer), coerced);
      case LIST -> either(JsonToken.START_ARRAY, elements(node, coercer), coerced);
      case MAP, UNION -> coerced;
    };
  }

  private static Step either(JsonToken start, Step usual, Step other) {
    return (parser, repetition) ->
        (parser.currentToken() == start ? usual : other).read(parser, repetition);
  }

  private Step elements(SchemaNode list, ValueCoercer coercer) {
    Step element = stepOf(list.children().get(0), coercer.child(0));
    return (parser, repetition) -> {
      int next = repetition;
      for (; parser.nextToken() != JsonToken.END_ARRAY; next = list.repetition() + 1) {
        if (!element.read(parser, next)) {
          return false;
        }
      }
      if (next == repetition) {
        columns.addNothing(list, repetition, list.definition());
      }
      return true;
    };
  }

  /** A record's field, and the number of the last object that named it. */
  private final class Field {
    final SchemaNode node;
    final boolean isOptional;
    final Step step;
    long namedBy;

    Field(SchemaNode node, ValueCoercer coercer) {
      this.node = node;
      this.isOptional = coercer.isOptional();
      this.step = stepOf(node, coercer);
    }
  }

  /**
   * Reads objects. Most name their fields in the order of the one before, which spares a search.
   */
  private final class Fields implements Step {
    private final FieldNameMatcher matcher;
    private final Map<String, Field> byColumn = new LinkedHashMap<>();
    private final @Nullable String[] lastNames;
    private final @Nullable Field[] lastFields;
    private long objects;

    Fields(SchemaNode node, Schema type, ValueCoercer coercer) {
      matcher = new FieldNameMatcher(type);
      for (SchemaNode child : node.children()) {
        Schema.Field field = type.getField(child.name());
        if (field != null) {
          byColumn.put(child.name(), new Field(child, coercer.child(field.pos())));
        }
      }
      lastNames = new String[byColumn.size()];
      lastFields = new Field[byColumn.size()];
    }

    @Override
    public boolean read(JsonParser parser, int repetition) throws IOException {
      long object = ++objects;
      int named = 0;
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        boolean isNull = parser.nextToken() == JsonToken.VALUE_NULL;
        Field field = find(name, named);
        if (field == null && isNull) {
          continue;
        }
        if (field == null || field.namedBy == object || !field.step.read(parser, repetition)) {
          return false;
        }
        field.namedBy = object;
        named++;
      }
      // A message with none of the columns may be an envelope around nothing.
      return named == lastNames.length
          || ((named > 0 || this != root) && addAbsent(object, repetition));
    }

    private @Nullable Field find(String name, int place) {
      if (place < lastNames.length && name.equals(lastNames[place])) {
        return lastFields[place];
      }
      Field field = matcher.find(name).map(column -> byColumn.get(column.name())).orElse(null);
      if (place < lastNames.length) {
        lastNames[place] = name;
        lastFields[place] = field;
      }
      return field;
    }

    private boolean addAbsent(long object, int repetition) {
      for (Field field : byColumn.values()) {
        if (field.namedBy != object) {
          if (!field.isOptional) {
            return false;
          }
          columns.add(field.node, null, repetition);
        }
      }
      return true;
    }
  }
}

package dev.windrow.client.input;

import dev.windrow.table.WindrowException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.function.LongFunction;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** A value does not fit its column. Callers add the column and the place as it propagates. */
final class CoercionException extends RuntimeException {
  private static final int SHOWN_CHARACTERS = 80;

  private String column = "";
  private long line;

  CoercionException(String reason) {
    super(reason, null, false, false);
  }

  /** Makes a message of a value and a predicate such as "is not a number". */
  static CoercionException of(Object value, String predicate) {
    return new CoercionException(show(value) + " " + predicate);
  }

  /** Records the column and the line, unless a more deeply nested caller has done so. */
  CoercionException in(String path, @Nullable Object value) {
    column = column.isEmpty() ? path : column;
    if (line == 0 && value instanceof TextValue cell) {
      line = cell.line();
    }
    if (line == 0 && value instanceof TextRecord fields) {
      line = fields.line();
    }
    return this;
  }

  WindrowException at(LongFunction<String> places, long row) {
    String place =
        places.apply(line == 0 ? row : line) + (column.isEmpty() ? "" : ", column " + column);
    return new WindrowException("%s: %s.".formatted(place, getMessage()));
  }

  /** Returns the cause for a row that has no place in a file. */
  BadRowException inRow() {
    return new BadRowException((column.isEmpty() ? "" : "column " + column + ": ") + getMessage());
  }

  static String shorten(String text, int length) {
    return text.length() <= length ? text : text.substring(0, length) + "...";
  }

  private static String show(Object value) {
    if (value instanceof TextRecord || value instanceof Map || value instanceof GenericRecord) {
      return "an object";
    }
    if (value instanceof Collection) {
      return "a list";
    }
    if (value instanceof ByteBuffer || value instanceof byte[] || value instanceof GenericFixed) {
      return "a string of bytes";
    }
    String text = value instanceof TextValue cell ? cell.text() : value.toString();
    return "'" + shorten(text, SHOWN_CHARACTERS) + "'";
  }
}

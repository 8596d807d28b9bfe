package dev.windrow.client.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.HeapSpan;
import java.io.IOException;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import org.apache.avro.Schema;

/** Appends JSON's scalars to a column where they are spelt as programs usually spell them. */
final class JsonScalars {
  /** The longest whole numbers that surely fit a long, a double and a float. */
  private static final int LONG_DIGITS = 18;

  private static final int DOUBLE_DIGITS = 15;
  private static final int FLOAT_DIGITS = 7;
  private static final int MAX_FRACTION_LENGTH = 40;

  /** Returns false, and appends nothing, for a value that is left to {@link ScalarCoercer}. */
  interface Reader {
    boolean append(JsonParser parser, ColumnBatch column, int repetition) throws IOException;
  }

  private JsonScalars() {}

  static Reader readerOf(Schema type, InputSettings settings) {
    String label = AvroTypes.label(type);
    if (label.equals("timestamp-millis") || label.equals("timestamp-micros")) {
      return timestamps(TemporalValues.nanosPerUnit(label), settings);
    }
    return switch (label.isEmpty() ? type.getType() : Schema.Type.NULL) {
      case STRING -> JsonScalars::text;
      case BOOLEAN ->
          (parser, column, repetition) ->
              parser.currentToken().isBoolean()
                  && add(column, repetition, parser.getBooleanValue() ? 1 : 0);
      case INT ->
          (parser, column, repetition) ->
              isWhole(parser, LONG_DIGITS)
                  && parser.getLongValue() == (int) parser.getLongValue()
                  && add(column, repetition, parser.getLongValue());
      case LONG ->
          (parser, column, repetition) ->
              isWhole(parser, LONG_DIGITS) && add(column, repetition, parser.getLongValue());
      case FLOAT ->
          (parser, column, repetition) ->
              isReal(parser, FLOAT_DIGITS)
                  && isOrdinary(parser.getFloatValue())
                  && add(column, repetition, Float.floatToRawIntBits(parser.getFloatValue()));
      case DOUBLE ->
          (parser, column, repetition) ->
              isReal(parser, DOUBLE_DIGITS)
                  && isOrdinary(parser.getDoubleValue())
                  && add(column, repetition, Double.doubleToRawLongBits(parser.getDoubleValue()));
      default -> (parser, column, repetition) -> false;
    };
  }

  private static boolean isWhole(JsonParser parser, int maxLength) throws IOException {
    return parser.currentToken() == JsonToken.VALUE_NUMBER_INT
        && parser.getTextLength() <= maxLength;
  }

  private static boolean isReal(JsonParser parser, int maxWholeLength) throws IOException {
    return parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT
        ? parser.getTextLength() <= MAX_FRACTION_LENGTH
        : isWhole(parser, maxWholeLength);
  }

  /** A zero or an infinity may be what became of a number beyond the type's range. */
  private static boolean isOrdinary(double number) {
    return number != 0 && Double.isFinite(number);
  }

  private static boolean add(ColumnBatch column, int repetition, long value) {
    column.addEntry(repetition, column.shape.maxDefinition());
    column.addValue(value);
    return true;
  }

  private static boolean text(JsonParser parser, ColumnBatch column, int repetition)
      throws IOException {
    if (parser.currentToken() != JsonToken.VALUE_STRING) {
      return false;
    }
    char[] letters = parser.getTextCharacters();
    int from = parser.getTextOffset();
    int length = parser.getTextLength();
    byte[] heap = column.heap.reserve(length);
    int start = column.heap.size;
    int highest = 0;
    for (int i = 0; i < length; i++) {
      highest |= letters[from + i];
      heap[start + i] = (byte) letters[from + i];
    }
    if (highest < 0x80) {
      column.heap.size += length;
      return add(column, repetition, HeapSpan.of(start, length));
    }
    for (int i = 0; i < length; i++) {
      if (Character.isSurrogate(letters[from + i])) {
        return false;
      }
    }
    byte[] encoded = parser.getText().getBytes(UTF_8);
    return add(column, repetition, column.store(encoded, 0, encoded.length));
  }

  private static Reader timestamps(long nanosPerUnit, InputSettings settings) {
    long unitsPerCount =
        settings.epochUnit().map(TemporalValues::nanosOf).orElse(0L) / nanosPerUnit;
    long maxCount = unitsPerCount == 0 ? -1 : Long.MAX_VALUE / unitsPerCount;
    return (parser, column, repetition) -> {
      if (isWhole(parser, LONG_DIGITS)) {
        long count = parser.getLongValue();
        return count >= 0 && count <= maxCount && add(column, repetition, count * unitsPerCount);
      }
      long nanos = parser.currentToken() == JsonToken.VALUE_STRING ? utcNanos(parser) : -1;
      return nanos >= 0
          && nanos % nanosPerUnit == 0
          && add(column, repetition, nanos / nanosPerUnit);
    };
  }

  /** Reads the form 2024-01-31T09:30:00.123Z in the years 1970 to 2200, or else returns -1. */
  private static long utcNanos(JsonParser parser) throws IOException {
    String shape = "0000-00-00T00:00:00.000000000";
    char[] text = parser.getTextCharacters();
    int at = parser.getTextOffset();
    int length = parser.getTextLength() - 1;
    if (length < 19 || length == 20 || length > shape.length() || text[at + length] != 'Z') {
      return -1;
    }
    for (int i = 0; i < length; i++) {
      char letter = text[at + i];
      if (shape.charAt(i) == '0' ? letter < '0' || letter > '9' : letter != shape.charAt(i)) {
        return -1;
      }
    }
    int year = digits(text, at, 4);
    int month = digits(text, at + 5, 2);
    int day = digits(text, at + 8, 2);
    int hour = digits(text, at + 11, 2);
    int minute = digits(text, at + 14, 2);
    int second = digits(text, at + 17, 2);
    boolean isDay =
        month >= 1 && month <= 12 && day >= 1 && day <= Month.of(month).length(Year.isLeap(year));
    if (year < 1970 || year > 2200 || !isDay || hour > 23 || minute > 59 || second > 59) {
      return -1;
    }
    long nanos =
        LocalDate.of(year, month, day).toEpochDay() * 86_400 + hour * 3600L + minute * 60L + second;
    for (int i = 20; i < shape.length(); i++) {
      nanos = nanos * 10 + (i < length ? text[at + i] - '0' : 0);
    }
    return nanos;
  }

  private static int digits(char[] text, int from, int count) {
    int number = 0;
    for (int i = from; i < from + count; i++) {
      number = number * 10 + text[i] - '0';
    }
    return number;
  }
}

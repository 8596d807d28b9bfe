package dev.windrow.client.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JSON value at a parser's token as {@link TextRecord}s, lists and {@link TextValue}s.
 */
public final class JsonTree {
  static final int MAX_ROW_CHARACTERS = 16 << 20;
  static final int MAX_ROW_VALUES = 1_000_000;
  static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(AvroTypes.MAX_DEPTH)
                  .maxStringLength(MAX_ROW_CHARACTERS)
                  .build())
          .build();

  /** Reads a whole value, from its first token to its last. */
  public interface Reading<T> {
    T from(JsonParser parser) throws IOException;
  }

  private final JsonParser parser;
  private final long fixedLine;
  private long rowLine;
  private long characters;
  private int values;

  JsonTree(JsonParser parser, long fixedLine) {
    this.parser = parser;
    this.fixedLine = fixedLine;
  }

  /** Reads a message that is one JSON value, or throws {@link BadRowException}. */
  public static <T> T parse(byte[] message, Reading<T> reading) {
    try (JsonParser parser = JSON.createParser(message)) {
      if (parser.nextToken() == null) {
        throw new BadRowException("it is empty");
      }
      T value = reading.from(parser);
      if (parser.nextToken() != null) {
        throw new BadRowException("it has more than one JSON value");
      }
      return value;
    } catch (JsonProcessingException malformed) {
      throw new BadRowException("malformed JSON: " + reason(malformed));
    } catch (IOException notText) {
      throw new BadRowException("malformed JSON: " + notText.getMessage());
    } catch (CoercionException failure) {
      throw failure.inRow();
    }
  }

  /** Reads the value at the token of a message's parser. */
  public static @Nullable Object valueAt(JsonParser parser) throws IOException {
    return new JsonTree(parser, 1).value();
  }

  /** Returns the parser's complaint, without its places and its advice to programmers. */
  static String reason(JsonProcessingException malformed) {
    return malformed
        .getOriginalMessage()
        .replaceAll("(?s) \\((start marker|for \\w+ starting) at.*|, from `.*`|: enable `.*", "");
  }

  long rowLine() {
    return rowLine;
  }

  TextRecord row() throws IOException {
    rowLine = line();
    characters = 0;
    values = 0;
    Object value = value();
    if (value instanceof TextRecord fields) {
      return fields;
    }
    throw CoercionException.of(
        value == null ? "null" : value, "is not a row, which is a JSON object");
  }

  @Nullable Object value() throws IOException {
    if (++values > MAX_ROW_VALUES) {
      throw new CoercionException("the row has more than %d values".formatted(MAX_ROW_VALUES));
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> object();
      case START_ARRAY -> {
        List<@Nullable Object> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          elements.add(value());
        }
        yield elements;
      }
      case VALUE_NULL -> null;
      case VALUE_TRUE, VALUE_FALSE -> new TextValue(text(), TextValue.Kind.BOOLEAN, line());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
          new TextValue(text(), TextValue.Kind.NUMBER, line());
      default -> new TextValue(text(), TextValue.Kind.STRING, line());
    };
  }

  private TextRecord object() throws IOException {
    TextRecord fields = new TextRecord(new ArrayList<>(), new ArrayList<>(), line());
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      fields.names().add(text());
      parser.nextToken();
      fields.values().add(value());
    }
    return fields;
  }

  private String text() throws IOException {
    String text = parser.getText();
    characters += text.length();
    if (characters > MAX_ROW_CHARACTERS) {
      throw new CoercionException(
          "the row has more than %d characters".formatted(MAX_ROW_CHARACTERS));
    }
    return text;
  }

  private long line() {
    return fixedLine > 0 ? fixedLine : parser.currentTokenLocation().getLineNr();
  }
}

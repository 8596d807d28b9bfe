package dev.windrow.client.input;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.windrow.table.WindrowException;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads JSON objects, in sequence or in an array. Comments and trailing commas are allowed. */
record JsonRows(TextFile file) implements TextRows {

  @Override
  public void forEach(Consumer<TextRecord> action, Consumer<String> warnings) {
    try (JsonParser parser = JsonTree.JSON.createParser(file.open())) {
      JsonTree tree = new JsonTree(parser, 0);
      try {
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
          if (token == JsonToken.START_ARRAY) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
              action.accept(tree.row());
            }
          } else {
            action.accept(tree.row());
          }
        }
      } catch (JsonProcessingException malformed) {
        throw explain(malformed, parser, tree.rowLine());
      } catch (CoercionException failure) {
        throw failure.at(line -> file.name() + ", line " + line, tree.rowLine());
      }
    } catch (IOException failure) {
      throw InputBytes.unreadable(file.name(), failure);
    }
  }

  /** Parses the JSON list or object that a CSV field holds. */
  static @Nullable Object within(TextValue cell) {
    try (JsonParser parser = JsonTree.JSON.createParser(cell.text())) {
      parser.nextToken();
      Object value = new JsonTree(parser, cell.line()).value();
      if (parser.nextToken() != null) {
        throw CoercionException.of(cell, "is more than one JSON value");
      }
      return value;
    } catch (IOException malformed) {
      throw CoercionException.of(cell, "is not the JSON of a list or an object");
    }
  }

  private WindrowException explain(
      JsonProcessingException malformed, JsonParser parser, long rowLine) throws IOException {
    JsonLocation at = Objects.requireNonNullElse(malformed.getLocation(), parser.currentLocation());
    boolean beganEarlier =
        !parser.getParsingContext().inRoot() && rowLine > 0 && rowLine < at.getLineNr();
    return new WindrowException(
        "%s, line %d, column %d: malformed JSON%s%s: %s."
            .formatted(
                file.name(),
                at.getLineNr(),
                at.getColumnNr(),
                near(at),
                beganEarlier ? ", in or after the row that begins on line " + rowLine : "",
                JsonTree.reason(malformed)),
        malformed);
  }

  private String near(JsonLocation at) throws IOException {
    try (Reader text = file.open()) {
      long from = Math.max(0, at.getCharOffset() - Math.min(30, at.getColumnNr() - 1));
      CharBuffer part = CharBuffer.allocate(50);
      if (text.skip(from) < from || text.read(part) < 0) {
        return "";
      }
      String line = part.flip().toString().lines().findFirst().orElse("");
      return line.isBlank() ? "" : " near '" + line.strip() + "'";
    }
  }
}

package dev.windrow.table.codec;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** JSON trees, and their binding to records by component name. */
public final class Json {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private Json() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static ObjectNode parseObject(byte[] bytes) {
    if (parse(bytes) instanceof ObjectNode object) {
      return object;
    }
    throw new MalformedException("it is not a JSON object");
  }

  public static ArrayNode parseArray(byte[] bytes) {
    if (parse(bytes) instanceof ArrayNode array) {
      return array;
    }
    throw new MalformedException("it is not a JSON array");
  }

  private static JsonNode parse(byte[] bytes) {
    try {
      return MAPPER.readTree(bytes);
    } catch (IOException malformed) {
      throw new MalformedException("it is not whole JSON", malformed);
    }
  }

  /** Indented text of a tree, record, list or map. */
  public static String print(Object value) {
    try {
      return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value);
    } catch (JsonProcessingException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Streams the indented text of a value that may be too large to hold. The writer stays open. */
  public static void print(Object value, Writer out) {
    try {
      MAPPER
          .writerWithDefaultPrettyPrinter()
          .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
          .writeValue(out, value);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public static JsonNode toTree(Object value) {
    return MAPPER.valueToTree(value);
  }

  public static <T> T fromTree(JsonNode tree, Class<T> type) {
    try {
      return MAPPER.treeToValue(tree, type);
    } catch (JsonProcessingException mismatch) {
      throw new MalformedException(mismatch.getOriginalMessage(), mismatch);
    }
  }

  /** A text field, empty if it is null or absent. */
  public static String text(JsonNode parent, String field) {
    return parent.path(field).isTextual() ? parent.path(field).asText() : "";
  }

  /** The elements of an array, none if it is null or absent. */
  public static <T> List<T> list(JsonNode array, Function<JsonNode, T> element) {
    return array.valueStream().map(element).toList();
  }

  /** The entries of a map of texts, without the null ones. */
  public static Map<String, String> texts(JsonNode map) {
    return map.propertyStream()
        .filter(entry -> entry.getValue().isTextual())
        .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().asText()));
  }
}

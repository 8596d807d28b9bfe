package dev.windrow.table.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import java.util.List;

/**
 * One version of Hudi's internal schema, in which every column has an id.
 *
 * @param id the instant that made it, as a number
 * @param json the version as commits record it
 */
public record SchemaVersion(long id, List<Column> columns, String json) {
  /** The key under which a commit records the version of its files. */
  public static final String KEY = "latest_schema";

  /**
   * A field at any depth.
   *
   * @param fields those of the record that it is, or that its lists and maps hold
   */
  public record Column(int id, String name, List<Column> fields) {}

  static SchemaVersion parse(JsonNode schema) {
    List<Column> columns = fieldsOf(schema);
    if (columns.isEmpty()) {
      throw new MalformedException("a version of the schema has no fields");
    }
    return new SchemaVersion(schema.path("version_id").asLong(), columns, schema.toString());
  }

  private static List<Column> fieldsOf(JsonNode type) {
    return switch (Json.text(type, "type")) {
      case "array" -> fieldsOf(type.path("element"));
      case "map" -> fieldsOf(type.path("value"));
      default ->
          Json.list(
              type.path("fields"),
              field ->
                  new Column(
                      field.path("id").asInt(),
                      Json.text(field, "name"),
                      fieldsOf(field.path("type"))));
    };
  }
}

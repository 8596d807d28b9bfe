package dev.windrow.table.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.storage.Storage;
import java.util.Optional;

/** Windrow's own notes inside a table: small versioned JSON files, each created once. */
public final class NoteFiles {
  public static final String FOLDER = ".hoodie/.windrow";
  private static final int FIRST_FORMAT = 1;
  private static final int LATEST_FORMAT = 2;

  private NoteFiles() {}

  public static boolean create(Storage storage, String path, Record content) {
    return create(storage, path, FIRST_FORMAT, content);
  }

  /** Creates a note in a format that the releases before it refuse to read. */
  public static boolean create(Storage storage, String path, int format, Record content) {
    ObjectNode tree = Json.object().put("format", format).setAll((ObjectNode) Json.toTree(content));
    return storage.createIfAbsent(path, Json.print(tree).getBytes(UTF_8));
  }

  public static <T> Optional<T> read(Storage storage, String path, Class<T> type) {
    try {
      return storage
          .read(path)
          .map(Json::parseObject)
          .map(tree -> Json.fromTree(checked(tree, storage.locationOf(path)), type));
    } catch (MalformedException damage) {
      throw new WindrowException(
          "%s is damaged: %s.".formatted(storage.locationOf(path), damage.getMessage()), damage);
    }
  }

  private static JsonNode checked(JsonNode tree, String location) {
    int format = tree.path("format").asInt();
    if (format < FIRST_FORMAT || format > LATEST_FORMAT) {
      throw new TransientException(
          "%s has format %s, and this release of Windrow reads formats up to %d. Upgrade this process."
              .formatted(location, tree.path("format"), LATEST_FORMAT));
    }
    return tree;
  }
}

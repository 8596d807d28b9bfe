package dev.windrow.table.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.table.codec.AvroTrees;
import dev.windrow.table.codec.Json;
import java.util.Optional;

/** The requested file of an overwrite or a partition drop, which has no plan. */
public final class ReplaceRequest {
  /** Hudi's name for a partition drop. */
  public static final String DROP = "DELETE_PARTITION";

  private static final String FORMAT = "1";

  private ReplaceRequest() {}

  public static byte[] encode(String operation) {
    ObjectNode requested = Json.object().put("operationType", operation);
    requested.putObject("extraMetadata").put(PlanNotes.FORMAT_KEY, FORMAT);
    return TimelineRecords.SCHEMAS.write("HoodieRequestedReplaceMetadata", requested);
  }

  /** The operation of a request that Windrow wrote. Empty for Hudi's, and for a later format. */
  public static Optional<String> ownOperation(byte[] bytes) {
    if (bytes.length == 0) {
      return Optional.empty();
    }
    JsonNode requested = AvroTrees.readContainer(bytes);
    return Optional.of(Json.text(requested, "operationType"))
        .filter(
            operation ->
                Json.text(requested.path("extraMetadata"), PlanNotes.FORMAT_KEY).equals(FORMAT));
  }
}

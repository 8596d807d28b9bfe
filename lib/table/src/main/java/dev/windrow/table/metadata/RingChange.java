package dev.windrow.table.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What one group of a plan does to its partition's hash ring.
 *
 * @param sequence the number of the ring that it was planned on
 * @param removed the values whose nodes go
 * @param placed the new nodes, each of which is a new file group
 */
public record RingChange(int sequence, List<Integer> removed, List<Node> placed) {
  private static final String PARTITION = "clustering.group.partition";
  private static final String NODES = "clustering.group.child.node";
  private static final String SEQUENCE = "clustering.group.sequence.no";

  /** A value on the ring, with the prefix of its bucket's file id. */
  public record Node(int value, String prefix) {}

  public RingChange {
    removed = List.copyOf(removed);
    placed = List.copyOf(placed);
  }

  public static String fileIdOf(String prefix) {
    return prefix + "-0";
  }

  /** The file groups of the new nodes. */
  public List<FileGroupId> newGroups(String partition) {
    return placed.stream()
        .map(node -> new FileGroupId(partition, fileIdOf(node.prefix())))
        .toList();
  }

  /** Reads the change in a group's extra metadata, if it has one. */
  static Optional<RingChange> from(JsonNode extra) {
    if (!extra.hasNonNull(NODES)) {
      return Optional.empty();
    }
    List<Integer> removed = new ArrayList<>();
    List<Node> placed = new ArrayList<>();
    for (JsonNode node : Json.parseArray(Json.text(extra, NODES).getBytes(UTF_8))) {
      String prefix = Json.text(node, "fileIdPrefix");
      if (Json.text(node, "tag").equals("DELETE")) {
        removed.add(node.path("value").asInt());
      } else if (prefix.matches("[\\p{Alnum}-]+")) {
        placed.add(new Node(node.path("value").asInt(), prefix));
      } else {
        throw new MalformedException(
            "a new node of its hash ring has the prefix '%s'".formatted(prefix));
      }
    }
    return Optional.of(new RingChange(extra.path(SEQUENCE).asInt(-1), removed, placed));
  }

  void addTo(ObjectNode extra, String partition) {
    ArrayNode nodes = extra.arrayNode();
    removed.forEach(
        value ->
            nodes.addObject().put("value", value).putNull("fileIdPrefix").put("tag", "DELETE"));
    placed.forEach(
        node ->
            nodes
                .addObject()
                .put("value", node.value())
                .put("fileIdPrefix", node.prefix())
                .put("tag", "REPLACE"));
    extra
        .put(PARTITION, partition)
        .put(NODES, nodes.toString())
        .put(SEQUENCE, Integer.toString(sequence));
  }
}

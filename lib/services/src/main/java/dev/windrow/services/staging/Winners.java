package dev.windrow.services.staging;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.codec.Json;
import java.util.List;

/**
 * The result of a plan's rewrite. Each group of the plan has a winner or is dropped.
 *
 * @param winners the accepted attempt of each group that has one, in the plan's order
 * @param copied the groups that failed, and whose winner holds only copies of their inputs
 */
public record Winners(
    List<Manifest> winners, List<DroppedGroup> dropped, List<DroppedGroup> copied) {
  public Winners {
    winners = List.copyOf(winners);
    dropped = List.copyOf(dropped);
    copied = List.copyOf(copied);
  }

  private record Required(List<Manifest> winners) {}

  /** Format 1 has a winner for every group, and no other list. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Winners read(JsonNode tree) {
    return new Winners(
        Json.fromTree(tree, Required.class).winners,
        Json.list(tree.path("dropped"), group -> Json.fromTree(group, DroppedGroup.class)),
        Json.list(tree.path("copied"), group -> Json.fromTree(group, DroppedGroup.class)));
  }
}

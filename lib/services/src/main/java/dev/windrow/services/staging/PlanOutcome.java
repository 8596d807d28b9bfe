package dev.windrow.services.staging;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.codec.Json;
import java.util.List;
import java.util.Set;

/**
 * One decision on how a plan ends. The outcome with the highest number counts.
 *
 * @param reason why the plan is rolled back; empty for a commit
 * @param dropped a commit publishes every winner but these, and a rollback drops every group
 */
public record PlanOutcome(
    int number, Decision decision, String reason, List<DroppedGroup> dropped) {
  public enum Decision {
    COMMIT,
    /** Rolled back for a reason outside the rewrite, such as an operator's wish. */
    YIELD,
    /** Rolled back because the work could not be done. */
    FAIL
  }

  public PlanOutcome {
    dropped = List.copyOf(dropped);
  }

  private record Required(int number, Decision decision, String reason) {}

  /** Format 1 drops no group. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static PlanOutcome read(JsonNode tree) {
    Required stored = Json.fromTree(tree, Required.class);
    return new PlanOutcome(
        stored.number,
        stored.decision,
        stored.reason,
        Json.list(tree.path("dropped"), group -> Json.fromTree(group, DroppedGroup.class)));
  }

  /** A commit may be overruled by a successor, which can only drop more. A rollback is final. */
  public boolean rollsBack() {
    return decision != Decision.COMMIT;
  }

  /** Those of the winners that this outcome does not drop. */
  public List<Manifest> committed(List<Manifest> winners) {
    Set<Integer> groups = dropped.stream().map(DroppedGroup::group).collect(toSet());
    return winners.stream().filter(winner -> !groups.contains(winner.group())).toList();
  }
}

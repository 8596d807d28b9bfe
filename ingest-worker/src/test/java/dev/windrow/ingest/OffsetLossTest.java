package dev.windrow.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.position.Position;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class OffsetLossTest {
  private static List<OffsetLoss> losses(
      Map<Integer, Long> stored, long earliest, long end, Map<Integer, Long> divergences) {
    return OffsetLoss.between(
        new Position("t", Optional.of("id"), stored, Map.of()),
        new TopicState(
            "t", "id", new TreeMap<>(Map.of(0, new TopicState.Bounds(earliest, end, end)))),
        divergences);
  }

  @Test
  void offsetFromTheEarliestToTheEndIsNoLoss() {
    for (long stored : List.of(10L, 15L, 20L)) {
      assertThat(losses(Map.of(0, stored), 10, 20, Map.of())).isEmpty();
    }
  }

  @Test
  void offsetOutsideTheLogOrPastADivergenceIsALoss() {
    assertThat(losses(Map.of(0, 9L), 10, 20, Map.of()))
        .map(OffsetLoss::name)
        .containsExactly("0:9-10");
    assertThat(losses(Map.of(0, 21L), 10, 20, Map.of()))
        .map(OffsetLoss::name)
        .containsExactly("0:21-20");
    assertThat(losses(Map.of(0, 15L), 10, 20, Map.of(0, 12L)))
        .map(OffsetLoss::name)
        .containsExactly("0:15-12");
  }

  @Test
  void newPartitionMustStillHaveItsFirstRecord() {
    assertThat(losses(Map.of(), 0, 20, Map.of())).isEmpty();
    assertThat(losses(Map.of(), 3, 20, Map.of())).map(OffsetLoss::name).containsExactly("0:0-3");
  }

  @Test
  void nameAcceptsItsLossAfterTheTopicHasMovedOn() {
    OffsetLoss deleted = new OffsetLoss("t", 0, 9, 50);
    assertThat(deleted.acceptedBy(List.of("1:9-10", "0:9-10"))).contains(deleted);
    assertThat(new OffsetLoss("t", 0, 21, 19).acceptedBy(List.of("0:21-15")))
        .as("what was written after the truncation is read")
        .contains(new OffsetLoss("t", 0, 21, 15));
  }

  @Test
  void nameAcceptsNoOtherLoss() {
    assertThat(
            new OffsetLoss("t", 0, 10, 50)
                .acceptedBy(List.of("0:9-10", "1:10-50", "0:10-5", "all")))
        .isEmpty();
  }
}

package dev.windrow.table.bucket;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.metadata.RingChange;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class HashRingTest {
  private static final KeyHash HASH = new KeyHash(KeyParser.AT_NAMES, List.of("id"));
  private static final int PLACE_OF_42 = 425_741_723;

  private static HashRing ring(int low, int high) {
    return new HashRing(0, new TreeMap<>(Map.of(low, "low", high, "high")));
  }

  @Test
  void firstRingIsHudis() {
    assertThat(HashRing.first("p", 2).nodes())
        .isEqualTo(
            Map.of(
                1_073_741_824,
                "3bd7a292-a739-35f6-b657-6f5089219549",
                Integer.MAX_VALUE,
                "130f942e-60d1-3620-beaa-46d7d12acce2"));
  }

  @Test
  void keyBelongsToTheNodeAtOrAboveItOrElseToTheLowest() {
    assertThat(ring(5, PLACE_OF_42).bucketOfKey("42", HASH)).isEqualTo("high");
    assertThat(ring(PLACE_OF_42, PLACE_OF_42 + 1).bucketOfKey("42", HASH)).isEqualTo("low");
    assertThat(ring(5, PLACE_OF_42 - 1).bucketOfKey("42", HASH)).isEqualTo("low");
  }

  @Test
  void rangeOfTheLowestNodeIsHalvedAcrossTheEndOfTheRing() {
    assertThat(ring(10, 20).midpointOf(20)).contains(15);
    assertThat(ring(10, Integer.MAX_VALUE - 1).midpointOf(10)).contains(4);
    assertThat(ring(10, 11).midpointOf(11)).isEmpty();
  }

  @Test
  void splitAndMergeGiveTheNextRing() {
    HashRing split =
        ring(10, 20)
            .after(
                List.of(
                    new RingChange(
                        0,
                        List.of(),
                        List.of(new RingChange.Node(15, "a"), new RingChange.Node(20, "b")))));
    HashRing merged =
        split.after(List.of(new RingChange(1, List.of(10), List.of(new RingChange.Node(15, "c")))));

    assertThat(split.nodes()).isEqualTo(Map.of(10, "low", 15, "a", 20, "b"));
    assertThat(merged).isEqualTo(new HashRing(2, new TreeMap<>(Map.of(15, "c", 20, "b"))));
  }
}

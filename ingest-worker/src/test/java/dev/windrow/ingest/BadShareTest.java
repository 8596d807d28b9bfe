package dev.windrow.ingest;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class BadShareTest {
  private final BadShare share = new BadShare(20);

  @Test
  void fewBadRecordsOnAQuietTopicStopNothingUntilTheyAddUp() {
    for (int commit = 0; commit < 20; commit++) {
      share.check(1, 1, "this");
      share.committed(1, 1);
    }
    assertThatThrownBy(() -> share.check(1, 1, "this"))
        .hasMessageContainingAll("21 of the latest 21 records", "windrow.ingest.bad.max.percent");
  }

  @Test
  void longGoodHistoryDoesNotHideABadSpell() {
    for (int commit = 0; commit < 1_000; commit++) {
      share.committed(1_000, 0);
    }
    share.check(2_500, 2_500, "this");
    assertThatThrownBy(() -> share.check(2_501, 2_501, "this"))
        .hasMessageContaining("12,501 records");
  }
}

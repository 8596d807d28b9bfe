package dev.windrow.table.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstantFileTest {
  @ParameterizedTest
  @CsvSource({
    "20240101000000123.commit.requested, COMMIT, REQUESTED",
    "20240101000000123.inflight, COMMIT, INFLIGHT",
    "20240101000000.commit, COMMIT, COMPLETED",
    "20240101000000123_20240101000001000.replacecommit, REPLACE_COMMIT, COMPLETED",
    "20240101000000123.clustering.inflight, CLUSTERING, INFLIGHT",
    "00000000000001.logcompaction.requested, LOG_COMPACTION, REQUESTED"
  })
  void namesParseAndPrintAlike(String name, Action action, State state) {
    InstantFile file = InstantFile.parse(name).orElseThrow();

    assertThat(List.<Object>of(file.action(), file.state(), file.name()))
        .containsExactly(action, state, name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hoodie.properties",
        "lock",
        "1.commit.tmp",
        "._1.commit",
        "1.commit.inflight",
        "1.schemacommit"
      })
  void otherNamesAreNoInstants(String name) {
    assertThat(InstantFile.parse(name)).isEmpty();
  }

  @Test
  void servicesCompleteUnderAnotherAction() {
    InstantTime time = new InstantTime("1");

    assertThat(Stream.of(Action.CLUSTERING, Action.COMPACTION, Action.LOG_COMPACTION))
        .map(action -> InstantFile.completed(time, action, Optional.empty()).name())
        .containsExactly("1.replacecommit", "1.commit", "1.deltacommit");
  }
}

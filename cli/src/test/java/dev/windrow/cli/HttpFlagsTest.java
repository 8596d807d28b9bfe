package dev.windrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpFlagsTest {
  @ParameterizedTest
  @CsvSource({
    "windrow.http.host=0.0.0.0, Set windrow.http.token too",
    "windrow.http.host=::, Set windrow.http.token too",
    "windrow.http.host=, Set windrow.http.token too",
    "windrow.http.token=too-short, at least 16"
  })
  void unguardedApiIsRefusedBeforeAnythingStarts(
      String setting, String advice, @TempDir Path empty) {
    Invocation run = Invocation.of("run", "--table", empty, "--port", "0", "--set", setting);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(advice).doesNotContain("too-short");
  }

  @Test
  void tablesAreNeededUnlessTheyCanBeAdded() {
    Invocation run = Invocation.of("run", "--port", "0");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("--table", "windrow.table.roots");
  }
}

package dev.windrow.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Shows that the simulation can fail: without any one check of the protocol, some seed does. */
class MutationTest {
  private static final long SEEDS = 20_000;

  static List<Mutation> all() throws IOException {
    return Mutation.all();
  }

  @ParameterizedTest
  @MethodSource("all")
  void checkIsStillInTheCode(Mutation mutation) throws IOException {
    for (Mutation.Edit edit : mutation.edits()) {
      assertThat(edit.matcher().results()).as("%s", edit).hasSize(1);
    }
  }

  @ParameterizedTest
  @MethodSource("all")
  @EnabledIfSystemProperty(named = "windrow.mutations", matches = ".*")
  void simulationFailsWithoutIt(Mutation mutation, @TempDir Path folder) throws Exception {
    assumeTrue(
        mutation.name().startsWith(System.getProperty("windrow.mutations").replace("true", "")));

    Optional<Throwable> violation = mutation.firstViolation(folder, SEEDS);

    assertThat(violation).containsInstanceOf(AssertionError.class);
    System.out.println(
        mutation + " | " + violation.orElseThrow().getMessage().lines().findFirst().orElseThrow());
  }
}

package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.windrow.client.Operation;
import dev.windrow.client.TableClient;
import dev.windrow.table.TableVersion;
import dev.windrow.table.WindrowException;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class ClientInterruptTest {
  @ParameterizedTest
  @CsvSource({"UPSERT, false", "BULK_INSERT, true"})
  void anInterruptAtAnyStepLeavesNothingPendingAndTellsTheOutcome(
      Operation operation, boolean clusters, @TempDir Path folder) {
    Thread writer = Thread.currentThread();
    boolean isReached = true;
    int stopped = 0;
    for (int step = 1; isReached; step++) {
      Scores scores = new ServedScores(folder.resolve("t" + step), TableVersion.NINE, Scores.PLAIN);
      scores.upsert("1 a 1 x");
      scores.table.set("hoodie.clustering.inline", "" + clusters);
      scores.table.set("hoodie.clustering.inline.max.commits", "2");
      int chosen = step;
      AtomicInteger calls = new AtomicInteger();
      TableClient client =
          scores.client(
              (verb, path, hasLanded) -> {
                if (calls.incrementAndGet() == chosen) {
                  writer.interrupt();
                }
              });

      Throwable failure = catchThrowable(() -> client.write(operation, Scores.rows("2 a 1 y")));

      isReached = calls.get() >= step;
      assertThat(Thread.interrupted()).as("step %d", step).isEqualTo(isReached);
      assertThat(scores.table.timeline().pendingWrites()).as("step %d", step).isEmpty();
      assertThat(scores.read())
          .as("step %d", step)
          .containsExactlyInAnyOrderElementsOf(
              failure == null ? List.of("1 a 1 x", "2 a 1 y") : List.of("1 a 1 x"));
      if (failure != null) {
        stopped++;
        assertThat(failure)
            .isInstanceOf(WindrowException.class)
            .hasMessageContaining("interrupted, and nothing was committed");
        assertThat(scores.table.strayFiles()).as("step %d", step).isEmpty();
      }
    }
    assertThat(stopped).isGreaterThan(3);
  }
}

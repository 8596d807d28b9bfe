package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.planner.worker.Planner;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.HookedStorage;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CleanLogsTest {
  @TempDir Path folder;

  private Scores table(TableVersion version) {
    Scores scores =
        new ServedScores(folder, version, Scores.PLAIN, ClientSettings.TableType.MERGE_ON_READ);
    scores.upsert("a oslo 1 first", "b oslo 1 first");
    return scores;
  }

  private static void compact(Scores scores) {
    new TableServiceRunner(scores.table.open()).run(new Compaction());
  }

  private static void clean(Scores scores) {
    new CleanRun(scores.table.tables().open(scores.table.location())).run();
  }

  private static long count(Scores scores, String kind) {
    return scores.table.files().stream()
        .filter(path -> path.startsWith("city=") && path.contains(kind))
        .count();
  }

  @ParameterizedTest
  @CsvSource({
    "SIX, fileversions, 2",
    "NINE, fileversions, 2",
    "SIX, commits, 2",
    "EIGHT, commits, 2"
  })
  void logsGoWithTheirSlice(TableVersion version, String amount, String retained) {
    Scores scores = table(version);
    for (int round = 2; round <= 4; round++) {
      scores.upsert("a oslo " + round + " updated");
      compact(scores);
    }
    scores.upsert("b oslo 5 last");
    scores.table.set("hoodie.clean." + amount + ".retained", retained);

    clean(scores);

    assertThat(count(scores, ".parquet")).isEqualTo(2);
    assertThat(count(scores, ".log.")).isEqualTo(2);
    assertThat(scores.read()).containsExactlyInAnyOrder("a oslo 4 updated", "b oslo 5 last");
  }

  @Test
  void everyLogGoesBeforeAnyBaseFile() {
    Scores scores = table(TableVersion.NINE);
    for (int round = 2; round <= 3; round++) {
      scores.upsert("a oslo " + round + " updated");
      compact(scores);
    }
    scores.table.set(Versions.FILE_VERSIONS, "1");
    List<Boolean> wasLog = new ArrayList<>();
    HookedStorage.Hook noting =
        (verb, path, hasLanded) -> {
          if (verb.equals("delete") && hasLanded && path.startsWith("city=")) {
            wasLog.add(path.contains(".log."));
          }
        };

    new CleanRun(scores.table.tables(noting).open(scores.table.location())).run();

    assertThat(wasLog).containsExactly(true, true, false, false);
  }

  @Test
  void changeFilesGoWithTheirSlice() {
    Scores scores = table(TableVersion.NINE);
    for (int round = 2; round <= 3; round++) {
      FileSlice slice = scores.table.slices().get(0);
      String changes =
          ".%s_%s.log.1_0-1-1.cdc".formatted(slice.group().fileId(), slice.baseInstant());
      scores.table.open().storage().createIfAbsent(slice.group().pathOf(changes), new byte[1]);
      scores.upsert("a oslo " + round + " updated");
      compact(scores);
    }
    scores.table.set(Versions.FILE_VERSIONS, "2");

    clean(scores);

    assertThat(count(scores, ".cdc")).isOne();
    assertThat(count(scores, ".parquet")).isEqualTo(2);
  }

  @Test
  void logOfAWriteThatACompactionOvertookOutlivesTheOldSlice() {
    Scores scores = table(TableVersion.NINE);
    scores.upsert("a oslo 2 updated");
    scores.table.set(Versions.FILE_VERSIONS, "1");
    AtomicBoolean isPlanned = new AtomicBoolean();
    scores
        .client(
            (verb, path, hasLanded) -> {
              if (path.startsWith("city=")
                  && path.contains(".log.")
                  && !isPlanned.getAndSet(true)) {
                Planner maker = new Planner(scores.table.open(), new Compaction());
                Timeline timeline = scores.table.timeline();
                assertThat(maker.schedule(maker.propose(timeline), timeline, "test", Duration.ZERO))
                    .isPresent();
              }
            })
        .write(Operation.UPSERT, Scores.rows("b oslo 3 slow"));

    clean(scores);
    assertThat(count(scores, ".log.")).isEqualTo(2);
    new TableServiceRunner(scores.table.open()).endPending(new Compaction());
    clean(scores);

    assertThat(count(scores, ".parquet")).isEqualTo(1);
    assertThat(count(scores, ".log.")).isEqualTo(1);
    assertThat(scores.read()).containsExactlyInAnyOrder("a oslo 2 updated", "b oslo 3 slow");
  }
}

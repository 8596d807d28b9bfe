package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.Commit;
import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.Scan;
import dev.windrow.client.TableClient;
import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClientBesideClusteringTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void clusteringIsNoChangeAndMovedRowsComeOnce(TableVersion version) {
    Scores scores = new ServedScores(folder, version, Scores.PLAIN);
    String first = scores.write(Operation.BULK_INSERT, "1 a 1 x").instant();
    String second = scores.write(Operation.BULK_INSERT, "2 a 1 x").instant();
    Steps.cluster(scores.table);
    Scan onlyClustering = scores.client().read(Query.changesSince(second));
    scores.upsert("3 a 1 x");

    assertThat(Scores.texts(onlyClustering)).isEmpty();
    assertThat(scores.read(Query.changesSince(onlyClustering.checkpoint())))
        .containsExactly("3 a 1 x");
    assertThat(scores.read(Query.changesSince(first)))
        .containsExactlyInAnyOrder("2 a 1 x", "3 a 1 x");
    assertThat(scores.read(Query.changesBetween(first, second))).containsExactly("2 a 1 x");
  }

  @Test
  void travelToBeforeAClusteringFailsOnceItsInputsAreCleaned() {
    Scores scores = new ServedScores(folder);
    Commit first = scores.write(Operation.BULK_INSERT, "1 a 1 x");
    Commit second = scores.write(Operation.BULK_INSERT, "2 a 1 x");
    Steps.cluster(scores.table);
    scores.clean(first);

    assertThatThrownBy(() -> scores.read(Query.asOf(second.instant())))
        .hasMessageContaining("cleaned away");
  }

  @Test
  void aClusteringThatCompletesDuringTheLookupIsNoConflict() {
    Scores scores = threeRows();
    TableClient client = scores.clientOvertakenBy(() -> Steps.cluster(scores.table));

    client.write(Operation.UPSERT, Scores.rows("1 a 2 y"));

    assertThat(scores.table.slices()).hasSize(1);
    assertAtRest(scores, "1 a 2 y", "2 a 1 x", "3 a 1 x");
  }

  @Test
  void anUpsertPassesAPlanOfWindrowsWhichThenDropsItsGroup() {
    Scores scores = threeRows();
    scores.write(Operation.BULK_INSERT, "5 b 1 x");
    scores.write(Operation.BULK_INSERT, "6 b 1 x");
    InstantTime plan = Steps.planAndExecute(scores.table);

    scores.write(Operation.INSERT, "4 a 1 x");
    scores.upsert("1 a 2 y");
    assertThat(scores.table.timeline().isPending(plan)).isTrue();

    Steps.committer(scores.table).advance(plan);
    assertThat(Steps.committer(scores.table).clearUp(messages -> {}))
        .singleElement()
        .matches(ended -> ended.groups().committed() == 1 && ended.groups().dropped() == 1);
    assertAtRest(scores, "1 a 2 y", "2 a 1 x", "3 a 1 x", "4 a 1 x", "5 b 1 x", "6 b 1 x");
  }

  @Test
  void anUpsertEndsAPlanThatNobodyWorksOnAndKeepsItsOtherGroups() {
    Scores scores = threeRows();
    scores.write(Operation.BULK_INSERT, "5 b 1 x");
    scores.write(Operation.BULK_INSERT, "6 b 1 x");
    Steps.planAndExecute(scores.table);
    scores.table.clock().pass(Duration.ofMinutes(3));

    scores.upsert("1 a 2 y");

    assertThat(scores.table.slices()).hasSize(3);
    assertAtRest(scores, "1 a 2 y", "2 a 1 x", "3 a 1 x", "5 b 1 x", "6 b 1 x");
  }

  private Scores threeRows() {
    Scores scores = new ServedScores(folder);
    scores.write(Operation.BULK_INSERT, "1 a 1 x", "2 a 1 x");
    scores.write(Operation.BULK_INSERT, "3 a 1 x");
    return scores;
  }

  private static void assertAtRest(Scores scores, String... rows) {
    assertThat(scores.read()).containsExactlyInAnyOrder(rows);
    assertThat(scores.table.timeline().instants()).allMatch(TimelineInstant::isCompleted);
    assertThat(scores.table.strayFiles()).isEmpty();
  }

  @Test
  void noPlanChangesWhileARestoreIsPending() {
    Scores scores = threeRows();
    InstantTime plan = Steps.planAndExecute(scores.table);
    scores.table.put(InstantFile.requested(new InstantTime("29990101000000000"), Action.RESTORE));
    scores.table.clock().pass(Duration.ofDays(1));
    List<String> before = scores.table.files();

    Steps.committer(scores.table).advance(plan);
    Steps.committer(scores.table).giveUp(plan, "It is late.");
    assertThatThrownBy(() -> new TableServiceRunner(scores.table.open()).cancel(plan, true))
        .hasMessageContaining("restore");

    assertThat(scores.table.files()).isEqualTo(before);
  }
}

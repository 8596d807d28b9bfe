package dev.windrow.embedded;

import static dev.windrow.client.settings.ClientSettings.TableType.COPY_ON_WRITE;
import static dev.windrow.client.settings.ClientSettings.TableType.MERGE_ON_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.Operation;
import dev.windrow.client.TableClient;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.table.Table;
import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class WriteRollbackTest {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("dev.windrow.embedded.UndoneScores#everyKind")
  void writesAndServicesAreUndoneFromTheLatestBack(
      TableVersion version, ClientSettings.TableType type) {
    UndoneScores undone = new UndoneScores(folder, version, type);
    String bad = undone.writeBadRows();
    if (type == MERGE_ON_READ) {
      Compactions.compact(undone.table);
    }
    undone.cluster();
    undone.failWrite();
    undone.passStalledAfter();
    assertThatThrownBy(() -> undone.client().rollback(bad))
        .hasMessageContaining("not the latest write");

    List<TimelineInstant> writes = undone.table.timeline().completedWrites();
    for (int write = writes.size() - 1; write > 1; write--) {
      String time = writes.get(write).time().text();
      undone.assertDoesAsPlanned(client -> client.planRollback(time));
    }

    undone.assertGoodForEver();
  }

  @ParameterizedTest
  @EnumSource(names = {"SIX", "NINE"})
  void failedWriteWaitsForSilenceAndOnFlinksTablesForForce(TableVersion version) {
    UndoneScores undone = new UndoneScores(folder, version, MERGE_ON_READ);
    String failed = undone.failWrite();
    assertThatThrownBy(() -> undone.client().rollback(failed))
        .hasMessageContaining("may still be running");
    undone.passStalledAfter();
    undone.table.open().storage().createIfAbsent(".hoodie/.aux/ckp_meta", new byte[0]);
    assertThatThrownBy(() -> undone.client().rollback(failed)).hasMessageContaining("--force");
    undone.table.set("windrow.flink.allow", "rollback");

    undone.assertDoesAsPlanned(client -> client.planRollback(failed));

    undone.assertGoodForEver();
  }

  @ParameterizedTest
  @CsvSource({
    "move, .*rollback.requested, true",
    "delete, .*deltacommit.requested, false",
    "delete, .*deltacommit, true",
    "delete, city.*parquet, false"
  })
  void killedRollbackIsFinishedByAnotherOrByTheNextWrite(
      String verb, String path, boolean isByWriter) {
    UndoneScores undone = new UndoneScores(folder, TableVersion.SIX, MERGE_ON_READ);
    String bad = undone.writeBadRows();
    assertThatThrownBy(() -> undone.clientKilledAt(verb, path).rollback(bad)).hasMessage("Killed.");
    assertThat(undone.table.timeline().pendingMaintenance()).isPresent();

    if (isByWriter) {
      undone.scores.upsert("3 b 1 x");
    }
    assertThat(undone.client().rollback(bad).hasWork()).isEqualTo(!isByWriter);

    undone.assertGoodForEver();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void writeWhoseEarlierFilesAreCleanedStays(boolean isArchived) {
    UndoneScores undone = new UndoneScores(folder, TableVersion.NINE, COPY_ON_WRITE);
    undone.scores.upsert("7 d 1 x");
    if (isArchived) {
      undone.table.archiveAllButLast();
    }
    String bad = undone.writeBadRows();
    undone.cleanAllButLatest();

    assertThatThrownBy(() -> undone.client().rollback(bad))
        .hasMessageContaining("2 files that a clean has deleted");
    assertThat(undone.scores.read()).contains("1 a 3 bad");
  }

  /** Hudi archives like this with hoodie.archive.beyond.savepoint. */
  @Test
  void filesOfWritesArchivedPastASavepointAreSavedAndNeeded() {
    UndoneScores undone = new UndoneScores(folder, TableVersion.NINE, COPY_ON_WRITE);
    TableClient client = undone.client();
    client.savepoint();
    undone.scores.upsert("2 a 2 archived");
    String last = undone.scores.upsert("7 d 1 x").instant();
    Table table = undone.table.open();
    try (Transaction transaction = Transaction.begin(table, Duration.ZERO)) {
      Timeline timeline = table.readTimeline();
      List<TimelineInstant> writes = timeline.completedWrites();
      table.archive().move(transaction, timeline, List.of(writes.get(0), writes.get(2)));
    }

    int saved = client.savepoint().files();
    client.deleteSavepoint(last);
    String bad = undone.scores.upsert("1 a 3 bad").instant();
    undone.cleanAllButLatest();

    assertThatThrownBy(() -> client.rollback(bad))
        .hasMessageContaining("1 file that a clean has deleted");
    assertThat(saved).as("a file for each partition").isEqualTo(3);
  }

  @Test
  void writeThatIsSavedOrPlannedOnOrAloneOnTheTimelineStays() {
    UndoneScores undone = new UndoneScores(folder, TableVersion.NINE, MERGE_ON_READ);
    String bad = undone.writeBadRows();
    TableClient client = undone.client();
    client.savepoint();
    assertThatThrownBy(() -> client.rollback(bad)).hasMessageContaining("it has a savepoint");
    client.deleteSavepoint(bad);

    InstantTime plan = Compactions.plan(undone.table, new Compaction()).time();
    assertThatThrownBy(() -> client.rollback(bad)).hasMessageContaining(plan + " reads its files");
    assertThatThrownBy(() -> client.rollback(plan.text()))
        .hasMessageContaining("the plan of a compaction");

    Compactions.compact(undone.table);
    undone.table.archiveAllButLast();
    assertThatThrownBy(() -> client.rollback(plan.text()))
        .hasMessageContaining("last write on the active timeline");
    assertThatThrownBy(() -> client.rollback(bad)).hasMessageContaining("archived");
  }

  @Test
  void slowWriteThatBeginsTheActiveTimelineIsLeftToARestore() {
    Scores scores = new ServedScores(folder);
    String slow =
        scores
            .clientInterruptedBy(() -> scores.upsert("1 a 1 x"))
            .write(Operation.UPSERT, Scores.rows("2 b 1 slow"))
            .instant();
    assertThatThrownBy(() -> scores.client().rollback(slow))
        .hasMessageContaining("it began before the other writes");

    String quick = scores.table.timeline().completedWrites().get(1).time().text();
    scores.client().savepoint(quick);
    scores.client().restore(quick);

    assertThat(scores.read()).containsExactly("1 a 1 x");
  }
}

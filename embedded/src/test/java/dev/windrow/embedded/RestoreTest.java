package dev.windrow.embedded;

import static dev.windrow.client.settings.ClientSettings.TableType.COPY_ON_WRITE;
import static dev.windrow.client.settings.ClientSettings.TableType.MERGE_ON_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.Operation;
import dev.windrow.client.TableClient;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.undo.UndoPlan;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class RestoreTest {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("dev.windrow.embedded.UndoneScores#everyKind")
  void goesBackPastWritesServicesAndPendingPlans(
      TableVersion version, ClientSettings.TableType type) {
    UndoneScores undone = new UndoneScores(folder, version, type);
    assertThat(undone.client().savepoint().instant().text()).isEqualTo(undone.good);
    undone.writeBadRows();
    if (type == MERGE_ON_READ) {
      assertThat(Compactions.compact(undone.table).endings()).isNotEmpty();
    }
    undone.cluster();
    undone.cleanAllButLatest();
    undone.scores.write(Operation.BULK_INSERT, "6 a 1 bad");
    Compactions.execute(undone.table, Compactions.plan(undone.table, new Clustering()));
    undone.failWrite();
    undone.passStalledAfter();

    undone.assertDoesAsPlanned(client -> client.planRestore(undone.good));

    assertThat(Staging.all(undone.table.open().storage())).isEmpty();
    undone.assertGoodForEver();
  }

  @ParameterizedTest
  @CsvSource({
    "move, .*restore.requested",
    "delete, city.*parquet",
    "delete, .*deltacommit.requested",
    "delete, .*deltacommit"
  })
  void killedRestoreKeepsOthersAwayUntilItIsRunAgain(String verb, String path) {
    UndoneScores undone = new UndoneScores(folder, TableVersion.SIX, MERGE_ON_READ);
    undone.client().savepoint();
    undone.writeBadRows();
    undone.writeBadRows();
    assertThatThrownBy(() -> undone.clientKilledAt(verb, path).restore(undone.good))
        .hasMessage("Killed.");

    assertThatThrownBy(undone::writeBadRows).hasMessageContaining("run that windrow restore again");
    assertThatThrownBy(() -> undone.client().deleteSavepoint(undone.good))
        .hasMessageContaining("is pending");
    assertThat(undone.client().restore(undone.good).resumes()).isTrue();

    assertThat(undone.table.timeline().with(Action.RESTORE)).hasSize(1);
    undone.assertGoodForEver();
  }

  @Test
  void refusesWhatItCannotDoSafely() {
    UndoneScores undone = new UndoneScores(folder, TableVersion.NINE, COPY_ON_WRITE);
    TableClient client = undone.client();
    assertThatThrownBy(() -> client.restore(undone.good)).hasMessageContaining("no savepoint");
    client.savepoint();
    String needed = undone.table.slices().get(0).asInput().basePath();
    UndoPlan shown = client.planRestore(undone.good);
    String bad = undone.writeBadRows();
    assertThatThrownBy(() -> client.apply(shown))
        .hasMessageContaining(bad + " has completed since");

    client.savepoint();
    assertThatThrownBy(() -> client.restore(undone.good))
        .hasMessageContaining(bad + " has a savepoint too");
    client.deleteSavepoint(bad);

    String pending = undone.failWrite();
    assertThatThrownBy(() -> client.restore(undone.good))
        .hasMessageContaining(pending + " may still be running");
    undone.passStalledAfter();

    undone.table.open().storage().delete(needed);
    assertThatThrownBy(() -> client.restore(undone.good)).hasMessageContaining(needed);
    assertThat(undone.table.timeline().with(Action.RESTORE)).isEmpty();
  }

  @Test
  void cleanedFilesOfUndoneWritesAreNotMissedByALaterRestore() {
    UndoneScores undone = new UndoneScores(folder, TableVersion.NINE, COPY_ON_WRITE);
    undone.table.archiveAllButLast();
    undone.client().savepoint();
    undone.writeBadRows();
    undone.writeBadRows();
    undone.cleanAllButLatest();
    undone.client().restore(undone.good);
    undone.writeBadRows();

    assertThat(undone.client().restore(undone.good).lostWrites()).hasSize(1);
    assertThat(undone.scores.read()).containsExactlyInAnyOrderElementsOf(UndoneScores.GOOD);
  }

  @Test
  void cleanedStateCannotBeSaved() {
    UndoneScores undone = new UndoneScores(folder, TableVersion.NINE, COPY_ON_WRITE);
    undone.writeBadRows();
    undone.cleanAllButLatest();

    assertThatThrownBy(() -> undone.client().savepoint(undone.good))
        .hasMessageContaining("2 files that a clean has deleted");
    assertThat(undone.table.timeline().with(Action.SAVEPOINT)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"SIX", "NINE"})
  void earlierCompactionStaysOnlyWhereSavedLogsBearItsTime(TableVersion version) {
    UndoneScores undone = new UndoneScores(folder, version, MERGE_ON_READ);
    InstantTime plan = Compactions.plan(undone.table, new Compaction()).time();
    String saved = undone.scores.upsert("2 a 2 saved").instant();
    assertThat(undone.client().savepoint().unfinished()).containsExactly(plan);
    undone.writeBadRows();

    assertThat(undone.client().restore(saved).keptPlans())
        .isEqualTo(version == TableVersion.SIX ? List.of(plan) : List.of());

    assertThat(Compactions.compact(undone.table).endings()).isNotEmpty();
    assertThat(undone.scores.read()).containsExactlyInAnyOrder("1 a 2 y", "2 a 2 saved", "3 b 1 x");
  }

  @Test
  void defaultSavepointHasTheWritesThatOvertookACompaction() {
    UndoneScores undone = new UndoneScores(folder, TableVersion.NINE, MERGE_ON_READ);
    InstantTime plan =
        Compactions.execute(undone.table, Compactions.plan(undone.table, new Compaction()));
    String last = undone.scores.upsert("2 a 2 saved").instant();
    Steps.committer(undone.table).advance(plan);
    assertThat(undone.table.timeline().isCompleted(plan)).isTrue();

    assertThat(undone.client().savepoint().instant().text()).isEqualTo(last);
  }

  @Test
  void earlierWriteThatCompletedLaterStaysActiveAndIsUndone() {
    UndoneScores undone = new UndoneScores(folder, TableVersion.NINE, COPY_ON_WRITE);
    undone
        .scores
        .clientInterruptedBy(
            () -> {
              undone.scores.upsert("2 a 1 x");
              undone.scores.upsert("2 a 1 x");
              undone.client().savepoint();
            })
        .write(Operation.UPSERT, Scores.rows("3 b 5 slow"));
    String saved = undone.table.timeline().with(Action.SAVEPOINT).get(0).time().text();
    undone.writeBadRows();
    undone
        .table
        .set(Versions.COMMITS, "1")
        .set("hoodie.keep.min.commits", "2")
        .set("hoodie.keep.max.commits", "3");
    assertThat(new TableServiceRunner(undone.table.open()).archive().hold()).isPresent();

    assertThat(undone.client().restore(saved).lostWrites()).hasSize(2);

    assertThat(undone.scores.read()).containsExactlyInAnyOrderElementsOf(UndoneScores.GOOD);
  }
}

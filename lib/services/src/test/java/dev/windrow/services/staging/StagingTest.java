package dev.windrow.services.staging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.Table;
import dev.windrow.table.TableVersion;
import dev.windrow.table.codec.Json;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.PlanAdoption;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.LocalStorage;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.TestTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagingTest {
  @TempDir Path root;

  private Staging staging() {
    return new Staging(new LocalStorage(root), new InstantTime("7"));
  }

  private void put(String path, String text) {
    new LocalStorage(root).createIfAbsent(path, text.getBytes(UTF_8));
  }

  @Test
  void firstWinnersStand() {
    Winners first =
        new Winners(List.of(new Manifest(0, "a", "me", List.of())), List.of(dropped(1)), List.of());
    staging().proposeWinners(first);
    staging()
        .proposeWinners(
            new Winners(List.of(new Manifest(0, "b", "you", List.of())), List.of(), List.of()));

    assertThat(staging().winners()).contains(first);
  }

  private static DroppedGroup dropped(int group) {
    return new DroppedGroup(group, DroppedGroup.Cause.WRITER, "r", 5);
  }

  @Test
  void commitCanBeOverruledButARollbackIsFinal() {
    assertThat(staging().decide(PlanOutcome.Decision.COMMIT, "", List.of())).isPresent();
    assertThat(staging().decide(PlanOutcome.Decision.YIELD, "conflict", List.of())).isPresent();
    assertThat(staging().decide(PlanOutcome.Decision.COMMIT, "", List.of())).isEmpty();
    assertThat(staging().outcome())
        .contains(new PlanOutcome(2, PlanOutcome.Decision.YIELD, "conflict", List.of()));
  }

  @Test
  void groupThatOneOutcomeDropsStaysDropped() {
    staging().decide(PlanOutcome.Decision.COMMIT, "", List.of(dropped(3)));
    staging().decide(PlanOutcome.Decision.COMMIT, "", List.of(dropped(1)));

    assertThat(staging().outcome().orElseThrow().dropped()).containsExactly(dropped(1), dropped(3));
  }

  @Test
  void filesOfFormatTwoAndARestAreRead() {
    String dropped =
        "[{\"group\": 1, \"cause\": \"WRITER\", \"reason\": \"r\", \"wastedBytes\": 5}]";
    put(
        ".hoodie/.windrow/7/winners.json",
        "{\"format\": 2, \"winners\": [], \"dropped\": %s, \"copied\": []}".formatted(dropped));
    put(
        ".hoodie/.windrow/7/outcome-1.json",
        "{\"format\": 2, \"number\": 1, \"decision\": \"COMMIT\", \"reason\": \"\", \"dropped\": %s}"
            .formatted(dropped));
    put(".hoodie/.windrow/7/rest-1.json", "{\"format\": 1, \"reason\": \"r\", \"failures\": 2}");

    assertThat(staging().winners())
        .contains(new Winners(List.of(), List.of(dropped(1)), List.of()));
    assertThat(staging().outcome())
        .contains(new PlanOutcome(1, PlanOutcome.Decision.COMMIT, "", List.of(dropped(1))));
    assertThat(staging().retry()).map(PlanRetry::failures).contains(2);
  }

  @Test
  void winnersAndOutcomesAreWrittenInAFormatThatTheLastReleaseRefuses() {
    staging().proposeWinners(new Winners(List.of(), List.of(dropped(0)), List.of()));
    staging().decide(PlanOutcome.Decision.COMMIT, "", List.of());

    for (String name : List.of("winners.json", "outcome-1.json")) {
      byte[] stored = staging().storage().read(".hoodie/.windrow/7/" + name).orElseThrow();
      assertThat(Json.parseObject(stored).path("format").asInt()).isEqualTo(2);
    }
  }

  @Test
  void filesOfFormatOneAreRead() {
    Storage storage = new LocalStorage(root);
    String manifest =
        """
        {"format": 1, "group": 0, "attempt": "a", "executor": "e", "files": [
          {"group": {"partition": "p", "fileId": "f"}, "fileName": "n", "rows": 1, "bytes": 2, "createMillis": 3}]}
        """;
    Map.of(
            "attempts/0/a/manifest.json",
            manifest,
            "attempts/0/b/failure.json",
            "{\"format\": 1, \"reason\": \"r\", \"permanent\": true}",
            "winners.json",
            "{\"format\": 1, \"winners\": [" + manifest + "]}",
            "outcome-1.json",
            "{\"format\": 1, \"number\": 1, \"decision\": \"FAIL\", \"reason\": \"r\"}")
        .forEach(
            (path, text) ->
                storage.createIfAbsent(".hoodie/.windrow/7/" + path, text.getBytes(UTF_8)));
    Manifest expected =
        new Manifest(0, "a", "e", List.of(new WriteStat(new FileGroupId("p", "f"), "n", 1, 2, 3)));

    assertThat(staging().attempt(0, "a").manifest()).contains(expected);
    assertThat(staging().attempt(0, "b").failure()).contains(new Attempt.Failure("r", true));
    assertThat(staging().winners()).contains(new Winners(List.of(expected), List.of(), List.of()));
    assertThat(staging().outcome())
        .contains(new PlanOutcome(1, PlanOutcome.Decision.FAIL, "r", List.of()));
  }

  @Test
  void adoptionAndSetAsideNoteOfFormatOneAreRead() {
    Table table = new TestTable(root, TableVersion.NINE).open();
    put(
        ".hoodie/.windrow/7/adoption.json",
        """
        {"format": 1, "notes": {"windrow.format": "1", "windrow.reason": "r",
          "windrow.pending.writes": "5", "windrow.layout": "LINEAR",
          "windrow.execution.strategy": "columnar", "windrow.max.file.bytes": "9"}}
        """);
    put("p/file", "data");
    long modified = table.storage().stat("p/file").orElseThrow().modifiedMillis();
    put(
        ".hoodie/.windrow/set-aside/a.json",
        """
        {"format": 1, "reason": "r", "files": [{"path": "p/file", "bytes": 4, "modifiedMillis": %d}]}
        """
            .formatted(modified));

    assertThat(new PlanAdoption(staging().storage(), staging().plan()).notes())
        .contains(
            new PlanNotes(
                "r", List.of(new InstantTime("5")), "LINEAR", "columnar", 9, Optional.empty()));
    assertThat(Quarantine.on(table))
        .flatMap(Quarantine::files)
        .containsExactly(new Quarantine.Input("p/file", 4, modified));
  }

  @Test
  void fileOfALaterFormatIsRefused() {
    new LocalStorage(root)
        .createIfAbsent(".hoodie/.windrow/7/winners.json", "{\"format\": 3}".getBytes(UTF_8));

    assertThatThrownBy(staging()::winners).hasMessageContainingAll("winners.json", "format 3");
  }
}

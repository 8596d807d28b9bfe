package dev.windrow.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.write.SmallFileWriter;
import dev.windrow.table.Table;
import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.testkit.Scores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClientReadTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void aSlowCommitIsDeliveredOnce(TableVersion version) {
    Scores scores = new Scores(folder, version, Scores.PLAIN);
    try (SmallFileWriter slow = new SmallFileWriter(scores.table.open())) {
      slow.addFiles(Scores.rows("1 a 1 slow"));
      String quick = scores.upsert("2 b 1 quick").instant();
      Scan first = scores.client().read(Query.changesSince("0"));
      scores.table.clock().pass(Duration.ofSeconds(1));
      slow.commit();
      Scan second = scores.client().read(Query.changesSince(first.checkpoint()));

      assertThat(Scores.texts(first)).containsExactly("2 b 1 quick");
      assertThat(Scores.texts(second)).containsExactly("1 a 1 slow");
      assertThat(scores.read(Query.changesSince(quick))).containsExactly("1 a 1 slow");
      assertThat(scores.read(Query.changesSince(second.checkpoint()))).isEmpty();

      String bounded = scores.client().read(Query.changesBetween("0", quick)).checkpoint();
      String snapshot = scores.client().read(Query.snapshot()).checkpoint();
      scores.upsert("3 c 1 later");
      scores.table.archiveAllButLast();

      for (String checkpoint : List.of(second.checkpoint(), snapshot)) {
        assertThat(scores.read(Query.changesSince(checkpoint))).containsExactly("3 c 1 later");
      }
      for (String checkpoint : List.of(first.checkpoint(), bounded)) {
        assertThat(scores.read(Query.changesSince(checkpoint)))
            .containsExactlyInAnyOrder("1 a 1 slow", "3 c 1 later");
      }
    }
  }

  @Test
  void onVersionSixACheckpointDoesNotDependOnFileTimes() throws IOException {
    Scores scores = new Scores(folder, TableVersion.SIX, Scores.PLAIN);
    scores.upsert("0 c 1 old");
    String checkpoint;
    try (SmallFileWriter slow = new SmallFileWriter(scores.table.open())) {
      slow.addFiles(Scores.rows("1 a 1 slow"));
      scores.upsert("2 b 1 quick");
      checkpoint = scores.client().read(Query.snapshot()).checkpoint();
      slow.commit();
    }
    long stamp = 1_000_000;
    for (String file : scores.table.files()) {
      Files.setLastModifiedTime(
          folder.resolve(file), FileTime.fromMillis(stamp--)); // As a copy may leave them.
    }

    Scan changes = scores.client().read(Query.changesSince(checkpoint));

    assertThat(Scores.texts(changes)).containsExactly("1 a 1 slow");
    assertThat(scores.read(Query.changesSince(changes.checkpoint()))).isEmpty();
  }

  @Test
  void changesAreReadFromTheFilesOfTheirRangeAlone() throws IOException {
    Scores scores = new Scores(folder);
    String first = scores.write(Operation.BULK_INSERT, "1 a 1 x").instant();
    Files.writeString(
        folder.resolve(scores.table.slices().get(0).asInput().basePath()), "unreadable");
    scores.write(Operation.BULK_INSERT, "2 a 1 x");

    assertThat(scores.read(Query.changesSince(first))).containsExactly("2 a 1 x");
  }

  @Test
  void aCleanedRangeIsAnErrorThatNamesTheEarliestUsableInstant() {
    Scores scores = new Scores(folder);
    Commit first = scores.upsert("1 a 1 x", "7 b 1 x");
    Commit second = scores.upsert("2 a 1 x");
    Commit third = scores.upsert("3 a 1 x");
    scores.clean(second);

    assertThatThrownBy(() -> scores.read(Query.changesSince(first.instant())))
        .hasMessageContaining("earliest usable instant is " + second.instant());
    assertThatThrownBy(() -> scores.read(Query.asOf(second.instant())))
        .hasMessageContaining("earliest usable instant is " + third.instant());
    assertThat(scores.read(Query.changesSince(second.instant()))).containsExactly("3 a 1 x");
    assertThat(scores.read(Query.asOf(first.instant()))).hasSize(2);
    assertThat(scores.read(Query.asOf(second.instant()).inPartitions("city=b")))
        .containsExactly("7 b 1 x");

    scores.table.set("hoodie.datasource.read.incr.fallback.fulltablescan.enable", "true");
    assertThat(scores.read(Query.changesSince(first.instant())))
        .containsExactlyInAnyOrder("2 a 1 x", "3 a 1 x");
    assertThatThrownBy(() -> scores.read(Query.changesBetween(first.instant(), second.instant())))
        .hasMessageContaining("cleaned away");
  }

  @Test
  void columnsComeInTheOrderAskedForAndAnUnknownOneIsNamed() {
    Scores scores = new Scores(folder);
    scores.upsert("1 a 5 x", "2 ab 6 x");
    List<String> rows = new ArrayList<>();

    scores
        .client()
        .read(Query.snapshot().select("TS", "id").inPartitions("city=a/"))
        .forEach(row -> rows.add(row.toString()));

    assertThat(rows).containsExactly("{\"ts\": 5, \"id\": \"1\"}");
    assertThatThrownBy(() -> scores.read(Query.snapshot().select("town")))
        .hasMessageContainingAll("'town'", "id, city");
    assertThat(scores.read(Query.asOf("2001-01-01"))).isEmpty();
    assertThat(scores.read(Query.changesSince("2001-01-01T00:00Z"))).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void archivalPastASavepointHidesNoChangeAndNoCleanedVersion(TableVersion version) {
    Scores scores = new Scores(folder, version, Scores.PLAIN);
    String saved = scores.upsert("1 a 1 saved").instant();
    scores.client().savepoint();
    String archived = scores.upsert("2 b 1 archived").instant();
    Commit cleaned = scores.upsert("1 a 2 cleaned");
    String active = scores.upsert("3 c 1 active").instant();
    scores.upsert("1 a 3 last");
    Table table = scores.table.open();
    try (Transaction transaction = Transaction.begin(table, Duration.ZERO)) {
      Timeline timeline = table.readTimeline();
      table.archive().move(transaction, timeline, timeline.completedWrites().subList(1, 3));
    }

    assertThat(scores.read(Query.changesSince(saved)))
        .containsExactlyInAnyOrder("2 b 1 archived", "3 c 1 active", "1 a 3 last");
    assertThat(scores.read(Query.changesBetween("0", archived)))
        .containsExactlyInAnyOrder("1 a 1 saved", "2 b 1 archived");

    scores.clean(cleaned);
    assertThatThrownBy(() -> scores.read(Query.asOf(active))).hasMessageContaining("cleaned away");
    assertThat(scores.read(Query.asOf(saved))).containsExactly("1 a 1 saved");
  }

  @ParameterizedTest
  @EnumSource(names = {"SIX", "NINE"})
  void aCheckpointOutlastsARestoreAnOverwriteAndADrop(TableVersion version) {
    Scores scores = new Scores(folder, version, Scores.PLAIN);
    scores.upsert("1 a 1 saved");
    String saved = scores.upsert("2 b 1 saved").instant();
    scores.client().savepoint();
    scores.table.clock().pass(Duration.ofMinutes(1));
    scores.upsert("1 a 2 undone");
    String checkpoint = scores.client().read(Query.snapshot()).checkpoint();
    scores.client().restore(saved);
    assertThat(scores.read(Query.changesSince(checkpoint))).isEmpty();

    scores.upsert("3 a 1 kept", "4 b 1 overwritten", "5 c 1 dropped");
    scores.write(Operation.INSERT_OVERWRITE, "6 b 1 new");
    scores.client().partitions().drop(List.of("city=c"));
    assertThat(scores.read(Query.changesSince(checkpoint)))
        .containsExactlyInAnyOrder("3 a 1 kept", "6 b 1 new");
  }
}

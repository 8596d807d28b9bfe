package dev.windrow.interop;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Hudi's readers, writers, cleaner and archiver make of plans that completed only in part. */
abstract class PartialCommitsContract {
  private static final int BATCHES = 4;
  private static final String NO_FURTHER_PLAN =
      "--set=hoodie.clustering.plan.strategy.small.file.limit=1";

  private final HudiRelease release;

  @TempDir Path folder;

  PartialCommitsContract(HudiRelease release) {
    this.release = release;
  }

  /** Two files in each city, with the settings of {@code doctor} for every later write. */
  private HudiTable rides(String type) throws Exception {
    Hudi hudi = Hudi.shared(release);
    HudiTable first = Rides.create(hudi, folder, type);
    for (int half = 0; half < 2; half++) {
      int rides = BATCHES * Rides.BATCH / 2;
      first.bulkInsert(
          Rides.rows(1, "range(%d, %d, 1, 1)".formatted(half * rides, (half + 1) * rides)));
    }
    return new HudiTable(hudi, folder, Advice.lines(folder).toArray(String[]::new));
  }

  /** Every seventh ride of Oslo, which has the even ids. */
  private static void updateOslo(HudiTable table, int ts, String... settings) throws IOException {
    table.upsert(Rides.rows(ts, "range(0, %d, 14, 1)".formatted(BATCHES * Rides.BATCH)), settings);
  }

  private static Map<String, Long> filesByCity(Snapshot rows) {
    return rows.rows().stream()
        .map(row -> List.of(row.get("city").asText(), row.get(Snapshot.FILE_NAME).asText()))
        .distinct()
        .collect(groupingBy(file -> file.get(0), counting()));
  }

  private static String onlyPending(HudiTable table) throws IOException {
    assertThat(table.files().pending()).hasSize(1);
    return table.files().pending().iterator().next();
  }

  private static String completedFile(HudiTable table, String time) throws IOException {
    return table.files().completed("replacecommit").stream()
        .filter(name -> name.startsWith(time))
        .findFirst()
        .orElseThrow();
  }

  /** The metadata table has been told of both groups before the writer comes. */
  @Test
  void groupThatIsUpdatedInMidCommitIsDroppedAndTheOtherCommits() throws Exception {
    HudiTable table = rides("cow");
    File listings = folder.resolve(".hoodie/metadata/files").toFile();
    int logs = listings.list().length;
    WindrowCli.killOnce(() -> listings.list().length > logs, "cluster", folder);
    String plan = onlyPending(table);
    Files.deleteIfExists(folder.resolve(".hoodie/lock"));
    updateOslo(table, 2);
    Snapshot before = Snapshot.of(table);

    CommandResult result = WindrowCli.succeed("cluster", folder, NO_FURTHER_PLAN);

    assertThat(result.output()).contains("1 of 2 groups committed, 1 dropped");
    assertThat(filesByCity(before.assertStillReadFrom(table)))
        .isEqualTo(Map.of("oslo", 2L, "lima", 1L));
    new Housekeeping(table).upsertUntilArchived(completedFile(table, plan));
  }

  @Test
  @Tag("thorough")
  void planOfHudisCommitsInPartAndThenWithNoGroups() throws Exception {
    HudiTable table = rides("cow");
    String[] schedule = {
      "hoodie.clustering.schedule.inline=true",
      "hoodie.clustering.inline.max.commits=1",
      "hoodie.clustering.async.max.commits=1"
    };
    updateOslo(table, 1, schedule);
    String partial = onlyPending(table);
    updateOslo(table, 1);
    WindrowCli.succeed("cluster", folder, NO_FURTHER_PLAN);
    assertThat(filesByCity(Snapshot.of(table))).isEqualTo(Map.of("oslo", 2L, "lima", 1L));
    assertThat(completedFile(table, partial)).isNotEmpty();

    updateOslo(table, 1, schedule);
    String empty = onlyPending(table);
    Rides.upsert(table, BATCHES, 1);
    Snapshot before = Snapshot.of(table);
    assertThat(WindrowCli.run("cluster", folder, NO_FURTHER_PLAN).errors())
        .contains("changed nothing");

    assertThat(before.assertStillReadFrom(table).fileNames()).isEqualTo(before.fileNames());
    new Housekeeping(table).upsertUntilArchived(completedFile(table, empty));
  }

  /** On version 6 a later log is named after the plan, and would hide the old base file. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void compactionEndsWithoutADamagedSliceWhichLosesNothing(boolean hasLaterLog) throws Exception {
    HudiTable table = rides("mor");
    table.upsert(Rides.rows(2, "range(0, %d, 10, 1)".formatted(BATCHES * Rides.BATCH)));
    Rides.upsert(
        table,
        BATCHES,
        2,
        "hoodie.compact.schedule.inline=true",
        "hoodie.compact.inline.max.delta.commits=1");
    onlyPending(table);
    if (hasLaterLog) {
      table.upsert(Rides.rows(3, "range(0, %d, 6, 1)".formatted(BATCHES * Rides.BATCH)));
    }
    Snapshot before = Snapshot.of(table);
    Path victim =
        folder.resolve(
            table.files().baseFiles().stream()
                .filter(file -> file.contains("oslo"))
                .findFirst()
                .orElseThrow());
    byte[] whole = Files.readAllBytes(victim);
    byte[] damaged = whole.clone();
    Arrays.fill(damaged, 4, 200, (byte) 0xff);
    Files.write(victim, damaged);

    CommandResult result = WindrowCli.run("compact", folder);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.output()).contains("3 of 4 groups committed");
    assertThat(result.errors()).contains(victim.getFileName().toString());
    assertThat(table.files().pending()).isEmpty();
    for (String file : table.files().baseFiles()) {
      if (Arrays.equals(Files.readAllBytes(folder.resolve(file)), damaged)) {
        Files.write(folder.resolve(file), whole);
      }
    }
    before.assertStillReadFrom(table);
    Rides.upsert(table, BATCHES, 4, "hoodie.cleaner.commits.retained=1");
    before = Snapshot.of(table);
    assertThat(before.rows()).hasSize(BATCHES * Rides.BATCH);
    WindrowCli.succeed("compact", folder);
    before.assertStillReadFrom(table);
  }
}

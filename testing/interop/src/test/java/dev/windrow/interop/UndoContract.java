package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.TableClient;
import dev.windrow.embedded.EmbeddedClient;
import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.maintenance.MetadataTableMaintenance;
import dev.windrow.table.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Windrow's savepoints, restores and rollbacks, on tables that one release of Hudi writes. */
abstract class UndoContract {
  private static final int BATCHES = 2;
  private static final List<String> WRITER =
      List.of(
          "hoodie.clean.automatic=false",
          "hoodie.archive.automatic=false",
          "hoodie.compact.inline=false");
  private static final List<String> INDEXES =
      List.of(
          "hoodie.metadata.record.index.enable=true",
          "hoodie.index.type=RECORD_INDEX",
          "hoodie.metadata.index.column.stats.enable=true",
          "hoodie.metadata.record.index.min.filegroup.count=1",
          "hoodie.metadata.record.index.max.filegroup.count=1");
  private static final Map<String, String> TIGHT =
      Map.of(
          "hoodie.cleaner.commits.retained", "1",
          "hoodie.keep.min.commits", "2",
          "hoodie.keep.max.commits", "3",
          "hoodie.compact.inline.max.delta.commits", "1",
          "hoodie.metadata.compact.max.delta.commits", "1");

  private final HudiRelease release;
  private HudiTable table;
  private boolean hasLogs;
  private int ts = 1;

  @TempDir Path folder;

  UndoContract(HudiRelease release) {
    this.release = release;
  }

  /** The metadata table is compacted after the bad writes, so it cannot roll them back. */
  void restoreAndRollBack(String type) throws Exception {
    create(type, INDEXES);
    String saved = client().savepoint().instant().text();
    table.execute("delete from $table where id < 50");
    writeWithWindrow(
        ride -> {
          ride.put("id", (long) ride.get("id") + BATCHES * Rides.BATCH);
          return true;
        });
    runServices(true);

    assertThat(client().restore(saved).lostWrites()).hasSize(3);

    assertThat(table.files().pending()).isEmpty();
    assertThat(table.files().completed("restore")).hasSize(1);
    assertHudiReads(BATCHES, 1);
    Snapshot.assertSkippingLosesNoRow(table, "id < 50 and ts = 1", 50);
    client().rollback(writeWithWindrow(ride -> true));
    client().deleteSavepoint(saved);
    // Hudi's record index routes these: keys that came back, keys that moved, and keys that went.
    table.upsert(
        Rides.rows(
            1, "range(0, %d, 1, 1) where id %% 7 != 0".formatted((BATCHES + 1) * Rides.BATCH)));
    letHudiCleanAndArchive(BATCHES + 1, saved);
  }

  @Tag("thorough")
  @ParameterizedTest
  @ValueSource(strings = {"cow", "mor"})
  void hudiRestoresToWindrowsSavepoint(String type) throws Exception {
    create(type, List.of());
    String saved = client().savepoint().instant().text();
    Rides.addBatches(table, BATCHES, BATCHES + 1);
    // Hudi 0.15 cannot restore to before the first compaction of its metadata table.
    runServices(release != HudiRelease.V0_15_0);

    table.execute(
        "call rollback_to_savepoint(table => '$table', instant_time => '%s')".formatted(saved),
        "hoodie.cleaner.policy.failed.writes=LAZY");

    assertHudiReads(BATCHES, 1);
    client().savepoint(saved);
    client().restore(saved);
    assertThat(table.files().pending()).isEmpty();
    Rides.assertUpsertDoublesNoKey(table, BATCHES, ++ts);
  }

  @Tag("thorough")
  @ParameterizedTest
  @CsvSource({"cow, Windrow", "mor, Hudi"})
  void savepointOutlastsHudisServices(String type, String maker) throws Exception {
    create(type, List.of());
    Rides.upsert(table, BATCHES, ++ts);
    String saved = latestCommit();
    if (maker.equals("Hudi")) {
      table.execute(
          "call create_savepoint(table => '$table', commit_time => '%s')".formatted(saved));
    } else {
      client().savepoint();
    }
    Rides.upsert(
        table,
        BATCHES,
        ++ts,
        hudisServices("hoodie.clustering.inline=true", "hoodie.clustering.inline.max.commits=1"));
    Rides.upsert(table, BATCHES, ++ts, hudisServices());
    Rides.upsert(table, BATCHES, ++ts, hudisServices());
    assertThat(table.files().completed("replacecommit")).isNotEmpty();
    assertThat(table.files().completed("clean")).isNotEmpty();
    table.bulkInsert(
        Rides.rows(1, "range(1000, 1010, 1, 1)"),
        "hoodie.clustering.schedule.inline=true",
        "hoodie.clustering.inline.max.commits=1",
        "hoodie.clustering.async.max.commits=1");
    assertThat(table.files().pending()).isNotEmpty();

    WindrowCli.succeed("restore", table.folder(), saved, "--yes");

    assertThat(table.files().pending()).isEmpty();
    assertHudiReads(BATCHES, 2);
    if (maker.equals("Hudi")) {
      client().deleteSavepoint(saved);
    } else {
      table.execute(
          "call delete_savepoint(table => '$table', instant_time => '%s')".formatted(saved));
    }
    letHudiCleanAndArchive(BATCHES, saved);
  }

  @Tag("thorough")
  @ParameterizedTest
  @ValueSource(strings = {"cow", "mor"})
  void hudisWritesAreRolledBack(String type) throws Exception {
    create(type, INDEXES);
    String good = latestCommit();
    Rides.upsert(table, BATCHES, ++ts);
    String failed = latestCommit();
    table.files().reopen(failed);
    assertThatThrownBy(() -> client().rollback(failed))
        .hasMessageContaining("may still be running");
    EmbeddedClient.open(table.folder().toString(), Map.of("windrow.write.stalled.after", "1ms"))
        .rollback(failed);
    assertHudiReads(BATCHES, 1);

    undoStatement("delete from $table where id < 50", false);
    undoStatement(
        hasLogs
            ? "delete from $table where id < 50"
            : "alter table $table drop partition (city = 'oslo')",
        true);
    letHudiCleanAndArchive(BATCHES, good);
  }

  private void undoStatement(String statement, boolean compactsMetadataTable) throws IOException {
    table.execute(statement);
    String bad = latestCommit();
    if (compactsMetadataTable) {
      assertThat(MetadataTableMaintenance.run(open(TIGHT), Duration.ZERO)).isTrue();
    }
    client().rollback(bad);
    assertHudiReads(BATCHES, 1);
    Snapshot.assertSkippingLosesNoRow(table, "id < 50 and ts = 1", 50);
  }

  private void create(String type, List<String> settings) throws Exception {
    hasLogs = type.equals("mor");
    table =
        Rides.create(
            Hudi.shared(release),
            folder.resolve("rides"),
            type,
            Stream.concat(WRITER.stream(), settings.stream()).toArray(String[]::new));
    Rides.addBatches(table, 0, BATCHES);
  }

  /** Compacts, clusters, writes once more, cleans and archives. */
  private void runServices(boolean tidiesMetadataTable) throws IOException {
    Map<String, String> settings = new HashMap<>(TIGHT);
    settings.put("windrow.metadata.upkeep", Boolean.toString(tidiesMetadataTable));
    TableServiceRunner services = new TableServiceRunner(open(settings));
    if (hasLogs) {
      services.run(new Compaction());
    }
    assertThat(services.run(new Clustering()).endings()).isNotEmpty();
    writeWithWindrow(ride -> (long) ride.get("id") % 7 == 0);
    assertThat(services.clean().tidiesMetadataTable()).isEqualTo(tidiesMetadataTable);
    services.archive();
  }

  /** Upserts the rides that pass a test, which may change them, with a new ordering value. */
  private String writeWithWindrow(Predicate<GenericRecord> isWritten) {
    List<GenericRecord> rides = new ArrayList<>();
    client().read(Query.snapshot()).forEach(rides::add);
    ts++;
    rides.forEach(ride -> ride.put("ts", (long) ts));
    return client().write(Operation.UPSERT, rides.stream().filter(isWritten).toList()).instant();
  }

  private void letHudiCleanAndArchive(int batches, String commit) throws IOException {
    List<String> cleans = table.files().completed("clean");
    for (int upserts = 0;
        isActive(commit) || cleans.containsAll(table.files().completed("clean"));
        upserts++) {
      assertThat(upserts).as("upserts without a clean and an archival").isLessThan(8);
      Rides.upsert(table, batches, ++ts, hudisServices());
    }
    assertHudiReads(batches, ts);
  }

  private String[] hudisServices(String... more) {
    return Stream.of(
            TIGHT.entrySet().stream().map(Object::toString),
            Stream.of(
                "hoodie.clean.automatic=true",
                "hoodie.archive.automatic=true",
                "hoodie.compact.inline=" + hasLogs),
            Stream.of(more))
        .flatMap(settings -> settings)
        .toArray(String[]::new);
  }

  private void assertHudiReads(int batches, int updated) throws IOException {
    Rides.assertEachKeyOnce(table, batches, updated);
    assertThat(
            table.execute(
                "call show_metadata_table_files(table => '$table', partition => 'city=oslo')"))
        .map(file -> "city=oslo/" + file.get("file_path").asText())
        .containsExactlyInAnyOrderElementsOf(
            table.files().contents().keySet().stream()
                .filter(file -> file.matches("city=oslo/.*(\\.parquet|\\.log\\.\\d+_[-\\d]+)"))
                .toList());
  }

  private boolean isActive(String commit) throws IOException {
    return table.files().timeline().stream().anyMatch(name -> name.startsWith(commit));
  }

  private String latestCommit() throws IOException {
    return TableFiles.timeOf(
        table.files().timeline().stream()
            .filter(name -> name.endsWith("commit"))
            .max(Comparator.naturalOrder())
            .orElseThrow());
  }

  private TableClient client() {
    return EmbeddedClient.open(table.folder().toString(), Map.of());
  }

  private Table open(Map<String, String> settings) {
    return Tables.onRealStorage(Settings.of(settings), new HudiMetadataTable())
        .open(table.folder().toString());
  }
}

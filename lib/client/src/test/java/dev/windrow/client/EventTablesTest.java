package dev.windrow.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.key.Derivation;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.client.write.IngestMode;
import dev.windrow.table.TableVersion;
import dev.windrow.testkit.Scores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** New tables without a key, and with partitions that are derived from a time. */
class EventTablesTest {
  private static final TableSpec KEYLESS = TableSpec.of(Scores.SCHEMA).partitionBy("city");

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void everyRowGetsAKeyOfItsOwn(ClientSettings.TableType type) {
    Scores scores = new Scores(folder, TableVersion.NINE, KEYLESS, type);

    String first = scores.write(Operation.INSERT, "- a 1 x", "- b 1 x", "- a 1 x").instant();
    String second = scores.write(Operation.BULK_INSERT, "- a 1 x").instant();

    List<String> keys = new ArrayList<>();
    scores.table.forEachRow(row -> keys.add(row.get("_hoodie_record_key").toString()));
    assertThat(keys)
        .containsExactlyInAnyOrder(first + "_0_0", first + "_0_1", first + "_0_2", second + "_0_0");
  }

  @Test
  void whatNeedsAKeyIsRefused() {
    Scores scores = new Scores(folder, TableVersion.NINE, KEYLESS);

    assertThatThrownBy(() -> scores.upsert("1 a 1 x"))
        .hasMessageContaining("no key column, so no upsert");
    assertThatThrownBy(() -> scores.write(Operation.DELETE, "1 a 1 x"))
        .hasMessageContaining("no key column, so no delete");
    assertThatThrownBy(() -> new Ingestion(scores.table, IngestMode.UPSERT))
        .hasMessageContaining("no key column");
    assertThatThrownBy(
            () -> new Scores(folder.resolve("b"), TableVersion.NINE, KEYLESS.orderBy("ts")))
        .hasMessageContaining("needs a key");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "NINE|ts:day|1 a 1709335800000 x|ts_day=2024-03-01",
        "SIX|city,ts:hour|1 a 1709335800000 x|city=a/ts_hour=2024-03-01-23",
        "EIGHT|ts:month,city|1 a -1 x|ts_month=1969-12/city=a",
        "NINE|note:hour|1 a 1 2024-03-01T23:30:00.5-02:00|note_hour=2024-03-02-01",
        "NINE|note:hour|1 a 1 2024-03-01T23:30:00Z|note_hour=2024-03-01-23",
        "NINE|note:hour|1 a 1 2024-03-01T23:30+01:00|note_hour=2024-03-01-22",
        "NINE|note:year|1 a 1 2024-03-01|note_year=2024",
        "NINE|note:day|1 a 1 -|note_day=__HIVE_DEFAULT_PARTITION__"
      })
  void timeBecomesAFolder(TableVersion version, String partitions, String row, String path) {
    Scores scores = new Scores(folder, version, KEYLESS.partitionBy(partitions.split(",", -1)));

    scores.write(Operation.INSERT, row);

    assertThat(scores.table.slices())
        .extracting(slice -> slice.group().partition())
        .containsExactly(path);
    assertThat(scores.read()).containsExactly(row);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ts:week|month, day or hour",
        "ts:day,note:day|only one partition",
        "_hoodie_is_deleted:day|the type boolean",
        "ts_day,ts:day|twice",
        "when:day|not among"
      })
  void partitionThatCannotBeDerivedIsRefused(String partitions, String cause) {
    assertThatThrownBy(
            () ->
                new Scores(
                    folder, TableVersion.NINE, KEYLESS.partitionBy(partitions.split(",", -1))))
        .hasMessageContaining(cause);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void derivedColumnIsStoredAndFindsRowsAgain() {
    Scores scores =
        new Scores(
            folder, TableVersion.NINE, TableSpec.of(Scores.SCHEMA, "id").partitionBy("note:day"));
    scores.upsert("1 a 1 2024-03-01", "2 a 1 2024-03-01", "2 a 1 2024-03-02");

    scores.write(Operation.DELETE, "2 - - 2024-03-01");
    scores.upsert("1 b 1 2024-03-01T09:00:00Z");

    List<String> rows = new ArrayList<>();
    scores.table.forEachRow(
        row -> rows.add(row.get("id") + " " + row.get("city") + " " + row.get("note_day")));
    assertThat(rows).containsExactlyInAnyOrder("1 b 2024-03-01", "2 a 2024-03-02");
    assertThatThrownBy(() -> scores.upsert("3 a 1 soon"))
        .hasMessageContainingAll("Record 1, column note:", "soon");
  }

  @Test
  void storedDefinitionOfADerivedColumnIsReadAndALaterOneRefused() throws IOException {
    Scores scores = new Scores(folder, TableVersion.NINE, KEYLESS.partitionBy("note:day"));
    Path file = folder.resolve(".hoodie/.windrow-derived-column.json");
    String stored =
        """
        {"format": VERSION, "column": "note_day", "source": "city", "settings": {
          "hoodie.keygen.timebased.input.timezone": "UTC",
          "hoodie.keygen.timebased.output.dateformat": "yyyy-MM-dd",
          "hoodie.keygen.timebased.output.timezone": "UTC",
          "hoodie.keygen.timebased.timestamp.type": "EPOCHMICROSECONDS"}}
        """;

    Files.writeString(file, stored.replace("VERSION", "1"));
    assertThat(Derivation.partitionSourcesOf(scores.table.open())).containsExactly("city");

    Files.writeString(file, stored.replace("VERSION", "3"));
    assertThatThrownBy(() -> Derivation.partitionSourcesOf(scores.table.open()))
        .hasMessageContaining("format 3");
  }
}

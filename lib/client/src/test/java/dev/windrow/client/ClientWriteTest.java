package dev.windrow.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.Scores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ClientWriteTest {
  @TempDir Path folder;

  @Test
  void anUpsertCountsItsChangesAndKeepsTheMetaColumnsOfOtherRows() {
    Scores scores = new Scores(folder);
    Commit first = scores.upsert("1 a 1 x", "2 a 1 x", "3 a 1 x");

    Commit second = scores.upsert("2 a 2 y", "3 a 2 gone", "4 a 2 y", "4 a 3 z");

    assertThat(second).isEqualTo(new Commit(second.instant(), 1, 1, 1, 1));
    List<GenericRecord> rows = new ArrayList<>();
    scores.client().read(Query.snapshot().withMetaColumns()).forEach(rows::add);
    assertThat(rows)
        .extracting(
            row -> row.get("id") + " " + row.get("note") + " " + row.get("_hoodie_commit_seqno"))
        .containsExactly(
            "1 x " + first.instant() + "_0_0",
            "2 y " + second.instant() + "_0_1",
            "4 z " + second.instant() + "_0_2");
    assertThat(rows)
        .allMatch(row -> row.get("_hoodie_file_name").toString().contains(second.instant()));
  }

  @Test
  void versionSixRanksWithinABatchButLetsTheLaterCommitWinUnlessItsPayloadSaysOtherwise()
      throws IOException {
    Scores scores = new Scores(folder, TableVersion.SIX, Scores.PLAIN.orderBy("ts"));
    scores.declare("hoodie.compaction.payload.class=");
    scores.upsert("1 a 9 stored");

    scores.upsert("1 a 5 high", "1 a 2 low");
    scores.table.set(
        "hoodie.datasource.write.payload.class",
        "org.apache.hudi.common.model.DefaultHoodieRecordPayload");
    scores.upsert("1 a 4 stale");

    assertThat(scores.read()).containsExactly("1 a 5 high");
  }

  @Test
  void aDeleteWithoutThePartitionColumnRemovesTheKeyEverywhere() {
    Scores scores = new Scores(folder);
    scores.upsert("1 a 1 x", "1 b 1 x", "2 b 1 x");
    Schema keys = SchemaBuilder.record("key").fields().requiredString("id").endRecord();

    Commit commit =
        scores
            .client()
            .write(
                Operation.DELETE, List.of(new GenericRecordBuilder(keys).set("id", "1").build()));

    assertThat(commit.deleted()).isEqualTo(2);
    assertThat(scores.read()).containsExactly("2 b 1 x");
  }

  @Test
  void aDeleteWithOnlySomePartitionColumnsIsRefused() {
    Scores scores =
        new Scores(
            folder, TableVersion.NINE, TableSpec.of(Scores.SCHEMA, "id").partitionBy("city", "ts"));
    scores.upsert("1 a 1 x", "1 b 1 x");
    Schema keys =
        SchemaBuilder.record("key")
            .fields()
            .requiredString("id")
            .requiredString("city")
            .endRecord();
    List<GenericRecord> rows =
        List.of(new GenericRecordBuilder(keys).set("id", "1").set("city", "a").build());

    assertThatThrownBy(() -> scores.client().write(Operation.DELETE, rows))
        .hasMessageContainingAll("column ts", "every partition column");
    assertThat(scores.read()).containsExactlyInAnyOrder("1 a 1 x", "1 b 1 x");
  }

  @Test
  void anInsertTopsUpASmallFileAndABulkInsertDoesNot() {
    Scores scores = new Scores(folder);
    scores.write(Operation.INSERT, "1 a 1 x");
    scores.write(Operation.INSERT, "1 a 1 x", "2 a 1 x");
    assertThat(scores.table.slices()).hasSize(1);

    scores.write(Operation.BULK_INSERT, "1 a 1 x");
    assertThat(scores.table.slices()).hasSize(2);

    scores.upsert("1 a 2 y");
    assertThat(scores.read()).containsExactlyInAnyOrder("1 a 2 y", "1 a 2 y", "1 a 2 y", "2 a 1 x");
  }

  @Test
  void aBulkInsertOfMorePartitionsThanItCanKeepOpenMakesOneFileInEach() {
    Scores scores = new Scores(folder);
    scores.table.set("windrow.rewrite.memory", "64KiB");
    String[] rows =
        IntStream.range(0, 300)
            .mapToObj(id -> "%d p%d 1 x".formatted(id, id % 10))
            .toArray(String[]::new);

    assertThat(scores.write(Operation.BULK_INSERT, rows).files()).isEqualTo(10);
    assertThat(scores.read()).containsExactlyInAnyOrder(rows);
  }

  @ParameterizedTest
  @CsvSource({
    "- a 1 x, id, key is missing",
    "2 a - x, ts, value is missing",
    "2 ../../out 1 x, city, outside the table",
    "2 a//b 1 x, city, outside the table",
    "2 a/.hoodie 1 x, city, hidden"
  })
  void aBadRowIsNamedAndLeavesNoTrace(String row, String column, String cause) {
    Scores scores = new Scores(folder, TableVersion.NINE, Scores.PLAIN.orderBy("ts"));
    List<String> before = scores.table.files();

    assertThatThrownBy(() -> scores.upsert("1 a 1 x", row))
        .hasMessageContainingAll("2, column " + column, cause);

    assertThat(scores.table.files()).isEqualTo(before);
  }

  @Test
  void aPartitionInsideAnotherIsRefusedBecauseReadersWouldMissIt() {
    Scores scores = new Scores(folder);
    scores.upsert("1 a 1 x", "2 b/c 1 x");

    assertThatThrownBy(() -> scores.upsert("1 a 2 y", "3 a/b 1 x"))
        .hasMessageContainingAll("'city=a/b'", "'city=a'");
    assertThatThrownBy(() -> scores.upsert("3 b 1 x")).hasMessageContaining("'city=b/c'");

    assertThat(scores.read()).containsExactlyInAnyOrder("1 a 1 x", "2 b/c 1 x");
    assertThat(scores.table.strayFiles()).isEmpty();
  }

  @Test
  void complexKeysAndEncodedPartitionsAreSpeltAsHudiSpellsThem() throws IOException {
    Scores scores =
        new Scores(
            folder,
            TableVersion.EIGHT,
            TableSpec.of(Scores.SCHEMA, "id", "note").partitionBy("city", "ts"));
    scores.declare("hoodie.datasource.write.partitionpath.urlencode=true");

    scores.upsert("1 ../ü=% - -");

    List<String> metas = new ArrayList<>();
    scores
        .client()
        .read(Query.snapshot().select("_hoodie_record_key", "_hoodie_partition_path"))
        .forEach(row -> metas.add(row.get(0) + " " + row.get(1)));
    assertThat(metas)
        .containsExactly("id:1,note:__null__ city=..%2Fü%3D%25/ts=__HIVE_DEFAULT_PARTITION__");
  }

  @ParameterizedTest
  @CsvSource({"NINE, 8", "EIGHT, 9"})
  void theSpellingOfALoneComplexKeyComesFromStoredRowsAndNotFromTheVersion(
      TableVersion first, int later) throws IOException {
    Scores scores =
        new Scores(folder, first, TableSpec.of(Scores.SCHEMA, "id").partitionBy("city", "ts"));
    scores.upsert("1 a 1 x", "2 a 1 x");
    scores.declare("hoodie.table.version=" + later);

    scores.upsert("1 a 1 y");
    scores.write(Operation.DELETE, "2 a 1 -");

    assertThat(scores.read()).containsExactly("1 a 1 y");
  }

  @ParameterizedTest
  @CsvSource({
    "hoodie.table.keygenerator.type=TIMESTAMP, timebased.timestamp.type",
    "hoodie.table.keygenerator.class=com.acme.Keys, com.acme.Keys",
    "hoodie.table.recordkey.fields=, no key column",
    "hoodie.compaction.payload.class=com.acme.Merge, com.acme.Merge"
  })
  void whatItDoesNotFollowIsRefusedByName(String property, String name) throws IOException {
    Scores scores = new Scores(folder);
    scores.declare(property);

    assertThatThrownBy(() -> scores.upsert("1 a 1 x")).hasMessageContaining(name);
    assertThat(scores.table.timeline().instants()).isEmpty();
  }

  @Test
  void aTableWithoutMetaFieldsFindsKeysInItsKeyColumn() throws IOException {
    Scores scores = new Scores(folder);
    scores.declare("hoodie.populate.meta.fields=false");
    scores.upsert("1 a 1 x", "2 a 1 x");

    scores.upsert("1 a 2 y");

    assertThat(scores.read()).containsExactlyInAnyOrder("1 a 2 y", "2 a 1 x");
    assertThatThrownBy(() -> scores.read(Query.changesSince("0")))
        .hasMessageContaining("no commit time");
  }

  @ParameterizedTest
  @EnumSource(names = {"UPSERT", "BULK_INSERT", "INSERT_OVERWRITE"})
  void aWriteRefusedForNestedPartitionsLeavesNoneInTheWayOfTheNext(Operation operation) {
    Scores scores = new Scores(folder);

    assertThatThrownBy(() -> scores.write(operation, "1 a 1 x", "2 a/b 1 x"))
        .hasMessageContainingAll("'city=a/b'", "'city=a'");

    assertThat(folder.resolve("city=a")).doesNotExist();
    scores.write(operation, "1 a/a 1 x", "2 a/b 1 x");
    assertThat(scores.read()).containsExactlyInAnyOrder("1 a/a 1 x", "2 a/b 1 x");
  }

  @Test
  void aWriteKeepsItsColumnsWhenTheCommitThatAddedThemIsUndoneMeanwhile() {
    Scores scores = new Scores(folder);
    scores.upsert("1 a 1 x");
    Schema wider =
        SchemaBuilder.record("wider")
            .fields()
            .requiredString("id")
            .requiredString("city")
            .requiredString("extra")
            .endRecord();
    List<GenericRecord> rows =
        List.of(
            new GenericRecordBuilder(wider)
                .set("id", "2")
                .set("city", "a")
                .set("extra", "kept")
                .build());
    String undone = scores.client().write(Operation.BULK_INSERT, rows).instant();
    Iterable<GenericRecord> slowInput =
        () -> {
          if (scores.table.timeline().isCompleted(new InstantTime(undone))) {
            scores.client().rollback(undone);
          }
          return rows.iterator();
        };

    scores.client().write(Operation.BULK_INSERT, slowInput);

    List<@Nullable Object> values = new ArrayList<>();
    scores
        .client()
        .read(Query.snapshot().select("extra").where("id = '2'"))
        .forEach(row -> values.add(row.get(0)));
    assertThat(values).map(String::valueOf).containsExactly("kept");
  }
}

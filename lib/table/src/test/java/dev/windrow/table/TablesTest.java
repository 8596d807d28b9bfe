package dev.windrow.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.timeline.Action;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablesTest {
  @TempDir Path root;

  private static void check(FakeTable table) {
    for (TableOperation operation : TableOperation.values()) {
      TableSupport.require(table.open(), table.open().readTimeline(), operation);
    }
  }

  private static CommitMetadata withSchema(String operation, String column) {
    Schema schema =
        SchemaBuilder.record("r")
            .fields()
            .optionalString("_hoodie_record_key")
            .optionalLong(column)
            .endRecord();
    return new CommitMetadata(operation, List.of(), List.of(), Map.of("schema", schema.toString()));
  }

  @Test
  void checksumIsHudis() {
    assertThat(TableProperties.checksum("default", "t")).isEqualTo(454464632L);
  }

  @Test
  void folderWithoutPropertiesIsNoTable() {
    FakeTable table = new FakeTable(root, TableVersion.NINE);
    table.storage().delete(TableProperties.PATH);

    assertThatThrownBy(table::open).hasMessageContainingAll(root.toString(), "is not a Hudi table");
  }

  @Test
  void halfWrittenPropertiesGiveWayToTheBackup() {
    FakeTable table = new FakeTable(root, TableVersion.NINE);
    table.put(TableProperties.PATH + ".backup", "hoodie.table.name=saved\nhoodie.table.version=8");
    table.put(TableProperties.PATH, "hoodie.table.name=t\nhoodie.table.checksum=1");

    assertThat(table.open().properties().name()).isEqualTo("saved");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "hoodie.table.version=5|table version 5",
        "hoodie.table.version=10|table version 10",
        "hoodie.table.base.file.format=ORC|ORC base files",
        "hoodie.table.base.file.format=LANCE|LANCE base files",
        "hoodie.table.cdc.enabled=true|change data capture",
        "hoodie.table.format=iceberg|table format iceberg",
        "hoodie.bootstrap.base.path=/old|bootstrap from /old",
        "hoodie.index.type=BUCKET|bucket index",
        "hoodie.table.metadata.partitions=files,expr_index_day|expression index (expr_index_day)",
        "hoodie.record.merge.mode=CUSTOM|custom merger",
        "hoodie.compaction.record.merger.strategy=first-wins|first-wins",
        "hoodie.record.merge.strategy.id=1897ef5f-18bc-4557-939c-9d6a8afd1519|custom merger",
        "hoodie.table.ro.file.format=ORC|ORC base files",
        "hoodie.table.log.file.format=PARQUET|PARQUET log files",
        "hoodie.table.type=MERGE_ON_WRITE|table type MERGE_ON_WRITE",
        "hoodie.timeline.layout.version=1|timeline layout 1",
        "hoodie.table.metadata.partitions=files,vector_index_a|unknown kind (vector_index_a)",
        "hoodie.index.type=HBASE|hoodie.index.type=HBASE",
        "index.type=bucket|bucket index",
        "hoodie.compaction.payload.class=com.shop.Payload|com.shop.Payload"
      })
  void whatIsNotUnderstoodIsRefusedByName(String property, String name) {
    FakeTable table =
        new FakeTable(root, TableVersion.NINE, "hoodie.table.type=MERGE_ON_READ", property);

    assertThatThrownBy(() -> check(table))
        .isInstanceOf(WindrowException.class)
        .hasMessageContaining(name);
  }

  @Test
  void bucketIndexIsToldFromMostFileIdsAndNotFromOneChanceId() {
    FakeTable table = new FakeTable(root, TableVersion.SIX);
    table.commit(
        1, table.base("00012345-aaaa-0", "0-0-0", 1), table.base("9f012345-aaaa-0", "0-0-0", 1));
    check(table);

    table.commit(2, table.base("00000002-bbbb-0", "0-0-0", 2));

    assertThatThrownBy(() -> check(table)).hasMessageContaining("bucket index");
  }

  @Test
  void fileIdsWithoutASuffixShowFlinkWhereItsFilesAreGone() {
    FakeTable table = new FakeTable(root, TableVersion.NINE);
    String id = "9f012345-c312-4946-a262-78235098e60a";
    table.commit(1, table.base(id + "-0", "0-0-0", 1));
    check(table);

    table.commit(2, table.base(id, "0-0-0", 2));

    assertThatThrownBy(() -> check(table)).hasMessageContaining("upserts by Flink");
  }

  @Test
  void schemaComesFromTheWriteThatCompletedLastAndNeverFromAService() {
    FakeTable table = new FakeTable(root, TableVersion.NINE);
    table.complete(Action.COMMIT, 1, 5, withSchema("UPSERT", "slow"));
    table.complete(Action.COMMIT, 2, 3, withSchema("UPSERT", "quick"));
    table.complete(Action.REPLACE_COMMIT, 6, 7, withSchema("CLUSTER", "stale"));
    table.complete(
        Action.COMMIT,
        8,
        9,
        new CommitMetadata("DELETE", List.of(), List.of(), Map.of("schema", "\"null\"")));

    TableSchema schema = TableSchema.current(table.open(), table.open().readTimeline());

    assertThat(schema.avro().getFields()).extracting(Schema.Field::name).containsExactly("slow");
  }

  @Test
  void droppedPartitionColumnsAreReadFromThePath() {
    Table table =
        new FakeTable(
                root,
                TableVersion.NINE,
                "hoodie.table.partition.fields=city:SIMPLE,day",
                "hoodie.datasource.write.drop.partition.columns=true",
                "hoodie.datasource.write.hive_style_partitioning=true",
                "hoodie.datasource.write.partitionpath.urlencode=true")
            .open();

    assertThat(PartitionValues.dropped(table, "city=a%2Fb%24/day=__HIVE_DEFAULT_PARTITION__"))
        .isEqualTo(Map.of("city", Optional.of("a/b$"), "day", Optional.empty()));
  }
}

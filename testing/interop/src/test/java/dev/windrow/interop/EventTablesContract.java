package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.client.Operation;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableSpec;
import dev.windrow.client.input.Input;
import dev.windrow.client.input.InputReader;
import dev.windrow.client.input.InputRequirements;
import dev.windrow.client.write.IngestMode;
import dev.windrow.client.write.IngestTable;
import dev.windrow.client.write.IngestWrite;
import dev.windrow.embedded.EmbeddedClient;
import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.position.OffsetRange;
import dev.windrow.table.position.Progress;
import dev.windrow.table.settings.Settings;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.checkpoint.Checkpoint;
import org.apache.hudi.common.table.checkpoint.CheckpointUtils;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hudi reads and writes Windrow's tables of events, and takes turns with its ingestion. */
abstract class EventTablesContract {
  private static final String NO_METADATA = "hoodie.metadata.enable=false";
  private static final String WRITE = "hoodie.datasource.write.";
  private static final String KAFKA_SOURCE = "org.apache.hudi.utilities.sources.JsonKafkaSource";

  /** Event number N happens N hours after this, so 0 and 1 fall on the first of March. */
  private static final long START_SECONDS = Instant.parse("2024-03-01T22:30:00Z").getEpochSecond();

  private static final Schema SCHEMA =
      SchemaBuilder.record("event")
          .fields()
          .optionalLong("id")
          .optionalString("city")
          .name("at")
          .type()
          .optional()
          .type(LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG)))
          .endRecord();

  private final HudiRelease release;
  private Hudi hudi;

  @TempDir Path folder;

  EventTablesContract(HudiRelease release) {
    this.release = release;
  }

  @BeforeEach
  void startHudi() throws Exception {
    hudi = Hudi.shared(release);
  }

  @Test
  void keylessTableByDay() throws Exception {
    TableClient windrow = create(TableSpec.of(SCHEMA).partitionBy("at:day"), "COPY_ON_WRITE");
    HudiTable table = new HudiTable(hudi, folder, NO_METADATA);

    windrow.write(Operation.INSERT, events(0, 3));
    table.insert("select *, date_format(at, 'yyyy-MM-dd') from (" + query(3, 5) + ")");
    windrow.write(Operation.INSERT, events(5, 7));
    serve(Clustering.kindFor(open()));

    assertHudiReads(table, 7, id -> id < 2 ? "2024-03-01" : "2024-03-02");
    assertThat(
            table.query(
                "select id from $table where at >= timestamp '2024-03-01 23:00:00Z' and at <"
                    + " timestamp '2024-03-02 01:00:00Z'"))
        .map(row -> row.get("id").asInt())
        .containsExactlyInAnyOrder(1, 2);
  }

  /** Spark SQL changes rows by their stored keys, so a table without a key gets logs too. */
  @Tag("thorough")
  @Test
  void keylessMergeOnReadTableIsCompacted() throws Exception {
    TableClient windrow = create(TableSpec.of(SCHEMA), "MERGE_ON_READ");
    HudiTable table = new HudiTable(hudi, folder, NO_METADATA);

    windrow.write(Operation.INSERT, events(0, 5));
    table.execute("delete from $table where id = 4");
    serve(new Compaction());
    table.insert(query(4, 6));

    assertHudiReads(table, 6, id -> "");
  }

  @Tag("thorough")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tableByCityAndHour(boolean hasKey) throws Exception {
    TableClient windrow =
        create(
            (hasKey ? TableSpec.of(SCHEMA, "id") : TableSpec.of(SCHEMA))
                .partitionBy("city", "at:hour"),
            "COPY_ON_WRITE");
    HudiTable table = new HudiTable(hudi, folder, NO_METADATA);

    windrow.write(Operation.INSERT, events(0, 2));
    table.append(
        "select *, date_format(at, 'yyyy-MM-dd-HH') at_hour from ("
            + query(hasKey ? 1 : 2, 3)
            + ")",
        WRITE + "operation=" + (hasKey ? "upsert" : "insert"),
        "hoodie.combine.before.upsert=false");
    windrow.write(hasKey ? Operation.UPSERT : Operation.INSERT, events(hasKey ? 2 : 3, 4));

    assertHudiReads(
        table,
        4,
        List.of(
                "oslo/2024-03-01-22",
                "oslo/2024-03-01-23",
                "oslo/2024-03-02-00",
                "oslo/2024-03-02-01")
            ::get);
  }

  /**
   * Hudi Streamer's jar is not available. In its place Spark commits the metadata that Hudi's
   * checkpoint classes make, and those classes read Windrow's. Event N has the offset N.
   */
  @Test
  void positionMovesFromStreamerToWindrowAndBack() throws Exception {
    HudiTable table = new HudiTable(hudi, folder);
    streamerCommits(table, 0, 3);

    ingest(5);
    serve(Clustering.kindFor(open()));
    assertThat(streamersCheckpoint()).isEqualTo("events,0:5");
    streamerCommits(table, 5, 7);
    ingest(9);

    assertHudiReads(table, 9, id -> "");
  }

  private void streamerCommits(HudiTable table, int from, int until) throws IOException {
    Checkpoint checkpoint =
        CheckpointUtils.buildCheckpointFromGeneralSource(
            KAFKA_SOURCE, release.tableVersion(), "events,0:" + until);
    Map.Entry<String, String> stored =
        checkpoint.getCheckpointCommitMetadata(null, null).entrySet().iterator().next();
    table.append(
        query(from, until),
        "hoodie.table.name=events",
        WRITE + "operation=bulk_insert",
        WRITE + "commitmeta.key.prefix=" + stored.getKey(),
        stored.getKey() + "=" + stored.getValue());
  }

  /** The checkpoint of the last commit before the clustering. */
  private String streamersCheckpoint() throws IOException {
    HoodieTimeline commits =
        HoodieTableMetaClient.builder()
            .setConf(new HadoopStorageConfiguration(new Configuration()))
            .setBasePath(folder.toString())
            .build()
            .getActiveTimeline()
            .getTimelineOfActions(Set.of("commit"))
            .filterCompletedInstants();
    return CheckpointUtils.getCheckpoint(commits.readCommitMetadata(commits.lastInstant().get()))
        .getCheckpointKey();
  }

  private void ingest(int until) {
    IngestTable target =
        new IngestTable(
            tables(), folder.toString(), TestTable.NO_SERVICES, "events", IngestMode.APPEND);
    long from = target.position().offset(0).orElseThrow();
    InputRequirements needs = target.requirements();
    try (IngestWrite write = target.begin(needs.schema(), Map.of(0, from));
        RewriteThreads workers = new RewriteThreads(1);
        InputReader reader =
            InputReader.open(
                List.of(Input.records(events(from, until))), needs, Settings.DEFAULTS, workers)) {
      reader.forEachBatch(write::add);
      write.commit(Progress.of("id", List.of(new OffsetRange(0, OptionalLong.of(from), until))));
    }
  }

  private static void assertHudiReads(HudiTable table, int count, IntFunction<String> partitionOf)
      throws IOException {
    List<ObjectNode> rows =
        table.query(
            "select _hoodie_record_key key, concat_ws(' ', id, city, unix_seconds(at),"
                + " _hoodie_partition_path) text from $table");
    assertThat(rows).map(row -> row.get("key").asText()).doesNotHaveDuplicates();
    assertThat(rows)
        .map(row -> row.get("text").asText())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, count)
                .mapToObj(
                    id ->
                        "%d oslo %d %s"
                            .formatted(id, START_SECONDS + 3600L * id, partitionOf.apply(id)))
                .toList());
  }

  private TableClient create(TableSpec spec, String type) {
    return EmbeddedClient.create(
        folder.toString(),
        spec,
        Map.of(
            "hoodie.write.table.version",
            Integer.toString(release.tableVersion()),
            WRITE + "table.type",
            type));
  }

  private void serve(PlanKind kind) {
    assertThat(new TableServiceRunner(open()).run(kind).endings())
        .isNotEmpty()
        .allSatisfy(plan -> assertThat(plan.groups().committed()).as(plan.summary()).isPositive());
  }

  private Table open() {
    return tables().open(folder.toString());
  }

  private static Tables tables() {
    return Tables.onRealStorage(
        Settings.of(Map.of("hoodie.compact.inline.max.delta.commits", "1")),
        new HudiMetadataTable());
  }

  private static List<GenericRecord> events(long from, long until) {
    return LongStream.range(from, until)
        .<GenericRecord>mapToObj(
            id ->
                new GenericRecordBuilder(SCHEMA)
                    .set("id", id)
                    .set("city", "oslo")
                    .set("at", (START_SECONDS + 3600 * id) * 1_000_000)
                    .build())
        .toList();
  }

  private static String query(int from, int until) {
    return "select id, 'oslo' city, timestamp_seconds(%d + 3600 * id) at from range(%d, %d, 1, 1)"
        .formatted(START_SECONDS, from, until);
  }
}

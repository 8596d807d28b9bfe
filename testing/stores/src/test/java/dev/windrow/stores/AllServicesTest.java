package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.TableClient;
import dev.windrow.embedded.EmbeddedClient;
import dev.windrow.interop.HudiTable;
import dev.windrow.interop.SeaweedFs;
import dev.windrow.interop.WindrowCli;
import dev.windrow.table.Table;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.TimelineInstant;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Windrow writes, compacts, clusters, cleans and archives Hudi's table on remote storage. */
@Tag("thorough")
class AllServicesTest extends JudgedByHudi {
  private static final int KEYS = 40;
  private static final int WRITES = 8;
  private static final Map<String, String> TIGHT =
      Map.of(
          "hoodie.compact.inline", "true",
          "hoodie.compact.inline.max.delta.commits", "2",
          "hoodie.clustering.inline", "true",
          "hoodie.clustering.inline.max.commits", "3",
          "hoodie.clean.automatic", "true",
          "hoodie.cleaner.commits.retained", "1",
          "hoodie.archive.automatic", "true",
          "hoodie.keep.min.commits", "2",
          "hoodie.keep.max.commits", "3",
          "hoodie.metadata.compact.max.delta.commits", "2");

  private final Map<Long, Long> expected = new TreeMap<>();

  @Test
  void onHdfs() throws Exception {
    onHdfs(this::keepsATableSmall);
  }

  @Test
  void onS3() throws Exception {
    String location = SeaweedFs.shared().newLocation();

    keepsATableSmall(location);

    assertThat(SeaweedFs.shared().openUploads(location)).isEmpty();
  }

  private void keepsATableSmall(String location) throws Exception {
    HudiTable table = create(location, "mor", "hoodie.compact.inline=false");
    table.bulkInsert(ROWS.formatted(1, 0, KEYS / 2, 1));
    table.bulkInsert(ROWS.formatted(1, KEYS / 2, KEYS, 1));
    LongStream.range(0, KEYS).forEach(id -> expected.put(id, 1L));
    Table files = new BareTable(location, hadoop).open(Map.of());
    List<String> first = dataFiles(files);
    Map<String, String> settings = new HashMap<>(TIGHT);
    hadoop.forEach((key, value) -> settings.put(TableSettings.HADOOP_PREFIX + key, value));
    TableClient client = EmbeddedClient.open(location, settings);

    for (long ts = 2; ts < 2 + WRITES; ts++) {
      client.write(Operation.UPSERT, rows(client, ts, LongStream.of(ts, ts + 1, KEYS + ts)));
    }
    client.write(Operation.DELETE, rows(client, 0, LongStream.of(0, 1)));
    expected.keySet().removeAll(List.of(0L, 1L));

    assertThat(dataFiles(files)).doesNotContainAnyElementsOf(first);
    assertThat(files.readTimeline().completedWrites()).hasSizeLessThan(WRITES);
    assertThat(files.readTimeline().instants()).allMatch(TimelineInstant::isCompleted);
    assertThat(
            WindrowCli.succeed("timeline", location, "--archived", "--config", settingsFile())
                .output())
        .contains("deltacommit", "replacecommit", "clean");
    assertBothRead(table, client);

    table.upsert(
        ROWS.formatted(99, 0, KEYS, 7),
        TIGHT.entrySet().stream()
            .map(Object::toString)
            .filter(text -> !text.contains("clustering"))
            .toArray(String[]::new));
    LongStream.range(0, KEYS).filter(id -> id % 7 == 0).forEach(id -> expected.put(id, 99L));
    client.write(Operation.UPSERT, rows(client, 100, LongStream.of(2, 7)));

    assertBothRead(table, client);
  }

  private List<GenericRecord> rows(TableClient client, long ts, LongStream ids) {
    List<GenericRecord> rows = new ArrayList<>();
    Schema schema = client.schema();
    ids.forEach(
        id -> {
          expected.put(id, ts);
          rows.add(
              new GenericRecordBuilder(schema)
                  .set("id", id)
                  .set("ts", ts)
                  .set("city", id % 2 == 0 ? "oslo" : "lima")
                  .build());
        });
    return rows;
  }

  private void assertBothRead(HudiTable table, TableClient client) throws IOException {
    List<Map.Entry<Long, Long>> ours = new ArrayList<>();
    client
        .read(Query.snapshot())
        .forEach(row -> ours.add(Map.entry((Long) row.get("id"), (Long) row.get("ts"))));
    assertThat(ours).containsExactlyInAnyOrderElementsOf(expected.entrySet());
    for (String listing : LISTINGS) {
      assertThat(rowsOf(table, listing))
          .as(listing)
          .map(row -> Map.entry(row.get("id").asLong(), row.get("ts").asLong()))
          .containsExactlyElementsOf(expected.entrySet());
    }
  }

  private static List<String> dataFiles(Table table) {
    return filesBelow(table.storage(), "city=oslo").stream()
        .filter(name -> name.endsWith(".parquet"))
        .toList();
  }
}

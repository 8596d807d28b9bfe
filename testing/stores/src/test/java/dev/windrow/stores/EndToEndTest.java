package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.interop.Hudi;
import dev.windrow.interop.HudiRelease;
import dev.windrow.interop.HudiTable;
import dev.windrow.interop.Outcome;
import dev.windrow.interop.Windrow;
import dev.windrow.table.Table;
import dev.windrow.table.TableSettings;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.TimelineInstant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Hudi writes a table on remote storage, Windrow is killed in the middle of its commit and run
 * again, and Hudi judges each stage. {@code -Dwindrow.hudi=V0_15_0} chooses another release, and
 * {@code -Dwindrow.table.version=6} an older format.
 */
class EndToEndTest {
  private static final List<String> LISTINGS =
      List.of("hoodie.metadata.enable=true", "hoodie.metadata.enable=false");
  private static final String ROWS =
      "select id, bigint(%d), if(id %% 2 = 0, 'oslo', 'lima') from range(%d, %d, %d, 1)";

  private static Map<String, String> hadoop;
  private static Hudi hudi;

  @TempDir Path folder;

  @BeforeAll
  static void startHudi() throws Exception {
    hadoop = new HashMap<>(SeaweedFs.shared().hadoopSettings());
    hadoop.put("dfs.replication", "1");
    hudi =
        Hudi.withHadoop(HudiRelease.valueOf(System.getProperty("windrow.hudi", "V1_2_0")), hadoop);
  }

  @AfterAll
  static void stopHudi() throws IOException {
    hudi.close();
  }

  @Test
  @Tag("thorough")
  void onHdfs() throws Exception {
    Configuration configuration = new Configuration();
    configuration.set("dfs.datanode.hostname", "127.0.0.1");
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(configuration, folder.resolve("hdfs").toFile())
            .numDataNodes(1)
            .build()) {
      cluster.waitActive();
      survivesAKillInMidCommit("hdfs://127.0.0.1:" + cluster.getNameNodePort() + "/rides");
    }
  }

  @Test
  void onS3() throws Exception {
    String location = SeaweedFs.shared().newLocation();

    survivesAKillInMidCommit(location);

    assertThat(SeaweedFs.shared().openUploads(location)).isEmpty();
  }

  @Test
  void secretThatTheServerRefusesIsNeverPrinted() throws Exception {
    String wrong = "not/the+secret";

    Outcome refused =
        Windrow.run(
            "doctor",
            SeaweedFs.shared().newLocation(),
            "--verbose",
            "--config",
            settingsFile(),
            "--set",
            "windrow.hadoop.fs.s3a.secret.key=" + wrong);

    assertThat(refused.status()).isOne();
    assertThat(refused.output() + refused.errors())
        .contains("permission denied")
        .doesNotContain(wrong, SeaweedFs.SECRET_KEY);
  }

  private void survivesAKillInMidCommit(String location) throws Exception {
    int version = Integer.getInteger("windrow.table.version", hudi.release().tableVersion());
    HudiTable table =
        new HudiTable(
                hudi,
                location,
                "hoodie.write.table.version=" + version,
                "hoodie.write.auto.upgrade=false")
            .create(
                "id bigint, ts bigint, city string",
                "partitioned by (city) tblproperties (primaryKey='id', preCombineField='ts', hoodie.write.table.version='%d')"
                    .formatted(version));
    table.bulkInsert(ROWS.formatted(1, 0, 100, 1));
    table.bulkInsert(ROWS.formatted(1, 100, 200, 1));
    List<ObjectNode> before = rowsOf(table, LISTINGS.get(0));
    Table files = new BareTable(location, hadoop).open(Map.of());
    Storage storage = files.storage();
    int logs = storage.list(".hoodie/metadata/files").size();
    assertThat(before).hasSize(200);
    assertThat(files.version().number()).isEqualTo(version);

    Outcome killed =
        Windrow.runUnless(
            () -> storage.list(".hoodie/metadata/files").size() > logs,
            "cluster",
            location,
            "--config",
            settingsFile());

    assertThat(killed.wasKilled()).as(killed.errors()).isTrue();
    assertThat(files.readTimeline().pendingWrites())
        .map(TimelineInstant::state)
        .containsExactly(State.INFLIGHT);
    assertThat(rowsOf(table, LISTINGS.get(0))).isEqualTo(before);

    Outcome resumed =
        Windrow.succeed(
            "run", "--table", location, "--until-idle", "--verbose", "--config", settingsFile());

    assertThat(resumed.output() + resumed.errors()).doesNotContain(SeaweedFs.SECRET_KEY);
    assertThat(files.readTimeline().pendingWrites()).isEmpty();
    assertThat(filesBelow(storage, ".hoodie/.windrow")).isEmpty();
    assertThat(filesBelow(storage, "city=oslo"))
        .filteredOn(name -> name.endsWith(".parquet"))
        .hasSize(3);
    for (String listing : LISTINGS) {
      assertThat(rowsOf(table, listing)).as(listing).isEqualTo(before);
    }
    assertThat(table.query("select distinct _hoodie_file_name from $table", LISTINGS.get(0)))
        .hasSize(2);

    table.upsert(ROWS.formatted(2, 0, 200, 7));

    assertThat(rowsOf(table, LISTINGS.get(0)))
        .map(row -> List.of(row.get("id").asInt(), row.get("ts").asInt()))
        .isEqualTo(
            IntStream.range(0, 200).mapToObj(id -> List.of(id, id % 7 == 0 ? 2 : 1)).toList());
  }

  private static List<ObjectNode> rowsOf(HudiTable table, String listing) throws IOException {
    return table.rows(listing).stream()
        .map(row -> row.<ObjectNode>without("_hoodie_file_name"))
        .sorted(Comparator.comparing(row -> row.get("id").asLong()))
        .toList();
  }

  private static List<String> filesBelow(Storage storage, String folder) {
    return storage.list(folder).stream()
        .flatMap(
            entry ->
                entry.isFolder()
                    ? filesBelow(storage, folder + "/" + entry.name()).stream()
                    : Stream.of(entry.name()))
        .toList();
  }

  private Path settingsFile() throws IOException {
    List<String> lines = new ArrayList<>(List.of("windrow.lease=5s"));
    hadoop.forEach((key, value) -> lines.add(TableSettings.HADOOP_PREFIX + key + "=" + value));
    return Files.write(folder.resolve("windrow.properties"), lines);
  }
}

package dev.windrow.stores;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.interop.Hudi;
import dev.windrow.interop.HudiRelease;
import dev.windrow.interop.HudiTable;
import dev.windrow.interop.SeaweedFs;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests with a Hudi that reaches HDFS and S3. {@code -Dwindrow.hudi=V0_15_0} chooses another
 * release, and {@code -Dwindrow.table.version=6} an older format.
 */
abstract class JudgedByHudi {
  static final List<String> LISTINGS =
      List.of("hoodie.metadata.enable=true", "hoodie.metadata.enable=false");
  static final String ROWS =
      "select id, bigint(%d), if(id %% 2 = 0, 'oslo', 'lima') from range(%d, %d, %d, 1)";

  static Map<String, String> hadoop;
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

  /** What is done with a table's location. */
  interface Scenario {
    void run(String location) throws Exception;
  }

  void onHdfs(Scenario scenario) throws Exception {
    Configuration configuration = new Configuration();
    configuration.set("dfs.datanode.hostname", "127.0.0.1");
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(configuration, folder.resolve("hdfs").toFile())
            .numDataNodes(1)
            .build()) {
      cluster.waitActive();
      scenario.run("hdfs://127.0.0.1:" + cluster.getNameNodePort() + "/rides");
    }
  }

  static int tableVersion() {
    return Integer.getInteger("windrow.table.version", hudi.release().tableVersion());
  }

  static HudiTable create(String location, String type, String... settings) throws IOException {
    List<String> all = new ArrayList<>(List.of(settings));
    all.addAll(
        List.of("hoodie.write.table.version=" + tableVersion(), "hoodie.write.auto.upgrade=false"));
    return new HudiTable(hudi, location, all.toArray(String[]::new))
        .create(
            "id bigint, ts bigint, city string",
            "partitioned by (city) tblproperties (type='%s', primaryKey='id', preCombineField='ts', hoodie.write.table.version='%d')"
                .formatted(type, tableVersion()));
  }

  static List<ObjectNode> rowsOf(HudiTable table, String listing) throws IOException {
    return table.rows(listing).stream()
        .map(row -> row.<ObjectNode>without("_hoodie_file_name"))
        .sorted(Comparator.comparing(row -> row.get("id").asLong()))
        .toList();
  }

  static List<String> filesBelow(Storage storage, String folder) {
    return storage.list(folder).stream()
        .flatMap(
            entry ->
                entry.isFolder()
                    ? filesBelow(storage, folder + "/" + entry.name()).stream()
                    : Stream.of(entry.name()))
        .toList();
  }

  Path settingsFile() throws IOException {
    List<String> lines = new ArrayList<>(List.of("windrow.lease=5s"));
    hadoop.forEach((key, value) -> lines.add(TableSettings.HADOOP_PREFIX + key + "=" + value));
    return Files.write(folder.resolve("windrow.properties"), lines);
  }
}

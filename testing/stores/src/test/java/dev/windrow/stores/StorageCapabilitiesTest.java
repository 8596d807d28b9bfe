package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.TableSpec;
import dev.windrow.embedded.EmbeddedClient;
import dev.windrow.interop.SeaweedFs;
import dev.windrow.planner.worker.Planner;
import dev.windrow.services.compaction.LogCompaction;
import dev.windrow.table.Table;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.Storages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.SchemaBuilder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is refused follows from what the storage can do, however its location is spelt. */
class StorageCapabilitiesTest {
  private static final String MOUNT = "fs.viewfs.mounttable.lake.link./data";

  @TempDir Path folder;

  @Test
  void logCompactionOfVersionSixIsRefusedOnEachWayToHdfs() throws IOException {
    Configuration configuration = new Configuration();
    configuration.set("dfs.datanode.hostname", "127.0.0.1");
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(configuration, folder.toFile()).numDataNodes(1).build()) {
      cluster.waitActive();
      String hdfs = "hdfs://127.0.0.1:" + cluster.getNameNodePort();
      String web = "webhdfs://127.0.0.1:" + cluster.getNameNode().getHttpAddress().getPort();
      Map<String, String> hadoop =
          Map.of("dfs.replication", "1", "fs.defaultFS", hdfs, MOUNT, hdfs + "/data");
      createVersionSix(hdfs + "/data/t", hadoop);

      for (String server : List.of(hdfs, "hdfs://", web, "viewfs://lake")) {
        Table table = SampleTable.tables(hadoop).open(server + "/data/t");

        table.storage().requireAtomicCreate();
        assertThatThrownBy(() -> checkLogCompaction(table), "%s", server)
            .hasMessageContaining("may append to the new log file");
      }
    }
  }

  @Test
  void logCompactionOfVersionSixIsServedOnS3AndLocalDisks() {
    Map<String, String> hadoop = SeaweedFs.shared().hadoopSettings();
    for (String location : List.of(SeaweedFs.shared().newLocation(), folder.toString())) {
      createVersionSix(location, hadoop);
      Table table = SampleTable.tables(hadoop).open(location);

      assertThat(table.storage().supports(Capability.APPEND)).isFalse();
      assertThatCode(() -> checkLogCompaction(table)).doesNotThrowAnyException();
    }
  }

  @Test
  void mountThatLeadsToAnotherKindOfStorageIsNotTakenForHdfs() {
    Storage mounted = Storages.at("viewfs://lake/data/t", Map.of(MOUNT, "file://" + folder));

    assertThatThrownBy(mounted::requireAtomicCreate).hasMessageContaining("no atomic way");
  }

  private static void checkLogCompaction(Table table) {
    new Planner(table, new LogCompaction()).proposer().check(table.readTimeline());
  }

  private static void createVersionSix(String location, Map<String, String> hadoop) {
    Map<String, String> settings = new HashMap<>();
    settings.put("hoodie.write.table.version", "6");
    settings.put("hoodie.datasource.write.table.type", "MERGE_ON_READ");
    hadoop.forEach((key, value) -> settings.put(TableSettings.HADOOP_PREFIX + key, value));
    EmbeddedClient.create(
        location,
        TableSpec.of(SchemaBuilder.record("row").fields().requiredLong("id").endRecord(), "id"),
        settings);
  }
}

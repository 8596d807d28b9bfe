package dev.windrow.bridge;

import dev.windrow.table.storage.Storage;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.JavaHoodieBackedTableMetadataWriter;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/**
 * Gives a scratch table the metadata table that Spark would. The launcher's training updates it, so
 * that the class archive has what a real commit loads. It takes no lock, and is for no other use.
 */
public final class TrainingMetadataTable {
  private TrainingMetadataTable() {}

  /** The table is on local disk, and has a commit. */
  public static void addTo(Storage table) throws Exception {
    HudiRuntime.prepare();
    HadoopStorageConfiguration storage = new HadoopStorageConfiguration(new Configuration());
    Properties settings = new Properties();
    settings.putAll(
        HoodieTableMetaClient.builder()
            .setConf(storage)
            .setBasePath(table.location())
            .build()
            .getTableConfig()
            .getProps());
    settings.setProperty("hoodie.embed.timeline.server", "false");
    settings.setProperty("hoodie.metadata.enable", "true");
    settings.setProperty("hoodie.metadata.index.column.stats.enable", "true");
    HoodieWriteConfig config =
        HoodieWriteConfig.newBuilder()
            .withEngineType(EngineType.JAVA)
            .withPath(table.location())
            .withProperties(settings)
            .build();
    JavaHoodieBackedTableMetadataWriter.create(
            storage, config, new HoodieJavaEngineContext(storage), Option.empty())
        .close();
  }
}

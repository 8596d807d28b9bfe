package dev.windrow.bench;

import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.JavaHoodieBackedTableMetadataWriter;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** Has Hudi's Java client give a table a metadata table that lists its files. */
final class AddMetadataTable {
  private AddMetadataTable() {}

  /** Takes a table. */
  public static void main(String[] arguments) throws Exception {
    HadoopStorageConfiguration storage = new HadoopStorageConfiguration(new Configuration());
    Properties settings = new Properties();
    settings.putAll(
        HoodieTableMetaClient.builder()
            .setConf(storage)
            .setBasePath(arguments[0])
            .build()
            .getTableConfig()
            .getProps());
    // Hudi's timeline server would listen on every interface.
    settings.setProperty("hoodie.embed.timeline.server", "false");
    settings.setProperty("hoodie.metadata.enable", "true");
    HoodieWriteConfig config =
        HoodieWriteConfig.newBuilder()
            .withEngineType(EngineType.JAVA)
            .withPath(arguments[0])
            .withProperties(settings)
            .build();
    JavaHoodieBackedTableMetadataWriter.create(
            storage, config, new HoodieJavaEngineContext(storage), Option.empty())
        .close();
    System.exit(0);
  }
}

package dev.windrow.bench;

import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** Has Hudi's Java client plan, cluster and commit, on the Parquet and Hadoop that Windrow has. */
final class OnJavaClient {
  private OnJavaClient() {}

  /** Takes a {@link Work} and a table. */
  public static void main(String[] arguments) throws Exception {
    HadoopStorageConfiguration storage = new HadoopStorageConfiguration(new Configuration());
    HoodieTableMetaClient table =
        HoodieTableMetaClient.builder().setConf(storage).setBasePath(arguments[1]).build();
    Properties settings = new Properties();
    settings.putAll(table.getTableConfig().getProps());
    settings.putAll(Work.valueOf(arguments[0]).settings());
    // Hudi's timeline server would listen on every interface.
    settings.setProperty("hoodie.embed.timeline.server", "false");
    settings.setProperty("hoodie.metadata.index.column.stats.enable", "true");
    HoodieWriteConfig config =
        HoodieWriteConfig.newBuilder()
            .withEngineType(EngineType.JAVA)
            .withPath(arguments[1])
            .withSchema(new TableSchemaResolver(table).getTableSchema(false).toString())
            .withProperties(settings)
            .build();
    try (HoodieJavaWriteClient<?> client =
        new HoodieJavaWriteClient<>(new HoodieJavaEngineContext(storage), config)) {
      client.cluster(client.scheduleClustering(Option.empty()).get(), true);
    }
    System.exit(0);
  }
}

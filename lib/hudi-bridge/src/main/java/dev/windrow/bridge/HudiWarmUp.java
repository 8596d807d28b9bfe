package dev.windrow.bridge;

import dev.windrow.table.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.hudi.common.model.HoodieFailedWritesCleaningPolicy;
import org.apache.hudi.common.model.HoodieIndexMetadata;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.HoodieMetadataWriteUtils;
import org.apache.hudi.storage.HoodieStorageUtils;

/** Does the class loading and other slow work of a first update, without touching a table. */
final class HudiWarmUp {
  /** Classes of an update that bring hundreds of others with them. */
  private static final List<String> HEAVY_CLASSES =
      List.of(
          "org.apache.hudi.client.HoodieJavaTableServiceClient",
          "org.apache.hudi.client.HoodieJavaWriteClient",
          "org.apache.hudi.avro.HoodieAvroWrapperUtils",
          "org.apache.hudi.avro.model.HoodieCommitMetadata",
          "org.apache.hudi.avro.model.HoodieReplaceCommitMetadata",
          "org.apache.hudi.common.table.HoodieTableConfig",
          "org.apache.hudi.common.table.HoodieTableMetaClient",
          "org.apache.hudi.common.table.timeline.TimeGenerators",
          "org.apache.hudi.common.table.timeline.TimelineLayout",
          "org.apache.hudi.common.table.view.HoodieTableFileSystemView",
          "org.apache.hudi.common.util.ParquetUtils",
          "org.apache.hudi.io.HoodieAppendHandle",
          "org.apache.hudi.io.hfile.HFileWriterImpl",
          "org.apache.hudi.metadata.HoodieBackedTableMetadata",
          "org.apache.hudi.metadata.HoodieMetadataPayload",
          "org.apache.hudi.metadata.HoodieTableMetadataUtil",
          "org.apache.hudi.stats.ValueType",
          "org.apache.hudi.table.HoodieJavaMergeOnReadTable",
          "org.apache.parquet.format.converter.ParquetMetadataConverter",
          "org.apache.parquet.hadoop.ParquetFileReader",
          "org.apache.parquet.hadoop.metadata.ParquetMetadata");

  private HudiWarmUp() {}

  static void run() throws IOException, ClassNotFoundException {
    HudiRuntime.prepare();
    HoodieWriteConfig sample = MetadataWriterConfig.sample();
    HoodieMetadataWriteUtils.createMetadataWriteConfig(
        sample, HoodieFailedWritesCleaningPolicy.NEVER, HoodieTableVersion.NINE);
    String path = sample.getBasePath();
    WriteGuard guard = new WriteGuard(path, () -> {});
    try (TableAccess access =
        TableAccess.open(
            new LocalStorage(Path.of("/sample")),
            Map.of(),
            guard,
            new TimelineClock(ZoneOffset.UTC))) {
      HoodieStorageUtils.getStorage(path, access.configuration()).close();
    }
    HoodieIndexMetadata.fromJson("{\"indexDefinitions\":{}}");
    for (String name : HEAVY_CLASSES) {
      Class.forName(name);
    }
  }
}

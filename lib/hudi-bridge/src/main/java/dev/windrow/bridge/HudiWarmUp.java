package dev.windrow.bridge;

import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.LocalStorage;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.data.HoodieListData;
import org.apache.hudi.common.model.HoodieFailedWritesCleaningPolicy;
import org.apache.hudi.common.model.HoodieIndexMetadata;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.ColumnStatsIndexPrefixRawKey;
import org.apache.hudi.metadata.HoodieBackedTableMetadata;
import org.apache.hudi.metadata.HoodieMetadataWriteUtils;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.storage.HoodieStorageUtils;

/** Does the class loading and other slow work of a first update, without changing a table. */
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

  private static final long SMALL_INDEX_BYTES = 4 << 20;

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

  /** Only a small index on local disk is read, where a second reading costs next to nothing. */
  static void readStatistics(Storage table) throws IOException {
    String index = HoodieTableMetadataUtil.PARTITION_NAME_PARTITION_STATS;
    long bytes =
        table instanceof LocalStorage
            ? table.list(".hoodie/metadata/" + index).stream().mapToLong(StorageEntry::bytes).sum()
            : 0;
    if (bytes == 0 || bytes > SMALL_INDEX_BYTES) {
      return;
    }
    WriteGuard readOnly =
        new WriteGuard(
            table.location(),
            () -> {
              throw new WindrowException("A warm-up changes no file.");
            });
    try (TableAccess access =
            TableAccess.open(table, Map.of(), readOnly, new TimelineClock(ZoneOffset.UTC));
        HoodieBackedTableMetadata indexes =
            new HoodieBackedTableMetadata(
                new HoodieJavaEngineContext(access.configuration()),
                access.metaClient(table.location()).getStorage(),
                HoodieMetadataConfig.newBuilder().enable(true).build(),
                table.location())) {
      indexes
          .getRecordsByKeyPrefixes(
              HoodieListData.eager(
                  List.of(
                      new ColumnStatsIndexPrefixRawKey(HoodieRecord.RECORD_KEY_METADATA_FIELD))),
              index,
              false)
          .collectAsList();
    }
  }
}

package dev.windrow.stores;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.client.Operation;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableSpec;
import dev.windrow.connectors.HadoopSettings;
import dev.windrow.embedded.EmbeddedClient;
import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.interop.SeaweedFs;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.HoodieBackedTableMetadata;
import org.apache.hudi.metadata.JavaHoodieBackedTableMetadataWriter;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;
import software.amazon.awssdk.core.sync.RequestBody;

/**
 * A small merge-on-read table on disk, with work for every table service, to be copied to S3. Its
 * rows are {@link #ROWS}, from id to value.
 */
record SampleTable(Path folder) {
  static final Map<Long, Long> ROWS = Map.of(0L, 3L, 1L, 4L, 2L, 1L, 3L, 1L);

  private static final Schema SCHEMA =
      SchemaBuilder.record("row").fields().requiredLong("id").requiredLong("value").endRecord();
  private static final Map<String, String> SETTINGS =
      Map.of(
          "hoodie.table.services.enabled", "false",
          "hoodie.index.bloom.num_entries", "100",
          "hoodie.time.generator.max_expected_clock_skew_ms", "0",
          "hoodie.cleaner.commits.retained", "1",
          "windrow.clustering.size.ratio.percent", "0",
          "hoodie.keep.min.commits", "2",
          "hoodie.keep.max.commits", "3",
          "hoodie.metadata.compact.max.delta.commits", "2",
          "hoodie.write.lock.wait_time_ms", "20000",
          // No lock or heartbeat is renewed, so each run makes the same writes.
          "windrow.lease", "30m");

  /** What varies. Only an archival needs a long history, which is slow to copy. */
  record Variant(int version, boolean hasMetadataTable, boolean hasLongHistory) {}

  static SampleTable create(Path folder, Variant variant) throws Exception {
    Map<String, String> settings = new HashMap<>(SETTINGS);
    settings.put("hoodie.table.name", "sample");
    settings.put("hoodie.write.table.version", Integer.toString(variant.version()));
    settings.put("hoodie.datasource.write.table.type", "MERGE_ON_READ");
    String location = folder.toString();
    TableClient client = EmbeddedClient.create(location, TableSpec.of(SCHEMA, "id"), settings);
    client.write(Operation.BULK_INSERT, rows(1, 0, 1));
    client.write(Operation.BULK_INSERT, rows(1, 2, 3));
    if (variant.hasMetadataTable()) {
      addMetadataTable("file:" + location, variant.version());
    }
    Tables tables = tables(Map.of());
    for (int round = 0; round < (variant.hasLongHistory() ? 3 : 1); round++) {
      client.write(Operation.UPSERT, rows(3, 0));
      new TableServiceRunner(tables.open(location)).clean();
      new TableServiceRunner(tables.open(location)).run(new Compaction());
    }
    client.write(Operation.UPSERT, rows(3, 1));
    client.write(Operation.UPSERT, rows(4, 1));
    return new SampleTable(folder);
  }

  static Tables tables(Map<String, String> hadoop) {
    Map<String, String> settings = new HashMap<>(SETTINGS);
    hadoop.forEach((key, value) -> settings.put(TableSettings.HADOOP_PREFIX + key, value));
    return Tables.onRealStorage(Settings.of(settings), new HudiMetadataTable());
  }

  static List<GenericRecord> rows(long value, long... ids) {
    return LongStream.of(ids)
        .<GenericRecord>mapToObj(
            id -> new GenericRecordBuilder(SCHEMA).set("id", id).set("value", value).build())
        .toList();
  }

  /** Copies the table to a new place in the bucket, and returns that. */
  String upload() {
    String location = SeaweedFs.shared().newLocation();
    String prefix = URI.create(location).getPath().substring(1) + "/";
    try (Stream<Path> files = Files.walk(folder)) {
      files
          .parallel()
          .filter(file -> Files.isRegularFile(file) && !file.toString().endsWith(".crc"))
          .forEach(
              file ->
                  SeaweedFs.shared()
                      .client()
                      .putObject(
                          put -> put.bucket(SeaweedFs.BUCKET).key(prefix + folder.relativize(file)),
                          RequestBody.fromFile(file)));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return location;
  }

  /** The data files that Hudi's reader finds in the metadata table of a copy. */
  static List<String> listedByHudi(String location) {
    Configuration hadoop = new Configuration();
    HadoopSettings.complete(SeaweedFs.shared().hadoopSettings()).forEach(hadoop::set);
    HadoopStorageConfiguration storage = new HadoopStorageConfiguration(hadoop);
    HoodieTableMetaClient table =
        HoodieTableMetaClient.builder().setConf(storage).setBasePath(location).build();
    try (HoodieBackedTableMetadata reader =
        new HoodieBackedTableMetadata(
            new HoodieJavaEngineContext(storage),
            table.getStorage(),
            HoodieMetadataConfig.newBuilder().enable(true).build(),
            location)) {
      return reader.getAllFilesInPartition(new StoragePath(location)).stream()
          .map(file -> file.getPath().getName())
          .toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static void addMetadataTable(String location, int version) throws Exception {
    HudiMetadataTable.warmUp();
    HadoopStorageConfiguration storage = new HadoopStorageConfiguration(new Configuration());
    HoodieWriteConfig config =
        HoodieWriteConfig.newBuilder()
            .withEngineType(EngineType.JAVA)
            .withPath(location)
            .forTable("sample")
            .withWriteTableVersion(version)
            .withEmbeddedTimelineServerEnabled(false)
            .withMetadataConfig(
                HoodieMetadataConfig.newBuilder()
                    .enable(true)
                    .withMetadataIndexColumnStats(false)
                    .build())
            .build();
    JavaHoodieBackedTableMetadataWriter.create(
            storage, config, new HoodieJavaEngineContext(storage), Option.empty())
        .close();
  }
}

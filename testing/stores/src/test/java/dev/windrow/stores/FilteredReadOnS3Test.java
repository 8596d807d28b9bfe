package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.Scan;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableSpec;
import dev.windrow.embedded.EmbeddedClient;
import dev.windrow.interop.S3Proxy;
import dev.windrow.interop.SeaweedFs;
import dev.windrow.rewrite.Footers;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.storage.Storages;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilteredReadOnS3Test {
  private static final Schema SCHEMA =
      SchemaBuilder.record("row")
          .fields()
          .requiredLong("id")
          .requiredLong("n")
          .requiredBytes("noise")
          .endRecord();

  @Test
  void aLookupFetchesFewPagesAndAnExportAppearsWhole(@TempDir Path folder) throws IOException {
    TableClient local =
        EmbeddedClient.create(
            folder.toString(),
            TableSpec.of(SCHEMA, "id"),
            Map.of("hoodie.parquet.page.size", "64KiB", "hoodie.index.bloom.num_entries", "100"));
    local.write(Operation.BULK_INSERT, rows(0, 6000));
    local.write(Operation.BULK_INSERT, rows(6000, 6100));
    String location = new SampleTable(folder).upload();
    try (S3Proxy proxy = new S3Proxy()) {
      Map<String, String> settings = new HashMap<>();
      proxy
          .hadoopSettings()
          .forEach((key, value) -> settings.put(Storages.HADOOP_PREFIX + key, value));
      TableClient table = EmbeddedClient.open(location, settings);
      Function<String, List<S3Proxy.Request>> lookUp =
          filter -> {
            Scan scan = table.read(Query.snapshot().where(filter));
            List<GenericRecord> found = new ArrayList<>();
            Faults seen = new Faults();
            proxy.during(location, seen.noteAll(), () -> scan.forEach(found::add));
            assertThat(found).hasSize(1);

            return seen.hit();
          };

      assertThat(lookUp.apply("n = 6050")).as("a small file").hasSizeLessThanOrEqualTo(5);
      List<S3Proxy.Request> large = lookUp.apply("n = 3000");
      assertThat(large).hasSizeLessThanOrEqualTo(8);
      assertThat(large.stream().mapToLong(FilteredReadOnS3Test::bytesOf).sum())
          .isBetween(1L, 1L << 20);

      String outside = SeaweedFs.shared().newLocation();
      Scan scan = table.read(Query.snapshot().where("n >= 100"));
      assertThat(scan.writeParquet(outside + "/rows.parquet")).isEqualTo(6000);
      Storage exported = Storages.at(outside, proxy.hadoopSettings());
      assertThat(exported.list("")).map(StorageEntry::name).containsExactly("rows.parquet");
      assertThat(Footers.rowCount(exported, "rows.parquet")).isEqualTo(6000);
      assertThatThrownBy(() -> scan.writeParquet(outside + "/rows.parquet"))
          .hasMessageContaining("exists already");
      assertThatThrownBy(
              () -> scan.writeParquet(location.replaceFirst("^s3a:", "s3:") + "/rows.parquet"))
          .hasMessageContaining("inside the table");
      assertThat(SeaweedFs.shared().openUploads(outside)).isEmpty();
    }
  }

  /**
   * The size of the range that a request asks for, as bytes=FIRST-LAST or bytes=-COUNT. Without one
   * it wants all.
   */
  private static long bytesOf(S3Proxy.Request request) {
    String[] ends =
        request.headers().getOrDefault("range", "bytes=-" + Integer.MAX_VALUE).split("[=-]", -1);
    return Long.parseLong(ends[2]) - (ends[1].isEmpty() ? 0 : Long.parseLong(ends[1]) - 1);
  }

  private static List<GenericRecord> rows(long from, long to) {
    Random random = new Random(from);
    return LongStream.range(from, to)
        .<GenericRecord>mapToObj(
            id -> {
              byte[] noise = new byte[1000];
              random.nextBytes(noise);
              return new GenericRecordBuilder(SCHEMA)
                  .set("id", id)
                  .set("n", id)
                  .set("noise", ByteBuffer.wrap(noise))
                  .build();
            })
        .toList();
  }
}

package dev.windrow.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.stats.HoodieColumnRangeMetadata;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No filter loses a row, judged by what Hudi's reader finds in the metadata table. */
@Tag("slow")
class StatsUpdateTest {
  private static final List<String> PARTITIONS = List.of("city=a", "city=b", "city=c");

  @TempDir Path folder;
  private final Map<String, RandomRows> files = new HashMap<>();
  private final Random random = new Random(13);

  @ParameterizedTest
  @ValueSource(ints = {6, 8, 9})
  void everyValueIsFoundThroughItsFileAndItsPartition(int version) throws IOException {
    // The Java client would give a partitioned table of version 6 partition statistics too.
    HudiTable table =
        HudiTable.create(folder, version, version == 6 ? "" : "city=oslo", "index.column.stats");

    write(table, begin(table), RandomRows.BEFORE);
    assertEveryValueIsFound(table, RandomRows.BEFORE, version);
    Map<String, ByteBuffer> stored = table.files();
    HudiWarmUp.readStatistics(table.target().storage());
    assertThat(table.files()).isEqualTo(stored);

    // Without partition statistics no update reads the records of older files.
    files.keySet().removeIf(file -> version == 6);
    write(table, begin(table), RandomRows.AFTER);
    assertEveryValueIsFound(table, RandomRows.AFTER, version);

    if (version == 9) {
      InstantTime undo = new InstantTime(table.metaClient().createNewInstantTime(false));
      new HudiMetadataTable().resync(table.target(), undo, PARTITIONS);
      assertEveryValueIsFound(table, RandomRows.AFTER, version);
    }
  }

  private void assertEveryValueIsFound(HudiTable table, Schema schema, int version) {
    boolean byPartition = version > 6;
    List<String> columns = schema.getFields().stream().map(Schema.Field::name).toList();
    Map<String, HoodieColumnRangeMetadata<?>> found = table.statistics("column_stats", columns);
    if (byPartition) {
      found.putAll(table.statistics("partition_stats", columns));
    }
    files.forEach(
        (path, rows) -> {
          for (Schema.Field column : schema.getFields()) {
            String[] owners = path.split("/", -1);
            HoodieColumnRangeMetadata<?> ofFile = found.get(owners[1] + " " + column.name());
            if (!byPartition && (rows.hasNaN() || rows.hasWideDecimal())) {
              assertThat(ofFile).as("a file that is never skipped").isNull();
              continue;
            }
            if (version == 8 && column.name().equals("large")) {
              assertThat(ofFile).as("a decimal too wide for the index").isNull();
              continue;
            }
            assertThat(ofFile).as("%s of %s", column.name(), path).isNotNull();
            rows.assertEveryValueIsFound(column, ofFile);
            rows.assertIsExact(column, ofFile);
            if (byPartition) {
              rows.assertEveryValueIsFound(column, found.get(owners[0] + " " + column.name()));
            }
          }
        });
  }

  private static String begin(HudiTable table) {
    HoodieTableMetaClient meta = table.metaClient();
    String time = meta.createNewInstantTime(false);
    HoodieInstant requested = meta.createNewInstant(HoodieInstant.State.REQUESTED, "commit", time);
    meta.getActiveTimeline().createNewInstant(requested);
    meta.getActiveTimeline().transitionRequestedToInflight(requested, Option.empty());
    return time;
  }

  /** Commits two base files and a log file to each partition. */
  private void write(HudiTable table, String time, Schema schema) throws IOException {
    HoodieCommitMetadata commit = new HoodieCommitMetadata();
    commit.setOperationType(WriteOperationType.UPSERT);
    commit.addMetadata("schema", schema.toString());
    for (String partition : PARTITIONS) {
      Files.createDirectories(folder.resolve(partition));
      for (String name :
          List.of("%s_0-0-0_%s.parquet", "%s_0-0-1_%s.parquet", ".%s_%s.log.1_0-0-0")) {
        HoodieWriteStat stat = new HoodieWriteStat();
        stat.setFileId(UUID.randomUUID() + "-0");
        stat.setPartitionPath(partition);
        stat.setPath(partition + "/" + name.formatted(stat.getFileId(), time));
        RandomRows rows = RandomRows.of(schema, random);
        rows.writeTo(folder.resolve(stat.getPath()), time);
        files.put(stat.getPath(), rows);
        stat.setFileSizeInBytes(Files.size(folder.resolve(stat.getPath())));
        commit.addWriteStat(partition, stat);
      }
    }
    HoodieTableMetaClient meta = table.metaClient();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    meta.getCommitMetadataSerDe().getInstantWriter(commit).get().writeToStream(bytes);
    new HudiMetadataTable()
        .recordCommit(
            table.target(),
            InstantFile.inflight(new InstantTime(time), Action.COMMIT),
            bytes.toByteArray());
    meta.getActiveTimeline()
        .saveAsComplete(
            false,
            meta.createNewInstant(HoodieInstant.State.INFLIGHT, "commit", time),
            Option.of(commit));
  }
}

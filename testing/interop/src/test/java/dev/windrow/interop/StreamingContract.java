package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.services.clustering.BucketResize;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.compaction.LogCompaction;
import dev.windrow.table.metadata.FileGroupId;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The tables of streaming users, with Hudi as the judge. Each case has Hudi write a random history,
 * and Windrow read, serve and upsert it. To save time one table has several features.
 */
abstract class StreamingContract extends StreamingTables {
  private static final String TIME = "hoodie.keygen.timebased.";
  private static final List<String> DAYS =
      List.of(
          TIME + "timestamp.type=UNIX_TIMESTAMP",
          TIME + "output.dateformat=YYYY/MM/dd",
          TIME + "timezone=Asia/Tokyo");

  StreamingContract(HudiRelease release) {
    super(release);
  }

  /** Hudi 1.0 reads a column that its partitions are made from as null. */
  private boolean readsDays() {
    return release != HudiRelease.V1_0_2;
  }

  private List<String> byDay(String... generator) {
    return readsDays() ? both(DAYS, List.of(generator)) : List.of();
  }

  @Test
  void dmsInDailyPartitions() throws Exception {
    SharedTable table =
        logged(
            Payload.DMS,
            byDay(
                WRITE + "keygenerator.class=org.apache.hudi.keygen.TimestampBasedKeyGenerator",
                WRITE + "partitionpath.field=day"));
    assertThat(table.hudi.folder().resolve(readsDays() ? "2024/03/02" : "oslo")).exists();
    serve(table, () -> table.run(new Clustering(), "windrow.clustering.size.ratio.percent=0"));
  }

  @Test
  void postgresWithTheCustomKeyGenerator() throws Exception {
    SharedTable table =
        logged(
            Payload.POSTGRES,
            byDay(
                WRITE + "keygenerator.class=org.apache.hudi.keygen.CustomKeyGenerator",
                WRITE + "partitionpath.field=city:SIMPLE,day:TIMESTAMP",
                WRITE + "hive_style_partitioning=true"));
    serve(table, () -> table.run(new Compaction()));
  }

  /** Only Hudi 1.2 has counts for single partitions. */
  @Test
  void mySqlInSortedBuckets() throws Exception {
    // Hudi caches such rules in a map that two tasks can break by filling it at once.
    List<String> counts =
        release == HudiRelease.V1_2_0
            ? List.of(
                "hoodie.bucket.index.partition.expressions=os.*,5",
                "hoodie.upsert.shuffle.parallelism=1")
            : List.of();
    SharedTable table = logged(Payload.MYSQL, both(BUCKETS, counts));
    List<FileGroupId> buckets = groupsOf(table);
    serve(
        table,
        () -> {
          table.run(new LogCompaction(), "hoodie.log.compaction.blocks.threshold=2");
          table.run(new Compaction(), "windrow.compaction.sort.columns=amount");
        });
    assertThat(groupsOf(table)).isEqualTo(buckets).hasSize(counts.isEmpty() ? 2 + 2 : 5 + 2);
  }

  @Test
  void partialUpdatesOnARingThatSplitsAndMerges() throws Exception {
    SharedTable table = logged(Payload.PARTIAL_UPDATE, RINGS);
    serve(
        table,
        () -> {
          table.run(new BucketResize(), SPLIT);
          assertThat(groupsOf(table)).hasSize(2 * 5);
          table.run(new BucketResize(), "hoodie.bucket.index.min.num.buckets=4");
          assertThat(groupsOf(table)).hasSize(2 * 4);
        });
    assertThat(groupsOf(table)).hasSize(2 * 4);
  }

  @Test
  void nonDefaultsWhoseLogsAreCompactedFirst() throws Exception {
    SharedTable table = logged(Payload.NON_DEFAULTS, List.of());
    serve(
        table,
        () -> {
          table.run(new LogCompaction(), "hoodie.log.compaction.blocks.threshold=2");
          table.run(new Compaction());
        });
  }

  @Tag("thorough")
  @ParameterizedTest
  @EnumSource
  void upsertsOnCopyOnWriteMergeAsHudis(Payload payload) throws Exception {
    SharedTable table =
        table("COPY_ON_WRITE", payload, 2, payload == Payload.PLAIN ? BUCKETS : List.of());
    table.assertBothUpsertAlike(changes.next(), folder.resolve("twin"));
  }
}

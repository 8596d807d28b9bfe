package dev.windrow.bridge;

import static org.apache.hudi.metadata.HoodieTableMetadataUtil.PARTITION_NAME_COLUMN_STATS;
import static org.apache.hudi.metadata.HoodieTableMetadataUtil.PARTITION_NAME_PARTITION_STATS;

import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.view.BaseFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;

/** The column and partition statistics that a commit or an undo gives the metadata table. */
@SuppressWarnings("rawtypes")
final class StatsUpdate {
  private StatsUpdate() {}

  /** The records for each of the two indexes that the table has. */
  static Map<String, HoodieData<HoodieRecord>> recordsOf(
      HoodieCommitMetadata commit,
      HoodieTableMetaClient table,
      HoodieTableMetadata indexes,
      int parallelRequests) {
    Set<String> present =
        HoodieTableMetadataUtil.getInflightAndCompletedMetadataPartitions(table.getTableConfig());
    if (!present.contains(PARTITION_NAME_COLUMN_STATS) || commit.getWriteStats().isEmpty()) {
      return Map.of();
    }
    FileStatsUpdate files =
        new FileStatsUpdate(
            table, HoodieSchema.parse(commit.getMetadata(HoodieCommitMetadata.SCHEMA_KEY)));
    Map<String, Map<StatsColumn, ValueRange>> written =
        files.add(commit.getWriteStats(), parallelRequests);
    if (!present.contains(PARTITION_NAME_PARTITION_STATS)) {
      return Map.of(PARTITION_NAME_COLUMN_STATS, files.records());
    }
    PartitionStatsUpdate partitions = new PartitionStatsUpdate(table, indexes, files);
    partitions.addWritten(commit, written);
    return byIndex(files, partitions);
  }

  /**
   * The statistics of partitions whose writes were undone, given the files that remain. An undone
   * write may have narrowed or deleted them, which would hide the rows that have come back.
   */
  static Map<String, HoodieData<HoodieRecord>> recordsOfRemaining(
      Map<String, Map<String, Long>> remaining,
      HoodieTableMetaClient table,
      HoodieTableMetadata indexes,
      int parallelRequests) {
    if (!table.getTableConfig().getMetadataPartitions().contains(PARTITION_NAME_PARTITION_STATS)
        || table.getCommitsTimeline().filterCompletedInstants().empty()) {
      return Map.of();
    }
    FileStatsUpdate files =
        new FileStatsUpdate(
            table,
            HoodieSchemaUtils.removeMetadataFields(
                HoodieTableMetadataUtil.tryResolveSchemaForTable(table).get()));
    PartitionStatsUpdate partitions = new PartitionStatsUpdate(table, indexes, files);
    List<HoodieWriteStat> unindexed = new ArrayList<>();
    remaining.forEach(
        (partition, sizes) -> {
          Set<String> indexed = partitions.indexedFilesIn(partition);
          for (String name : sizes.keySet()) {
            if (!indexed.contains(name) && BaseFile.parse(name, 0).isPresent()) {
              HoodieWriteStat stat = new HoodieWriteStat();
              stat.setPartitionPath(partition);
              stat.setPath(RelativePaths.join(partition, name));
              unindexed.add(stat);
            }
          }
        });
    Map<String, Map<StatsColumn, ValueRange>> read = files.add(unindexed, parallelRequests);
    remaining.forEach(
        (partition, sizes) ->
            partitions.add(
                partition, read.getOrDefault(partition, new HashMap<>()), sizes::containsKey));
    return byIndex(files, partitions);
  }

  private static Map<String, HoodieData<HoodieRecord>> byIndex(
      FileStatsUpdate files, PartitionStatsUpdate partitions) {
    return Map.of(
        PARTITION_NAME_COLUMN_STATS,
        files.records(),
        PARTITION_NAME_PARTITION_STATS,
        partitions.records());
  }
}

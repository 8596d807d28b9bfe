package dev.windrow.bridge;

import static java.util.stream.Collectors.toSet;
import static org.apache.hudi.metadata.HoodieTableMetadataUtil.PARTITION_NAME_RECORD_INDEX;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.data.HoodieListData;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.HoodieMetadataPayload;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;

/**
 * Corrects what Hudi removes from a record index when whole partitions are replaced.
 *
 * <p>Hudi removes every key of the replaced base files, also one that a log has moved to another
 * partition, which the next upsert would then add a second time. And in a partitioned index it
 * keeps the entry of a replaced key if the overwrite has that key in any other partition.
 *
 * @param partitions those that the commit replaces. A clustering replaces none.
 */
@SuppressWarnings("rawtypes")
record ReplacedKeys(Set<String> partitions) {
  static final ReplacedKeys NONE = new ReplacedKeys(Set.of());

  /** Also makes the writer's copy of the commit a drop, for which Hudi lists all replaced keys. */
  static ReplacedKeys takeFrom(HoodieCommitMetadata commit) {
    if (commit instanceof HoodieReplaceCommitMetadata replacement
        && commit.getOperationType().isInsertOverwriteOrDeletePartition()) {
      commit.setOperationType(WriteOperationType.DELETE_PARTITION);
      return new ReplacedKeys(Set.copyOf(replacement.getPartitionToReplaceFileIds().keySet()));
    }
    return NONE;
  }

  /** Leaves one update for each entry. That of a new row wins over the removal of an old one. */
  void correct(
      Map<String, HoodieData<HoodieRecord>> records,
      HoodieTableMetadata indexes,
      HoodieTableConfig table,
      HoodieWriteConfig config) {
    HoodieData<HoodieRecord> derived = records.get(PARTITION_NAME_RECORD_INDEX);
    if (derived == null || partitions.isEmpty()) {
      return;
    }
    boolean isPartitioned = config.getMetadataConfig().isRecordLevelIndexEnabled();
    List<HoodieRecord> updates =
        new ArrayList<>(
            HoodieTableMetadataUtil.reduceByKeys(derived, 1, isPartitioned).collectAsList());
    List<String> removed =
        updates.stream().filter(ReplacedKeys::isRemoval).map(HoodieRecord::getRecordKey).toList();
    if (!isPartitioned
        && !removed.isEmpty()
        && table.getMetadataPartitions().contains(PARTITION_NAME_RECORD_INDEX)) {
      Set<String> elsewhere =
          indexes
              .readRecordIndexLocationsWithKeys(HoodieListData.eager(removed))
              .collectAsList()
              .stream()
              .filter(entry -> !partitions.contains(entry.getValue().getPartitionPath()))
              .map(entry -> entry.getKey())
              .collect(toSet());
      updates.removeIf(update -> isRemoval(update) && elsewhere.contains(update.getRecordKey()));
    }
    records.put(PARTITION_NAME_RECORD_INDEX, HoodieListData.eager(updates));
  }

  private static boolean isRemoval(HoodieRecord update) {
    return !(update.getData() instanceof HoodieMetadataPayload);
  }
}

package dev.windrow.bridge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static org.apache.hudi.metadata.HoodieTableMetadataUtil.PARTITION_NAME_COLUMN_STATS;
import static org.apache.hudi.metadata.HoodieTableMetadataUtil.PARTITION_NAME_PARTITION_STATS;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hudi.avro.model.HoodieMetadataColumnStats;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.data.HoodieListData;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.metadata.ColumnStatsIndexPrefixRawKey;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;

/** One update's records for the index of partition statistics, which enclose those of the files. */
@SuppressWarnings("rawtypes")
final class PartitionStatsUpdate {
  private final HoodieTableMetaClient table;
  private final HoodieTableMetadata indexes;
  private final FileStatsUpdate files;
  private final Map<String, StatsColumn> columns;
  private final StatsRecords format;
  private final List<HoodieRecord> records = new ArrayList<>();

  PartitionStatsUpdate(
      HoodieTableMetaClient table, HoodieTableMetadata indexes, FileStatsUpdate files) {
    this.table = table;
    this.indexes = indexes;
    this.files = files;
    columns = files.columns().stream().collect(toMap(StatsColumn::name, column -> column));
    format =
        new StatsRecords(
            HoodieTableMetadataUtil.existingIndexVersionOrDefault(
                PARTITION_NAME_PARTITION_STATS, table));
  }

  /** Skips a partition whose stored ranges still hold, as they do after most table services. */
  void addWritten(HoodieCommitMetadata commit, Map<String, Map<StatsColumn, ValueRange>> written) {
    Map<String, List<HoodieMetadataColumnStats>> stored =
        read(PARTITION_NAME_PARTITION_STATS, written.keySet());
    written.forEach(
        (partition, ranges) -> {
          if (!encloses(stored.getOrDefault(partition, List.of()), ranges)) {
            Set<String> replaced =
                commit instanceof HoodieReplaceCommitMetadata replacement
                    ? Set.copyOf(
                        replacement
                            .getPartitionToReplaceFileIds()
                            .getOrDefault(partition, List.of()))
                    : Set.of();
            add(partition, ranges, file -> !replaced.contains(FSUtils.getFileIdFromFileName(file)));
          }
        });
  }

  private boolean encloses(
      List<HoodieMetadataColumnStats> stored, Map<StatsColumn, ValueRange> ranges) {
    return stored.size() == ranges.size()
        && stored.stream()
            .allMatch(
                record -> {
                  StatsColumn column = columnOf(record);
                  return !format.isOutdated(record, column)
                      && StatsRecords.decode(record, column)
                          .encloses(ranges.getOrDefault(column, ValueRange.EMPTY));
                });
  }

  /** Records a partition with these ranges, widened by each of its indexed files that stays. */
  void add(String partition, Map<StatsColumn, ValueRange> ranges, Predicate<String> stays) {
    Map<String, List<HoodieMetadataColumnStats>> indexed =
        read(PARTITION_NAME_COLUMN_STATS, List.of(partition));
    indexed.keySet().removeIf(stays.negate());
    for (HoodieMetadataColumnStats stored :
        indexed.values().stream().flatMap(List::stream).toList()) {
      StatsColumn column = columnOf(stored);
      ValueRange range = StatsRecords.decode(stored, column);
      ranges.merge(column, range, ValueRange::plus);
      files.renewIfOutdated(partition, stored, column, range);
    }
    ranges.forEach((column, range) -> records.add(format.ofPartition(partition, column, range)));
  }

  /** The names of a partition's files that have statistics. */
  Set<String> indexedFilesIn(String partition) {
    return read(PARTITION_NAME_COLUMN_STATS, List.of(partition)).keySet();
  }

  HoodieData<HoodieRecord> records() {
    return HoodieListData.eager(records);
  }

  /** An index's records for some partitions, by the file or partition that each describes. */
  private Map<String, List<HoodieMetadataColumnStats>> read(
      String index, Collection<String> partitions) {
    if (partitions.isEmpty() || !table.getTableConfig().getMetadataPartitions().contains(index)) {
      return new HashMap<>();
    }
    List<String> names = List.copyOf(columns.keySet());
    List<ColumnStatsIndexPrefixRawKey> keys =
        partitions.stream()
            .flatMap(path -> HoodieTableMetadataUtil.generateColumnStatsKeys(names, path).stream())
            .toList();
    return indexes
        .getRecordsByKeyPrefixes(HoodieListData.eager(keys), index, false)
        .collectAsList()
        .stream()
        .flatMap(
            record ->
                Optional.ofNullable(record.getData().getColumnStatMetadata().orElse(null)).stream())
        .filter(stats -> !stats.getIsDeleted() && columns.containsKey(stats.getColumnName()))
        .collect(groupingBy(HoodieMetadataColumnStats::getFileName, HashMap::new, toList()));
  }

  private StatsColumn columnOf(HoodieMetadataColumnStats stored) {
    return requireNonNull(columns.get(stored.getColumnName()));
  }
}

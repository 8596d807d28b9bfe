package dev.windrow.bridge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static org.apache.hudi.metadata.HoodieTableMetadataUtil.PARTITION_NAME_COLUMN_STATS;
import static org.apache.hudi.metadata.HoodieTableMetadataUtil.PARTITION_NAME_PARTITION_STATS;

import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.view.BaseFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.avro.model.HoodieMetadataColumnStats;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.data.HoodieListData;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.metadata.ColumnStatsIndexPrefixRawKey;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.storage.StoragePath;

/**
 * The column and partition statistics of one commit.
 *
 * <p>Hudi's data skipping has no way to say that a bound is unknown. It takes a missing one for "no
 * match" as soon as a filter names a second column, and passes over a partition that has no record.
 * So every indexed column of a file gets true bounds, if need be wide ones. Only a file without any
 * record is never skipped, and that is safe only where no partition statistics are made of them.
 */
@SuppressWarnings("rawtypes")
final class StatsUpdate {
  /** Hudi holds a log's block in memory whole, so only small logs are read side by side. */
  private static final long SMALL_LOG_BYTES = 4 << 20;

  private static final int MOST_OPEN_FILES = 16;

  private final HoodieTableMetaClient table;
  private final HoodieTableMetadata indexes;
  private final HoodieCommitMetadata commit;
  private final Map<String, StatsColumn> columns;
  private final boolean hasPartitionStats;
  private final StatsRecords fileFormat;
  private final StatsRecords partitionFormat;
  private final List<HoodieRecord> fileRecords = new ArrayList<>();
  private final List<HoodieRecord> partitionRecords = new ArrayList<>();

  private StatsUpdate(
      HoodieTableMetaClient table, HoodieTableMetadata indexes, HoodieCommitMetadata commit) {
    this.table = table;
    this.indexes = indexes;
    this.commit = commit;
    HoodieSchema schema = HoodieSchema.parse(commit.getMetadata(HoodieCommitMetadata.SCHEMA_KEY));
    fileFormat = formatOf(PARTITION_NAME_COLUMN_STATS);
    partitionFormat = formatOf(PARTITION_NAME_PARTITION_STATS);
    hasPartitionStats =
        HoodieTableMetadataUtil.getInflightAndCompletedMetadataPartitions(table.getTableConfig())
            .contains(PARTITION_NAME_PARTITION_STATS);
    Optional<List<String>> defined =
        MetadataWriterConfig.definition(table, PARTITION_NAME_COLUMN_STATS)
            .map(HoodieIndexDefinition::getSourceFields);
    // Hudi 1.x skips decimals that are too wide for a bound, but Hudi 0.15 indexes them all.
    boolean expectsAll =
        MetadataWriterConfig.definition(table, PARTITION_NAME_COLUMN_STATS).isEmpty()
            && !hasPartitionStats;
    if (table.getTableConfig().populateMetaFields()) {
      schema = HoodieSchemaUtils.addMetadataFields(schema);
    }
    columns =
        StatsColumn.indexed(schema, defined).stream()
            .filter(column -> expectsAll || fileFormat.holdsAllOf(column))
            .collect(toMap(StatsColumn::name, column -> column));
  }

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
    StatsUpdate update = new StatsUpdate(table, indexes, commit);
    Map<String, Map<StatsColumn, ValueRange>> written = update.addFiles(parallelRequests);
    if (!update.hasPartitionStats) {
      return Map.of(PARTITION_NAME_COLUMN_STATS, HoodieListData.eager(update.fileRecords));
    }
    update.addPartitions(written);
    return update.records();
  }

  /**
   * The statistics of partitions whose writes were undone, given the files that remain. An undone
   * write may have narrowed or deleted them, which would hide the rows that have come back.
   */
  static Map<String, HoodieData<HoodieRecord>> recordsOfRemaining(
      Map<String, Map<String, Long>> files,
      HoodieTableMetaClient table,
      HoodieTableMetadata indexes,
      int parallelRequests) {
    if (!table.getTableConfig().getMetadataPartitions().contains(PARTITION_NAME_PARTITION_STATS)
        || table.getCommitsTimeline().filterCompletedInstants().empty()) {
      return Map.of();
    }
    HoodieCommitMetadata unindexed = new HoodieCommitMetadata();
    unindexed.addMetadata(
        HoodieCommitMetadata.SCHEMA_KEY,
        HoodieSchemaUtils.removeMetadataFields(
                HoodieTableMetadataUtil.tryResolveSchemaForTable(table).get())
            .toString());
    StatsUpdate update = new StatsUpdate(table, indexes, unindexed);
    files.forEach(
        (partition, sizes) -> {
          Set<String> indexed =
              update.read(PARTITION_NAME_COLUMN_STATS, List.of(partition)).keySet();
          for (String name : sizes.keySet()) {
            if (!indexed.contains(name) && BaseFile.parse(name, 0).isPresent()) {
              HoodieWriteStat stat = new HoodieWriteStat();
              stat.setPartitionPath(partition);
              stat.setPath(RelativePaths.join(partition, name));
              unindexed.addWriteStat(partition, stat);
            }
          }
        });
    Map<String, Map<StatsColumn, ValueRange>> read = update.addFiles(parallelRequests);
    files.forEach(
        (partition, sizes) ->
            update.addPartition(
                partition, read.getOrDefault(partition, new HashMap<>()), sizes::containsKey));
    return update.records();
  }

  private Map<String, HoodieData<HoodieRecord>> records() {
    return Map.of(
        PARTITION_NAME_COLUMN_STATS,
        HoodieListData.eager(fileRecords),
        PARTITION_NAME_PARTITION_STATS,
        HoodieListData.eager(partitionRecords));
  }

  /** Returns the ranges of the commit's rows in each partition. */
  private Map<String, Map<StatsColumn, ValueRange>> addFiles(int parallelRequests) {
    Map<String, Map<StatsColumn, ValueRange>> written = new HashMap<>();
    List<HoodieWriteStat> stats = commit.getWriteStats();
    boolean hasLargeLogs =
        stats.stream()
            .anyMatch(
                stat ->
                    FSUtils.isLogFile(pathOf(stat).getName())
                        && stat.getFileSizeInBytes() > SMALL_LOG_BYTES);
    // The table's lock is held meanwhile, so a round trip for each file would hold up writers.
    Iterator<Map<StatsColumn, ValueRange>> read =
        new ParallelRequests(
                hasLargeLogs
                    ? 1
                    : Math.min(
                        Math.max(parallelRequests, Runtime.getRuntime().availableProcessors()),
                        MOST_OPEN_FILES))
            .map(stats, this::rangesOf)
            .iterator();
    for (HoodieWriteStat stat : stats) {
      String partition = stat.getPartitionPath();
      StoragePath path = pathOf(stat);
      Map<StatsColumn, ValueRange> ranges = read.next();
      if (!hasPartitionStats && !canBeBounded(ranges)) {
        continue;
      }
      ranges.replaceAll((column, range) -> fileFormat.forEveryReader(column, range.withoutNaN()));
      ranges.forEach(
          (column, range) -> {
            fileRecords.add(fileFormat.ofFile(partition, path.getName(), column, range));
            written
                .computeIfAbsent(partition, first -> new HashMap<>())
                .merge(column, range, ValueRange::plus);
          });
    }
    return written;
  }

  private Map<StatsColumn, ValueRange> rangesOf(HoodieWriteStat stat) {
    List<StatsColumn> wanted = List.copyOf(columns.values());
    StoragePath path = pathOf(stat);
    try {
      return FSUtils.isLogFile(path.getName())
          ? LogFileRanges.read(table.getStorage(), path, wanted)
          : BaseFileRanges.read(
              table.getStorageConf().unwrapAs(Configuration.class), new Path(path.toUri()), wanted);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private StoragePath pathOf(HoodieWriteStat stat) {
    return new StoragePath(table.getBasePath(), stat.getPath());
  }

  private boolean canBeBounded(Map<StatsColumn, ValueRange> ranges) {
    return ranges.entrySet().stream()
        .allMatch(
            entry ->
                !entry.getValue().mayHoldNaN()
                    && fileFormat.holds(entry.getKey(), entry.getValue()));
  }

  /** Skips a partition whose stored ranges still hold, as they do after most table services. */
  private void addPartitions(Map<String, Map<StatsColumn, ValueRange>> written) {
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
            addPartition(
                partition, ranges, file -> !replaced.contains(FSUtils.getFileIdFromFileName(file)));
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
                  return !partitionFormat.isOutdated(record, column)
                      && StatsRecords.decode(record, column)
                          .encloses(ranges.getOrDefault(column, ValueRange.EMPTY));
                });
  }

  /**
   * Records a partition with these ranges, widened by each of its indexed files that stays. A
   * file's record from before a change of type is written anew, since Hudi would only cast it.
   */
  private void addPartition(
      String partition, Map<StatsColumn, ValueRange> ranges, Predicate<String> stays) {
    Map<String, List<HoodieMetadataColumnStats>> files =
        read(PARTITION_NAME_COLUMN_STATS, List.of(partition));
    files.keySet().removeIf(stays.negate());
    for (HoodieMetadataColumnStats stored :
        files.values().stream().flatMap(List::stream).toList()) {
      StatsColumn column = columnOf(stored);
      ValueRange range = StatsRecords.decode(stored, column);
      ranges.merge(column, range, ValueRange::plus);
      if (fileFormat.isOutdated(stored, column)) {
        HoodieRecord converted = fileFormat.ofFile(partition, stored.getFileName(), column, range);
        // Hudi merges a record with the stored one unless it is marked as a tight bound.
        StatsRecords.statsOf(converted).setIsTightBound(true);
        fileRecords.add(converted);
      }
    }
    ranges.forEach(
        (column, range) ->
            partitionRecords.add(partitionFormat.ofPartition(partition, column, range)));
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

  private StatsRecords formatOf(String index) {
    return new StatsRecords(HoodieTableMetadataUtil.existingIndexVersionOrDefault(index, table));
  }
}

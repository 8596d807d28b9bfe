package dev.windrow.bridge;

import static org.apache.hudi.metadata.HoodieTableMetadataUtil.PARTITION_NAME_COLUMN_STATS;
import static org.apache.hudi.metadata.HoodieTableMetadataUtil.PARTITION_NAME_PARTITION_STATS;

import dev.windrow.table.storage.ParallelRequests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.avro.model.HoodieMetadataColumnStats;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.data.HoodieListData;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.storage.StoragePath;

/**
 * One update's records for the index of column statistics, which describes each file.
 *
 * <p>Hudi's data skipping has no way to say that a bound is unknown. It takes a missing one for "no
 * match" as soon as a filter names a second column, and passes over a partition that has no record.
 * So every indexed column of a file gets true bounds, if need be wide ones. Only a file without any
 * record is never skipped, and that is safe only where no partition statistics are made of them.
 */
@SuppressWarnings("rawtypes")
final class FileStatsUpdate {
  /** Hudi holds a log's block in memory whole, so only small logs are read side by side. */
  private static final long SMALL_LOG_BYTES = 4 << 20;

  private static final int MOST_OPEN_FILES = 16;

  private final HoodieTableMetaClient table;
  private final boolean hasPartitionStats;
  private final StatsRecords format;
  private final List<StatsColumn> columns;
  private final List<HoodieRecord> records = new ArrayList<>();

  FileStatsUpdate(HoodieTableMetaClient table, HoodieSchema schema) {
    this.table = table;
    format =
        new StatsRecords(
            HoodieTableMetadataUtil.existingIndexVersionOrDefault(
                PARTITION_NAME_COLUMN_STATS, table));
    hasPartitionStats =
        HoodieTableMetadataUtil.getInflightAndCompletedMetadataPartitions(table.getTableConfig())
            .contains(PARTITION_NAME_PARTITION_STATS);
    Optional<HoodieIndexDefinition> definition =
        MetadataWriterConfig.definition(table, PARTITION_NAME_COLUMN_STATS);
    // Hudi 1.x skips decimals that are too wide for a bound, but Hudi 0.15 indexes them all.
    boolean expectsAll = definition.isEmpty() && !hasPartitionStats;
    HoodieSchema stored =
        table.getTableConfig().populateMetaFields()
            ? HoodieSchemaUtils.addMetadataFields(schema)
            : schema;
    columns =
        StatsColumn.indexed(stored, definition.map(HoodieIndexDefinition::getSourceFields)).stream()
            .filter(column -> expectsAll || format.holdsAllOf(column))
            .toList();
  }

  /** The columns that are indexed. */
  List<StatsColumn> columns() {
    return columns;
  }

  /** Records these files, and returns the ranges of their rows in each partition. */
  Map<String, Map<StatsColumn, ValueRange>> add(List<HoodieWriteStat> stats, int parallelRequests) {
    Map<String, Map<StatsColumn, ValueRange>> written = new HashMap<>();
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
      ranges.replaceAll((column, range) -> format.forEveryReader(column, range.withoutNaN()));
      ranges.forEach(
          (column, range) -> {
            records.add(format.ofFile(partition, path.getName(), column, range));
            written
                .computeIfAbsent(partition, first -> new HashMap<>())
                .merge(column, range, ValueRange::plus);
          });
    }
    return written;
  }

  /** Writes a file's record from before a change of type anew, since Hudi would only cast it. */
  void renewIfOutdated(
      String partition, HoodieMetadataColumnStats stored, StatsColumn column, ValueRange range) {
    if (format.isOutdated(stored, column)) {
      HoodieRecord converted = format.ofFile(partition, stored.getFileName(), column, range);
      // Hudi merges a record with the stored one unless it is marked as a tight bound.
      StatsRecords.statsOf(converted).setIsTightBound(true);
      records.add(converted);
    }
  }

  HoodieData<HoodieRecord> records() {
    return HoodieListData.eager(records);
  }

  private Map<StatsColumn, ValueRange> rangesOf(HoodieWriteStat stat) {
    StoragePath path = pathOf(stat);
    try {
      return FSUtils.isLogFile(path.getName())
          ? LogFileRanges.read(table.getStorage(), path, columns)
          : BaseFileRanges.read(
              table.getStorageConf().unwrapAs(Configuration.class),
              new Path(path.toUri()),
              columns);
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
                !entry.getValue().mayHoldNaN() && format.holds(entry.getKey(), entry.getValue()));
  }
}

package dev.windrow.bridge;

import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.KeyChanges;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hudi.avro.model.HoodieCleanMetadata;
import org.apache.hudi.avro.model.HoodieRollbackMetadata;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFailedWritesCleaningPolicy;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.metadata.HoodieBackedTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.metadata.JavaHoodieBackedTableMetadataWriter;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.storage.StoragePath;

/** Hudi's metadata writer for one update, made safe to repeat after a kill at any point. */
final class MetadataWriter extends JavaHoodieBackedTableMetadataWriter {
  /** Version 6 appends this to a rollback's time to name the metadata table's own rollback. */
  private static final String ROLLBACK_SUFFIX = "006";

  private final TimelineClock clock;
  private final int parallelRequests;
  private KeyChanges keyChanges = KeyChanges.NONE;
  private ReplacedKeys replacedKeys = ReplacedKeys.NONE;

  @SuppressWarnings("rawtypes")
  private Map<String, HoodieData<HoodieRecord>> statistics = Map.of();

  private MetadataWriter(TableAccess access, HoodieWriteConfig config) {
    super(
        access.configuration(),
        config,
        HoodieFailedWritesCleaningPolicy.NEVER,
        new HoodieJavaEngineContext(access.configuration()),
        Option.empty());
    clock = access.clock();
    parallelRequests = access.parallelRequests();
  }

  static MetadataWriter open(TableAccess access, HoodieTableMetaClient table) throws IOException {
    HoodieTableMetaClient metadataTable = existingMetadataTable(access, table);
    MetadataWriter writer =
        new MetadataWriter(
            access,
            MetadataWriterConfig.of(table, metadataTable.getTableConfig().getTableVersion()));
    if (!writer.isInitialized()) {
      writer.close();
      throw new TransientException("Hudi could not open it");
    }
    if (writer.isVersionSix()) {
      // Only markers tell which logs a killed update wrote. Blocks that no rollback block cancels
      // would come alive when a later update completes under the same instant.
      writer.metadataWriteConfig.setValue(HoodieWriteConfig.ROLLBACK_USING_MARKERS_ENABLE, "true");
    }
    return writer;
  }

  /** Hudi's writer would replace a missing or empty metadata table with a new one. */
  private static HoodieTableMetaClient existingMetadataTable(
      TableAccess access, HoodieTableMetaClient table) throws IOException {
    String location = HoodieTableMetadata.getMetadataTableBasePath(table.getBasePath().toString());
    if (table.getTableConfig().isMetadataTableAvailable()
        && table.getStorage().exists(new StoragePath(location))) {
      HoodieTableMetaClient found = access.metaClient(location);
      if (!found.getActiveTimeline().filterCompletedInstants().empty()) {
        return found;
      }
    }
    throw new WindrowException("it is missing or empty. One write by Hudi builds it again.");
  }

  void recordCommit(InstantFile inflight, byte[] bytes, KeyChanges keys) throws IOException {
    Action completed = inflight.action().completesAs();
    HoodieCommitMetadata commit =
        completed == Action.REPLACE_COMMIT
            ? decode(inflight.time(), completed, bytes, HoodieReplaceCommitMetadata.class)
            : decode(inflight.time(), completed, bytes, HoodieCommitMetadata.class);
    String time = inflight.time().text();
    undo(time, clock.now());
    statistics = StatsUpdate.recordsOf(commit, dataMetaClient, metadata, parallelRequests);
    DeltaCommitIndexInputs.markLogs(commit);
    disableHudisStatistics(commit);
    keyChanges = keys;
    replacedKeys = ReplacedKeys.takeFrom(commit);
    update(commit, time);
  }

  @Override
  @SuppressWarnings("rawtypes")
  protected void commit(String time, Map<String, HoodieData<HoodieRecord>> records) {
    Map<String, HoodieData<HoodieRecord>> all =
        new HashMap<>(
            DeltaCommitIndexInputs.withKeyChanges(keyChanges, records, time, dataWriteConfig));
    replacedKeys.correct(all, metadata, dataMetaClient.getTableConfig(), dataWriteConfig);
    all.putAll(statistics);
    super.commit(time, all);
  }

  /**
   * Stops Hudi from computing the statistics that {@link StatsUpdate} replaces. This edits only the
   * writer's copies of the commit and of the properties.
   */
  private void disableHudisStatistics(HoodieCommitMetadata commit) {
    commit.getWriteStats().forEach(stat -> stat.setRecordsStats(Map.of()));
    HoodieTableConfig properties = dataMetaClient.getTableConfig();
    Set<String> indexes = new HashSet<>(properties.getMetadataPartitions());
    indexes.remove(HoodieTableMetadataUtil.PARTITION_NAME_PARTITION_STATS);
    properties.setValue(HoodieTableConfig.TABLE_METADATA_PARTITIONS, String.join(",", indexes));
  }

  void recordClean(InstantTime clean, byte[] bytes) throws IOException {
    undo(clean.text(), clock.now());
    update(decode(clean, Action.CLEAN, bytes, HoodieCleanMetadata.class), clean.text());
  }

  void discard(InstantTime pending) {
    undo(pending.text(), clock.now());
  }

  @SuppressWarnings("rawtypes")
  void resync(InstantTime undo, Storage storage, List<String> partitions) throws IOException {
    String time = undo.text();
    undo(time, clock.now());
    FilesResync files = FilesResync.read(storage, dataMetaClient, metadata, isVersionSix());
    Map<String, HoodieData<HoodieRecord>> records =
        files.records(engineContext, dataWriteConfig, enabledPartitionTypes, time);
    StatsUpdate.recordsOfRemaining(
            files.remainingIn(partitions), dataMetaClient, metadata, parallelRequests)
        .forEach((index, more) -> records.merge(index, more, HoodieData::union));
    if (dataMetaClient
        .getTableConfig()
        .isMetadataPartitionAvailable(MetadataPartitionType.RECORD_INDEX)) {
      records.put(
          HoodieTableMetadataUtil.PARTITION_NAME_RECORD_INDEX,
          new RecordIndexResync(engineContext, dataMetaClient, dataWriteConfig)
              .records(metadata, files.remainingIn(partitions)));
    }
    commit(time, records);
  }

  void tidy() {
    new MetadataTableServices(getWriteClient(), metadataMetaClient, clock, isVersionSix()).run();
  }

  void recordRollback(InstantTime rollback, byte[] bytes) throws IOException {
    HoodieRollbackMetadata undone =
        decode(rollback, Action.ROLLBACK, bytes, HoodieRollbackMetadata.class);
    String time = rollback.text();
    String target = undone.getCommitsRollback().get(0);
    if (!isVersionSix()) {
      undo(target, time);
      return;
    }
    // A version 6 rollback can add log files to the table, so it has a deltacommit of its own.
    undo(time, clock.now());
    commit(
        time,
        HoodieTableMetadataUtil.convertMetadataToRecords(
            engineContext, dataMetaClient, undone, time));
    undo(target, time + ROLLBACK_SUFFIX);
  }

  /**
   * Removes whatever an earlier update left under an instant. That includes a rollback of it that
   * was cut short: Hudi would resume that later, and so undo the update that follows this call.
   */
  private void undo(String time, String preferredRollbackTime) {
    HoodieTimeline timeline = metadataMetaClient.reloadActiveTimeline();
    if (timeline.getDeltaCommitTimeline().containsInstant(time) || isBeingRolledBack(time)) {
      boolean taken =
          timeline
              .getInstantsAsStream()
              .anyMatch(instant -> instant.requestedTime().equals(preferredRollbackTime));
      rollBack(time, taken ? clock.now() : preferredRollbackTime);
    }
  }

  private boolean isBeingRolledBack(String time) {
    return !metadataMetaClient.getActiveTimeline().filterPendingRollbackTimeline().empty()
        && getWriteClient()
            .getTableServiceClient()
            .getPendingRollbackInfo(metadataMetaClient, time, false)
            .isPresent();
  }

  // The overload that is not deprecated draws a time from a counter that all zones share.
  @SuppressWarnings("deprecation")
  private void rollBack(String time, String rollbackTime) {
    if (!getWriteClient().rollback(time, rollbackTime)) {
      throw new TransientException("Hudi did not roll back its deltacommit " + time);
    }
    // The reader keeps the listing it first saw, with the files that the rollback has deleted.
    metadata.close();
    metadata =
        new HoodieBackedTableMetadata(
            engineContext,
            dataMetaClient.getStorage(),
            dataWriteConfig.getMetadataConfig(),
            dataWriteConfig.getBasePath(),
            true);
    metadataMetaClient = metadata.getMetadataMetaClient();
  }

  private <T> T decode(InstantTime time, Action action, byte[] bytes, Class<T> type)
      throws IOException {
    HoodieInstant instant =
        dataMetaClient.createNewInstant(HoodieInstant.State.INFLIGHT, action.word(), time.text());
    return dataMetaClient
        .getCommitMetadataSerDe()
        .deserialize(instant, new ByteArrayInputStream(bytes), () -> false, type);
  }

  private boolean isVersionSix() {
    return metadataWriteConfig.getWriteVersion().lesserThan(HoodieTableVersion.EIGHT);
  }

  @Override
  public void close() {
    try {
      super.close();
    } catch (Exception failure) {
      throw new HoodieException("Cannot close the metadata writer", failure);
    }
  }
}

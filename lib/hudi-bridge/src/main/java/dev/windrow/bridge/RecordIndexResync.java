package dev.windrow.bridge;

import dev.windrow.table.storage.RelativePaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.data.HoodieListData;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordGlobalLocation;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.HoodieBackedTableMetadata;
import org.apache.hudi.metadata.HoodieMetadataPayload;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/**
 * Makes the record index agree with the rows of some partitions. It compares the two, so the result
 * does not depend on which writes were undone, or on how far an earlier run came.
 */
@SuppressWarnings("rawtypes")
record RecordIndexResync(
    HoodieEngineContext engine, HoodieTableMetaClient table, HoodieWriteConfig config) {
  /** A key as the index tells it from others. A global index has no partition in it. */
  private record Key(String scope, String key) {}

  /** The index's changes, given the sizes of each partition's files. */
  HoodieData<HoodieRecord> records(
      HoodieBackedTableMetadata indexes, Map<String, Map<String, Long>> files) throws IOException {
    Map<Key, FileSlice> unindexed = keysIn(files);
    Set<String> partitions = files.keySet();
    List<HoodieRecord> changes = new ArrayList<>();
    for (Pair<String, HoodieRecordGlobalLocation> entry :
        indexes
            .readRecordIndexLocations(slices -> slices)
            .filter((key, location) -> partitions.contains(location.getPartitionPath()))
            .collectAsList()) {
      String partition = entry.getValue().getPartitionPath();
      Key key = keyOf(partition, entry.getKey());
      FileSlice slice = unindexed.get(key);
      if (slice == null) {
        changes.add(
            HoodieMetadataPayload.createRecordIndexDelete(key.key, partition, isPartitioned()));
      } else if (slice.getPartitionPath().equals(partition)
          && slice.getFileId().equals(entry.getValue().getFileId())) {
        unindexed.remove(key);
      }
    }
    unindexed.forEach(
        (key, slice) ->
            changes.add(
                HoodieMetadataPayload.createRecordIndexUpdate(
                    key.key,
                    slice.getPartitionPath(),
                    slice.getFileId(),
                    slice.getBaseInstantTime(),
                    config.getWritesFileIdEncoding())));
    return HoodieListData.eager(changes);
  }

  private Map<Key, FileSlice> keysIn(Map<String, Map<String, Long>> files) throws IOException {
    Map<Key, FileSlice> keys = new HashMap<>();
    Option<HoodieSchema> schema = HoodieTableMetadataUtil.tryResolveSchemaForTable(table);
    if (schema.isEmpty()) {
      return keys;
    }
    List<StoragePathInfo> listing = new ArrayList<>();
    files.forEach(
        (partition, sizes) ->
            sizes.forEach(
                (name, bytes) ->
                    listing.add(
                        new StoragePathInfo(
                            new StoragePath(
                                table.getBasePath(), RelativePaths.join(partition, name)),
                            bytes,
                            false,
                            (short) 0,
                            0,
                            0))));
    HoodieTimeline writes =
        table.getActiveTimeline().getWriteTimeline().filterCompletedAndCompactionInstants();
    String latest = writes.lastInstant().get().requestedTime();
    try (HoodieTableFileSystemView view = new HoodieTableFileSystemView(table, writes, listing)) {
      for (String partition : files.keySet()) {
        for (FileSlice slice :
            view.getLatestMergedFileSlicesBeforeOrOn(partition, latest).toList()) {
          try (HoodieFileGroupReader<Object> reader = open(slice, schema.get(), latest);
              ClosableIterator<String> own = reader.getClosableKeyIterator()) {
            own.forEachRemaining(key -> keys.put(keyOf(partition, key), slice));
          }
        }
      }
    }
    return keys;
  }

  /** Reads the slice's keys after merging its logs, as Hudi does to build the index. */
  private HoodieFileGroupReader<Object> open(FileSlice slice, HoodieSchema schema, String latest) {
    HoodieTableConfig properties = table.getTableConfig();
    return HoodieFileGroupReader.newBuilder()
        .withReaderContext(engine.getReaderContextFactory(table).getContext())
        .withHoodieTableMetaClient(table)
        .withFileSlice(slice)
        .withLatestCommitTime(latest)
        .withDataSchema(schema)
        .withRequestedSchema(
            properties.populateMetaFields()
                ? HoodieSchemaUtils.getRecordKeySchema()
                : HoodieSchemaUtils.projectSchema(
                    schema, List.of(properties.getRecordKeyFields().get())))
        .withShouldUseRecordPosition(false)
        .withProps(properties.getProps())
        .build();
  }

  private Key keyOf(String partition, String key) {
    return new Key(isPartitioned() ? partition : "", key);
  }

  private boolean isPartitioned() {
    return config.getMetadataConfig().isRecordLevelIndexEnabled();
  }
}

package dev.windrow.bridge;

import static java.util.stream.Collectors.toMap;

import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.view.LogFile;
import dev.windrow.table.view.PartitionListings;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hudi.avro.model.HoodieCleanMetadata;
import org.apache.hudi.avro.model.HoodieCleanPartitionMetadata;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.storage.StoragePathInfo;

/**
 * How the metadata table's listing differs from storage after writes were undone.
 *
 * @param remaining by partition, the sizes of the files that the listing is to have
 * @param gone by partition, the names of listed files that no longer exist
 */
@SuppressWarnings("rawtypes")
record FilesResync(
    HoodieTableMetaClient table,
    Map<String, Map<String, Long>> remaining,
    Map<String, Map<String, Long>> added,
    Map<String, List<String>> gone) {
  /**
   * Adds only logs of version 6, whose rollback commands are new files. Any other file that is not
   * listed is a pending instant's, or one that a retried task left and that must stay hidden.
   */
  static FilesResync read(
      Storage storage, HoodieTableMetaClient table, HoodieTableMetadata indexes, boolean sharesLogs)
      throws IOException {

    FilesResync files = new FilesResync(table, new HashMap<>(), new HashMap<>(), new HashMap<>());
    List<String> partitions = indexes.getAllPartitionPaths();
    PartitionListings listings = new PartitionListings(storage);
    listings.expect(partitions);
    for (String partition : partitions.stream().sorted().toList()) {
      Set<String> listed = new TreeSet<>();
      for (StoragePathInfo file :
          indexes.getAllFilesInPartition(
              FSUtils.constructAbsolutePath(table.getBasePath(), partition))) {
        listed.add(file.getPath().getName());
      }
      Map<String, Long> sizes = new HashMap<>();
      for (StorageEntry file : listings.take(partition)) {
        if (listed.remove(file.name())) {
          sizes.put(file.name(), file.bytes());
        } else if (sharesLogs && file.bytes() > 0 && LogFile.parse(file.name(), 0).isPresent()) {
          sizes.put(file.name(), file.bytes());
          files
              .added
              .computeIfAbsent(partition, first -> new HashMap<>())
              .put(file.name(), file.bytes());
        }
      }
      files.remaining.put(partition, sizes);
      if (!listed.isEmpty()) {
        files.gone.put(partition, List.copyOf(listed));
      }
    }
    return files;
  }

  Map<String, Map<String, Long>> remainingIn(List<String> partitions) {
    return partitions.stream()
        .collect(
            toMap(
                partition -> partition, partition -> remaining.getOrDefault(partition, Map.of())));
  }

  /** Corrects the listing, and drops the statistics and bloom filters of files that are gone. */
  Map<String, HoodieData<HoodieRecord>> records(
      HoodieEngineContext engine,
      HoodieWriteConfig config,
      List<MetadataPartitionType> indexes,
      String time) {
    Map<String, HoodieCleanPartitionMetadata> deletions = new HashMap<>();
    gone.forEach(
        (partition, names) ->
            deletions.put(
                partition,
                new HoodieCleanPartitionMetadata(partition, "", names, names, List.of(), false)));
    HoodieCleanMetadata asClean = new HoodieCleanMetadata();
    asClean.setPartitionMetadata(deletions);
    Map<String, HoodieData<HoodieRecord>> records =
        new HashMap<>(
            HoodieTableMetadataUtil.convertMetadataToRecords(
                engine,
                asClean,
                time,
                table,
                config.getMetadataConfig(),
                indexes,
                1,
                Option.empty()));
    records.putAll(
        HoodieTableMetadataUtil.convertMissingPartitionRecords(
            engine, List.of(), added, gone, time));
    return records;
  }
}

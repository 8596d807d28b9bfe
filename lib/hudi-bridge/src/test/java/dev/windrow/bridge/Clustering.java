package dev.windrow.bridge;

import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.hudi.avro.model.HoodieRollbackMetadata;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieAvroPayload;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.timeline.HoodieActiveTimeline;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.apache.hudi.common.table.timeline.TimelineMetadataUtils;
import org.apache.hudi.common.util.Option;

/** An inflight clustering that replaces a partition's one file with a copy of it. */
record Clustering(
    HudiTable table, String partition, InstantTime time, String input, String fileId) {
  static Clustering start(HudiTable table, String partition) throws IOException {
    String input = table.listedFiles(partition).get(0);
    String time;
    try (HoodieJavaWriteClient<HoodieAvroPayload> client = table.client()) {
      time = client.scheduleClustering(Option.empty()).get();
    }
    HoodieActiveTimeline timeline = table.metaClient().getActiveTimeline();
    timeline.transitionClusterRequestedToInflight(timeline.lastInstant().get(), Option.empty());
    return new Clustering(table, partition, new InstantTime(time), input, "").withNewOutput();
  }

  /** The same instant, run again to another file. */
  Clustering withNewOutput() throws IOException {
    Clustering next = new Clustering(table, partition, time, input, UUID.randomUUID() + "-0");
    Path folder = table.folder().resolve(partition);
    Files.copy(folder.resolve(input), folder.resolve(next.output()));
    return next;
  }

  Clustering copyTo(Path folder) throws IOException {
    return new Clustering(table.copyTo(folder), partition, time, input, fileId);
  }

  String output() {
    return fileId + "_0-0-0_" + time + ".parquet";
  }

  String inputFileId() {
    return FSUtils.getFileId(input);
  }

  InstantFile inflight() {
    return InstantFile.inflight(time, Action.of(pending().getAction()).orElseThrow());
  }

  byte[] metadata() throws IOException {
    return encode(commit());
  }

  InstantTime rollbackTime() {
    return new InstantTime(HoodieInstantTimeGenerator.instantTimePlusMillis(time.text(), 1));
  }

  byte[] rollbackMetadata() throws IOException {
    HoodieRollbackMetadata rollback =
        TimelineMetadataUtils.convertRollbackMetadata(
            rollbackTime().text(), Option.of(0L), List.of(pending()), List.of());
    return encode(rollback);
  }

  void complete() throws IOException {
    table
        .metaClient()
        .getActiveTimeline()
        .transitionClusterInflightToComplete(false, pending(), commit());
  }

  /** Takes the instant off the table's timeline, as the end of a rollback does. */
  void remove() {
    table.metaClient().getActiveTimeline().deletePending(pending());
    table.metaClient().getActiveTimeline().deletePending(pending());
  }

  private HoodieInstant pending() {
    return table.metaClient().getActiveTimeline().filterInflightsAndRequested().lastInstant().get();
  }

  private HoodieReplaceCommitMetadata commit() throws IOException {
    HoodieWriteStat stat = new HoodieWriteStat();
    stat.setFileId(fileId);
    stat.setPartitionPath(partition);
    stat.setPath(Path.of(partition, output()).toString());
    stat.setPrevCommit("null");
    stat.setNumWrites(10);
    stat.setNumInserts(10);
    stat.setFileSizeInBytes(Files.size(table.folder().resolve(stat.getPath())));
    stat.setTotalWriteBytes(stat.getFileSizeInBytes());
    HoodieReplaceCommitMetadata commit = new HoodieReplaceCommitMetadata();
    commit.setOperationType(WriteOperationType.CLUSTER);
    commit.addMetadata("schema", HudiTable.SCHEMA.toString());
    commit.addWriteStat(partition, stat);
    commit.addReplaceFileId(partition, inputFileId());
    return commit;
  }

  private byte[] encode(Object metadata) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    table
        .metaClient()
        .getCommitMetadataSerDe()
        .getInstantWriter(metadata)
        .get()
        .writeToStream(bytes);
    return bytes.toByteArray();
  }
}

package dev.windrow.client;

import dev.windrow.rewrite.BaseFileWriter;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.OutputFile;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.WrittenFile;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.TableSupport;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.WriteTokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.avro.generic.GenericRecord;

/**
 * One commit that appends rows as new file groups, without looking for their keys. Closing it
 * before {@link #commit} leaves the table's rows as they were. Not thread-safe.
 */
public final class BulkInsert implements AutoCloseable {
  private static final long MAX_FILE_BYTES = 120L << 20;

  private record OpenFile(FileGroupId group, BaseFileWriter writer) {}

  private final Table table;
  private final TableSchema schema;
  private final RowKeys keys;
  private final RewriteSettings fileSettings;
  private final PendingCommit commit;
  private final Map<String, OpenFile> open = new TreeMap<>();
  private final List<WriteStat> written = new ArrayList<>();

  /** Puts the commit on the timeline as pending. */
  public BulkInsert(Table table) {
    Timeline timeline = table.readTimeline();
    TableSupport.require(table, timeline);
    if (table.properties().isMergeOnRead()) {
      throw new WindrowException(
          "Cannot write to %s: it is a merge-on-read table.".formatted(table.location()));
    }
    this.table = table;
    this.schema = TableSchema.current(table, timeline);
    this.keys = RowKeys.of(table);
    this.fileSettings = RewriteSettings.from(table.settings());
    this.commit = PendingCommit.begin(table);
  }

  public InstantTime time() {
    return commit.time();
  }

  /** Adds a row of the table's schema. */
  public void write(GenericRecord row) {
    String key = keys.keyOf(row);
    String partition = keys.partitionOf(row);
    OpenFile file = open.computeIfAbsent(partition, this::startFile);
    file.writer().write(key, row);
    if (file.writer().estimatedBytes() >= MAX_FILE_BYTES) {
      finish(file);
      open.remove(partition);
    }
  }

  /** Ends the open files, so that further rows go to new ones. */
  public void rollFiles() {
    open.values().forEach(this::finish);
    open.clear();
  }

  /** Makes all the rows visible at once. */
  public InstantTime commit() {
    rollFiles();
    commit.complete(
        new CommitMetadata(
            "BULK_INSERT", written, List.of(), Map.of(CommitMetadata.SCHEMA_KEY, schema.json())));
    return time();
  }

  @Override
  public void close() {
    try (commit) {
      open.values().forEach(file -> file.writer().close());
    }
  }

  private OpenFile startFile(String partition) {
    int index = written.size() + open.size();
    FileGroupId group = new FileGroupId(partition, table.platform().randomUuid() + "-0");
    String name = BaseFile.nameOf(group.fileId(), WriteTokens.unsorted(index), time());
    commit.announce(group.pathOf(name));
    return new OpenFile(
        group,
        new BaseFileWriter(
            table.storage(),
            new OutputFile(group.pathOf(name), name),
            FileShape.of(table, schema, partition),
            fileSettings,
            time(),
            partition,
            index));
  }

  private void finish(OpenFile file) {
    try (BaseFileWriter writer = file.writer()) {
      WrittenFile done = writer.finish();
      written.add(
          new WriteStat(
              file.group(),
              done.file().fileName(),
              done.rows(),
              done.bytes(),
              done.createMillis()));
    }
  }
}

package dev.windrow.client.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.client.Commit;
import dev.windrow.client.input.InputBatch;
import dev.windrow.client.key.RecordKeys;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.batch.RowPacker;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.sort.PairCursor;
import dev.windrow.rewrite.sort.PairSorter;
import dev.windrow.table.metadata.KeyChanges;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One commit that streams rows into new file groups. The first partitions each keep a file open.
 * The rows of the others are sorted by partition and written at the end, so that no order of input
 * makes small files. Closing it before {@link #commit} leaves the table's rows as they were.
 */
final class BulkInsert implements AutoCloseable {
  /** The memory that an open file needs beside its pages: per column, and for its bloom filter. */
  private static final long COLUMN_BYTES = 256 << 10;

  private static final long FILTER_BYTES = 1 << 20;
  private static final int MAX_OPEN_FILES = 64;

  private final WriteContext context;
  private final PendingCommit commit;
  private final RowPacker packer;
  private final long maxOpenFiles;
  private final Map<String, PendingBaseFile> open = new LinkedHashMap<>();
  private final List<WriteStat> written = new ArrayList<>();
  private final Set<String> seenPartitions = new HashSet<>();
  private final PairSorter deferred;
  private long added;

  BulkInsert(WriteContext context) {
    FileSchema schema = context.fileSchema();
    this.context = context;
    this.commit = new PendingCommit(context);
    this.packer = RowPacker.ofNewRows(schema);
    long bytesPerFile =
        FILTER_BYTES
            + COLUMN_BYTES * schema.leaves().size()
            + context.table().storage().streamBufferBytes();
    long affordable = 2 * context.engine().shareOfMemory() / bytesPerFile;
    this.maxOpenFiles = Math.max(1, Math.min(MAX_OPEN_FILES, affordable));
    this.deferred = context.newSorter();
  }

  /** Puts the commit on the timeline, if it is not yet. */
  InstantTime begin() {
    if (!commit.hasBegun()) {
      commit.begin(timeline -> List.of());
    }
    return commit.time();
  }

  void add(InputBatch given) {
    InputBatch input = context.scheme().partitions().withDerivedColumn(given);
    RecordKeys keys = context.scheme().keys();
    if (!keys.areGenerated()) {
      keys.fill(input);
    }
    Map<String, int[]> partitions = context.splitNewRows(input);
    context.requireNoNesting(partitions.keySet().stream().filter(seenPartitions::add).toList());
    InstantTime time = begin();
    if (keys.areGenerated()) {
      RecordKeys.generate(input.rows(), time, added);
    }
    added += input.rows().rows();
    partitions.forEach(
        (partition, rows) -> {
          if (open.containsKey(partition) || open.size() < maxOpenFiles) {
            stream(partition, input.rows(), rows);
          } else {
            byte[] key = partition.getBytes(UTF_8);
            Arrays.stream(rows).forEach(row -> deferred.add(key, packer.pack(input.rows(), row)));
          }
        });
    Collection<PendingBaseFile> files = open.values();
    while (files.stream().mapToLong(file -> file.writer().heldBytes()).sum()
        > 5 * context.engine().shareOfMemory()) {
      Collections.max(files, Comparator.comparingLong(file -> file.writer().heldBytes()))
          .writer()
          .endRowGroup();
    }
  }

  /** Ends the open files, so that further rows go to new ones. */
  void rollFiles() {
    open.values().forEach(file -> written.add(file.finish()));
    open.clear();
  }

  Commit commit() {
    return commit.complete(finishFiles(), KeyChanges.NONE, 0, timeline -> {});
  }

  PendingCommit pending() {
    return commit;
  }

  /** Writes the rows that are still held, and gives all the commit's files. */
  List<WriteStat> finishFiles() {
    begin();
    rollFiles();
    for (PairCursor cursor = new PairCursor(deferred); cursor.key().isPresent(); ) {
      byte[] partition = cursor.key().orElseThrow();
      written.addAll(
          new NewRows(packer, cursor.valuesOf(partition))
              .fillNewGroups(context, commit, new String(partition, UTF_8)));
    }
    return written;
  }

  @Override
  public void close() {
    try (commit;
        deferred) {
      open.values().forEach(PendingBaseFile::close);
    }
  }

  private void stream(String partition, RowBatch batch, int[] rows) {
    for (int[] left = rows; left.length > 0; ) {
      PendingBaseFile file =
          open.computeIfAbsent(
              partition, first -> PendingBaseFile.ofNewGroup(partition, context, commit));
      left = file.writer().addWithin(context.maxFileBytes(), batch, left);
      if (left.length > 0) {
        written.add(file.finish());
        open.remove(partition);
      }
    }
  }
}

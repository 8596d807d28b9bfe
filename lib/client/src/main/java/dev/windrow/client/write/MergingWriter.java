package dev.windrow.client.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.MetaColumnValues;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.batch.RowPacker;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.slice.LogRecord;
import dev.windrow.rewrite.slice.MergeCounts;
import dev.windrow.rewrite.slice.MergedSlice;
import dev.windrow.rewrite.slice.SliceReader;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.KeyChanges;
import dev.windrow.table.metadata.Lineage;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.Partitions;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Writes changes that nothing has judged yet. A log takes them as they are, for its readers to
 * merge. A new base file merges them with the same code.
 */
final class MergingWriter {
  private final WriteContext context;
  private final PendingCommit commit;
  private final boolean isNonBlocking;
  private final RowPacker newRows;
  private final List<KeyChanges.Key> loggedKeys = new ArrayList<>();

  MergingWriter(WriteContext context, PendingCommit commit, boolean isNonBlocking) {
    this.context = context;
    this.commit = commit;
    this.isNonBlocking = isNonBlocking;
    this.newRows = RowPacker.ofNewRows(context.fileSchema());
  }

  /** The keys that a record index may lack, since Hudi takes every logged row for an update. */
  List<KeyChanges.Key> loggedKeys() {
    return loggedKeys;
  }

  /** Gives nothing if the changes leave the group as it is. Non-blocking writers only ever log. */
  Optional<WriteStat> write(RowRoutes.Group group, Iterator<byte[]> changes, RowRoutes routes) {
    boolean isNew = group.slice.asInput().paths().isEmpty();
    if (!context.writesLogs() || (isNew && !isNonBlocking)) {
      return rewrite(group, changes, routes);
    }
    boolean hasIndex = context.table().properties().metadataPartitions().contains("record_index");
    if (isNew) {
      Partitions.create(context.table().storage(), group.slice.group().partition(), commit.time());
    }
    try (PendingLog log = new PendingLog(group.slice, context, commit)) {
      forEach(
          changes,
          delete -> log.delete(delete.key().getBytes(UTF_8), delete.change().body()),
          (batch, rows) -> {
            log.add(batch);
            if (hasIndex) {
              rows.forEach(
                  row -> loggedKeys.add(new KeyChanges.Key(group.slice.group(), row.key())));
            }
          });
      return Optional.of(log.finish(group.returns, group.updates, group.deletes));
    }
  }

  private Optional<WriteStat> rewrite(
      RowRoutes.Group group, Iterator<byte[]> changes, RowRoutes routes) {
    FileSlice slice = group.slice;
    SliceReader reader =
        new SliceReader(
            context.table(),
            commit.timelineAtStart(),
            context.schema(),
            context.engine(),
            context.workers());
    try (MergedSlice merged =
        reader.openWith(slice.asInput(), sink -> stamp(slice.group(), changes, sink))) {
      MergeCounts counts = merged.counts();
      routes.outdated += Math.max(0, group.updates - counts.inserts() - counts.updates());
      if (counts.inserts() + counts.updates() + counts.deletes() == 0) {
        return Optional.empty();
      }
      boolean isNew = slice.baseFile().isEmpty();
      try (PendingBaseFile file =
          isNew
              ? PendingBaseFile.ofNewGroup(slice.group(), context, commit)
              : PendingBaseFile.following(slice, context, commit)) {
        merged.copyTo(file.writer());
        Optional<InstantTime> previous = slice.baseFile().map(BaseFile::instant);
        WriteStat stat =
            file.finish(
                new Lineage(
                    previous,
                    slice.asInput().baseFile(),
                    counts.inserts(),
                    counts.updates(),
                    counts.deletes()));
        PendingBaseFile.requireRows(stat, counts.rows());
        return Optional.of(stat);
      }
    }
  }

  /** Hands on each change as a log would hold it, the rows with their meta columns. */
  private void stamp(
      FileGroupId group, Iterator<byte[]> changes, BiConsumer<byte[], LogRecord> sink) {
    FileSchema schema = context.fileSchema();
    RowPacker wholeRows = new RowPacker(schema, schema.leaves());
    MetaColumnValues values =
        new MetaColumnValues(commit.time(), group.partition(), commit.announcedFiles());
    AtomicLong stamped = new AtomicLong();
    forEach(
        changes,
        delete -> sink.accept(delete.key().getBytes(UTF_8), delete.change()),
        (batch, rows) -> {
          RowBatch whole =
              context.table().properties().populatesMetaFields()
                  ? values.onLogRows(batch, stamped.getAndAdd(batch.rows()), group.fileId())
                  : MetaColumnValues.withNullMetaColumns(batch);
          for (int row = 0; row < whole.rows(); row++) {
            sink.accept(
                rows.get(row).key().getBytes(UTF_8),
                new LogRecord(
                    LogRecord.Kind.ROW, rows.get(row).rank(), wholeRows.pack(whole, row)));
          }
        });
  }

  /** Gives the deletes one by one, and the rows in batches. No key occurs twice. */
  private void forEach(
      Iterator<byte[]> changes,
      Consumer<IncomingRow> onDelete,
      BiConsumer<RowBatch, List<IncomingRow>> onRows) {
    while (changes.hasNext()) {
      List<IncomingRow> rows = new ArrayList<>();
      for (long bytes = 0; bytes < RowBatch.FULL_BYTES && changes.hasNext(); ) {
        IncomingRow change = IncomingRow.decode(changes.next());
        if (change.deletes()) {
          onDelete.accept(change);
        } else {
          rows.add(change);
          bytes += change.bytesHeld();
        }
      }
      Iterator<byte[]> packed = rows.stream().map(IncomingRow::row).iterator();
      for (int done = 0; packed.hasNext(); ) {
        RowBatch batch = newRows.unpack(packed);
        onRows.accept(batch, rows.subList(done, done + batch.rows()));
        done += batch.rows();
      }
    }
  }
}

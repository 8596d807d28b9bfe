package dev.windrow.client.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.batch.RowPacker;
import dev.windrow.rewrite.slice.MergedSlice;
import dev.windrow.rewrite.slice.SliceReader;
import dev.windrow.table.log.DeleteBlock;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.KeyChanges;
import dev.windrow.table.metadata.Lineage;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Writes the updates and deletes of one stored group of a merge-on-read table. */
final class MergeOnReadWriter {
  private final WriteContext context;
  private final PendingCommit commit;
  private final Timeline timeline;
  private final RowPacker packer;
  private final List<KeyChanges.Key> returned = new ArrayList<>();
  private final List<KeyChanges.Key> removed = new ArrayList<>();

  MergeOnReadWriter(WriteContext context, PendingCommit commit, Timeline timeline) {
    this.context = context;
    this.commit = commit;
    this.timeline = timeline;
    this.packer = RowPacker.ofNewRows(context.fileSchema());
  }

  WriteStat write(RowRoutes.Group group, RowRoutes.Reader rows) {
    return group.needsBaseFile ? rewrite(group, rows) : append(group, rows);
  }

  KeyChanges keyChanges() {
    return new KeyChanges(returned, removed);
  }

  /** Writes a log. Routing dropped the losing changes, so deletes need no ordering value. */
  private WriteStat append(RowRoutes.Group group, RowRoutes.Reader rows) {
    try (PendingLog log = new PendingLog(group.slice, context, commit)) {
      rows.keys(
          group,
          key -> {
            if (key.fate() == RowRoutes.Fate.DELETED) {
              log.delete(key.bytes(), DeleteBlock.always());
            } else if (key.fate() == RowRoutes.Fate.RETURNED) {
              note(returned, group.slice.group(), key);
            }
          });
      for (Iterator<byte[]> updates = rows.updates(group); updates.hasNext(); ) {
        log.add(packer.unpack(updates));
      }
      return log.finish(group.returns, group.updates, group.deletes);
    }
  }

  private WriteStat rewrite(RowRoutes.Group group, RowRoutes.Reader rows) {
    FileSlice slice = group.slice;
    Consumer<BiConsumer<byte[], byte[]>> leaving =
        sink ->
            rows.keys(
                group,
                key -> {
                  sink.accept(key.bytes(), key.rank());
                  if (key.fate() == RowRoutes.Fate.DELETED) {
                    note(removed, slice.group(), key);
                  }
                });
    SliceReader reader =
        new SliceReader(
            context.table(), timeline, context.schema(), context.engine(), context.workers());
    try (MergedSlice merged = reader.openWithout(slice.asInput(), leaving);
        PendingBaseFile file = PendingBaseFile.following(slice, context, commit)) {
      merged.copyTo(file.writer());
      for (Iterator<byte[]> updates = rows.updates(group); updates.hasNext(); ) {
        RowBatch batch = packer.unpack(updates);
        file.writer().add(batch, batch.everyRow());
      }
      // The lineage omits the former base file, or the record index would miss the logs' changes.
      WriteStat stat =
          file.finish(
              new Lineage(
                  Optional.of(slice.baseInstant()),
                  "",
                  group.returns,
                  group.updates,
                  group.deletes));
      PendingBaseFile.requireRows(stat, merged.counts().rows() + group.returns + group.updates);
      return stat;
    }
  }

  private void note(List<KeyChanges.Key> keys, FileGroupId group, RowRoutes.Key key) {
    if (context.table().properties().hasMetadataTable()) {
      keys.add(new KeyChanges.Key(group, new String(key.bytes(), UTF_8)));
    }
  }
}

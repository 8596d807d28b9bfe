package dev.windrow.client.write;

import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.batch.RowPacker;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.KeyChanges;
import dev.windrow.table.metadata.Lineage;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes routed rows: a new base file or a log for each changed group, then new groups. */
final class RoutedRowWriter {
  private final WriteContext context;
  private final PendingCommit commit;
  private final MergeOnReadWriter logs;
  private final MergingWriter merges;
  private final RowPacker packer;
  private final List<WriteStat> written = new ArrayList<>();

  RoutedRowWriter(WriteContext context, PendingCommit commit, boolean isNonBlocking) {
    this.context = context;
    this.commit = commit;
    this.logs = new MergeOnReadWriter(context, commit, commit.timelineAtStart());
    this.merges = new MergingWriter(context, commit, isNonBlocking);
    this.packer = RowPacker.ofNewRows(context.fileSchema());
  }

  KeyChanges keyChanges() {
    return new KeyChanges(
        Stream.concat(logs.keyChanges().returned().stream(), merges.loggedKeys().stream()).toList(),
        logs.keyChanges().removed());
  }

  List<WriteStat> write(RowRoutes routes) {
    context.requireNoNesting(
        routes.partitions().stream().map(partition -> partition.path).toList());
    RowRoutes.Reader rows = routes.read();
    for (RowRoutes.Partition partition : routes.partitions()) {
      NewRows newRows = new NewRows(packer, rows.newRows(partition));
      for (RowRoutes.Group group : partition.groups.values()) {
        if (group.isMerged) {
          merges.write(group, rows.updates(group), routes).ifPresent(written::add);
        } else if (context.writesLogs() && !group.takesNewRows) {
          written.add(logs.write(group, rows));
        } else if (group.updates + group.deletes > 0 || newRows.remain()) {
          rewrite(group, rows, newRows);
        }
      }
      written.addAll(newRows.fillNewGroups(context, commit, partition.path));
    }
    rows.requireAllRead();
    return written;
  }

  /** Writes a group's next base file: unchanged rows in order, updates, then new rows. */
  private void rewrite(RowRoutes.Group group, RowRoutes.Reader rows, NewRows newRows) {
    FileSlice slice = group.slice;
    Table table = context.table();
    BaseFileReader stored =
        new BaseFileReader(
            table.storage(), slice.asInput().basePath(), context.shape(slice.group().partition()));
    try (PendingBaseFile file = PendingBaseFile.following(slice, context, commit)) {
      file.writer().copy(stored, rows.removed(group));
      for (Iterator<byte[]> updates = rows.updates(group); updates.hasNext(); ) {
        RowBatch batch = packer.unpack(updates);
        file.writer().add(batch, batch.everyRow());
      }
      long inserts = group.takesNewRows ? newRows.fill(file.writer(), context.maxFileBytes()) : 0;
      Optional<InstantTime> previous = Optional.of(slice.baseInstant());
      String baseFile = slice.asInput().baseFile();
      WriteStat stat =
          file.finish(new Lineage(previous, baseFile, inserts, group.updates, group.deletes));
      PendingBaseFile.requireRows(stat, stored.rows() + inserts - group.deletes);
      written.add(stat);
    }
  }
}

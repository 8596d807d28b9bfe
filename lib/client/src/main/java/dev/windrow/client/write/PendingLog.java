package dev.windrow.client.write;

import dev.windrow.rewrite.MetaColumnValues;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.slice.LogWriter;
import dev.windrow.rewrite.slice.WrittenLog;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.Lineage;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.LogFile;
import dev.windrow.table.view.WriteTokens;
import java.util.List;
import java.util.Optional;

/** A log file that a pending commit is writing to one slice. */
final class PendingLog implements AutoCloseable {
  private final FileSlice slice;
  private final PendingCommit commit;
  private final String name;
  private final Optional<MetaColumnValues> stamp;
  private final LogWriter writer;
  private final long startNanos = System.nanoTime();

  PendingLog(FileSlice slice, WriteContext context, PendingCommit commit) {
    Table table = context.table();
    int index = commit.announcedFiles();
    String token =
        table.version().namesLogsByOwnInstant()
            ? WriteTokens.unsorted(index)
            : WriteTokens.unique(index, commit.time());
    this.slice = slice;
    this.commit = commit;
    this.name =
        LogFile.nextName(table.version(), commit.timelineAtStart(), slice, commit.time(), token);
    this.stamp =
        Optional.of(new MetaColumnValues(commit.time(), slice.group().partition(), index))
            .filter(values -> table.properties().populatesMetaFields());
    String path = slice.group().pathOf(name);
    commit.announce(path, (markers, marked) -> markers.markLog(marked, table.version()));
    this.writer =
        new LogWriter(
            table.storage(),
            path,
            context.fileSchema(),
            commit.time(),
            List.of(),
            context.engine());
  }

  /** Adds new rows, which get their meta columns here. */
  void add(RowBatch batch) {
    writer.add(
        stamp
            .map(values -> values.onLogRows(batch, writer.rows(), slice.group().fileId()))
            .orElseGet(() -> MetaColumnValues.withNullMetaColumns(batch)));
  }

  void delete(byte[] key, byte[] ordering) {
    writer.delete(key, slice.group().partition(), ordering);
  }

  WriteStat finish(long inserts, long updates, long deletes) {
    commit.requireStillPending();
    WrittenLog done = writer.finish();
    Optional<InstantTime> named = LogFile.parse(name, 0).map(LogFile::instant);
    String baseFile =
        named.equals(Optional.of(slice.baseInstant())) ? slice.asInput().baseFile() : "";
    return new WriteStat(
        slice.group(),
        name,
        done.rows(),
        done.bytes(),
        (System.nanoTime() - startNanos) / 1_000_000,
        new Lineage(named, baseFile, inserts, updates, deletes));
  }

  @Override
  public void close() {
    writer.close();
  }
}

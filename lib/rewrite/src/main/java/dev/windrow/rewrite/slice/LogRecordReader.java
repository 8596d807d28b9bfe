package dev.windrow.rewrite.slice;

import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.batch.IndexedColumn;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.log.DeleteBlock;
import dev.windrow.table.log.LogBlock;
import dev.windrow.table.timeline.InstantTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Reads the records of log blocks in their order, decoding on all threads. */
record LogRecordReader(SliceColumns columns, FileShape shape, RewriteThreads workers) {
  @SuppressWarnings("ArrayRecordComponent")
  private record Keyed(byte[] key, LogRecord record, InstantTime write) {}

  /** Receives a key's record, with the instant of the block that holds it. */
  interface Action {
    void accept(byte[] key, LogRecord record, InstantTime write);
  }

  /** Runs the action on the calling thread for each wanted key's record. Any thread tests keys. */
  void forEach(List<LogBlock> blocks, Predicate<byte[]> isWanted, Action action) {
    DataBlockReader data = new DataBlockReader(columns.schema(), shape);
    Deque<Supplier<List<Keyed>>> started = new ArrayDeque<>();
    IntConsumer drainTo =
        left -> {
          while (started.size() > left) {
            for (Keyed keyed : started.remove().get()) {
              action.accept(keyed.key, keyed.record, keyed.write);
            }
          }
        };
    for (LogBlock block : blocks) {
      workers.checkpoint();
      if (block.type() == LogBlock.Type.DELETE) {
        drainTo.accept(0);
        InstantTime write = block.instant();
        DeleteBlock.forEach(
            block,
            (key, ordering) -> {
              if (isWanted.test(key)) {
                byte[] rank = columns.precedence().ranks().ofDelete(ordering);
                action.accept(key, new LogRecord(LogRecord.Kind.DELETE, rank, ordering), write);
              }
            });
      } else {
        data.forEachPiece(
            block,
            piece -> {
              started.add(workers.start(() -> records(block, piece.get(), isWanted)));
              drainTo.accept(workers.threads());
            });
      }
    }
    drainTo.accept(0);
  }

  private List<Keyed> records(
      LogBlock block, DataBlockReader.Rows rows, Predicate<byte[]> isWanted) {
    RowBatch batch = rows.batch();
    if (!batch.has(columns.keys().columns())) {
      throw block.unreadable("its records lack a key column");
    }
    IndexedColumn keys = columns.keysOf(batch);
    byte[][] ranks = columns.precedence().ranks().of(batch);
    IntPredicate isMarked = batch.markedAsDeleted(columns.precedence().rules().deleteMarker());
    PartialRows cells = columns.newPartialRows();
    InstantTime write = block.instant();
    List<Keyed> records = new ArrayList<>();
    for (int row = 0; row < batch.rows(); row++) {
      if (!keys.hasValue(row)) {
        throw block.unreadable("a record has no key");
      }
      byte[] key = HeapSpan.copy(keys.heap(), keys.value(row));
      if (!isWanted.test(key)) {
        continue;
      }
      LogRecord record;
      if (rows.removes().test(row) || (block.isPartial() && isMarked.test(row))) {
        record = new LogRecord(LogRecord.Kind.DELETE, ranks[row], DeleteBlock.always());
      } else if (block.isPartial()) {
        record = new LogRecord(LogRecord.Kind.PARTIAL_ROW, ranks[row], cells.pack(batch, row));
      } else {
        LogRecord.Kind kind = isMarked.test(row) ? LogRecord.Kind.MARKED_ROW : LogRecord.Kind.ROW;
        record = new LogRecord(kind, ranks[row], cells.packer().pack(batch, row));
      }
      records.add(new Keyed(key, record, write));
    }
    return records;
  }
}

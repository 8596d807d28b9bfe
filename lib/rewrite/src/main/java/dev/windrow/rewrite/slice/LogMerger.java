package dev.windrow.rewrite.slice;

import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.sort.PairCursor;
import dev.windrow.rewrite.sort.PairSorter;
import dev.windrow.rewrite.work.RewriteThreads;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * Decides what a slice's log records do to its base file. The records are sorted by key, on disk if
 * need be, and the base file's keys are read once for each batch of winners that fits memory.
 */
final class LogMerger implements AutoCloseable {
  /** Sorts after every position in a base file. */
  static final int NO_POSITION = Integer.MAX_VALUE;

  private static final int RECORD_OVERHEAD_BYTES = 192;

  /** The base file's rows that are updated or deleted. */
  final BitSet dropped = new BitSet();

  /** The dropped rows that are updated. */
  final BitSet replaced = new BitSet();

  /** The rows that win, by the position of the row that each replaces. */
  final PairSorter rows;

  /** The deletes that win, by key. */
  final PairSorter deletes;

  /** The places among the kept columns that winners take from the base file. */
  final BitSet cellsFromBase = new BitSet();

  long inserted;
  long updated;
  long deleted;

  private final SliceColumns columns;
  private final Optional<BaseFileReader> base;
  private final long shareOfMemory;
  private final RewriteThreads workers;

  private final PartialRows cells;
  private final boolean keepsLogWinners;

  /**
   * Creates a merger for one slice.
   *
   * @param keepsLogWinners whether whole rows and deletes stay as they win among the log records,
   *     without meeting the base file
   */
  LogMerger(
      SliceColumns columns,
      Optional<BaseFileReader> base,
      boolean keepsLogWinners,
      RewriteSettings settings,
      RewriteThreads workers) {
    this.columns = columns;
    this.base = base;
    this.cells = columns.newPartialRows();
    this.keepsLogWinners = keepsLogWinners;
    this.workers = workers;
    this.shareOfMemory = settings.shareOfMemory();
    this.rows = new PairSorter(shareOfMemory, settings.spillFolder());
    this.deletes = new PairSorter(shareOfMemory, settings.spillFolder());
  }

  /** Merges encoded log records. Those of one key must come in the order in which they apply. */
  void decide(PairSorter records) {
    for (PairCursor cursor = new PairCursor(records); cursor.key().isPresent(); ) {
      List<byte[]> keys = new ArrayList<>();
      List<LogRecord> winners = new ArrayList<>();
      for (long bytes = 0; bytes < shareOfMemory && cursor.key().isPresent(); ) {
        byte[] key = cursor.key().orElseThrow();
        Iterator<byte[]> versions = cursor.valuesOf(key);
        LogRecord winner = LogRecord.decode(versions.next());
        while (versions.hasNext()) {
          winner = columns.precedence().combine(winner, LogRecord.decode(versions.next()), cells);
        }
        keys.add(key);
        winners.add(winner);
        bytes +=
            (long) RECORD_OVERHEAD_BYTES + key.length + winner.rank().length + winner.body().length;
      }
      workers.checkpoint();
      mergeWithBase(keys, winners);
    }
  }

  private void mergeWithBase(List<byte[]> keys, List<LogRecord> winners) {
    BitSet matched = new BitSet();
    for (BaseFileKeyLookup.Match match :
        base.map(file -> new BaseFileKeyLookup(file, columns, workers).find(keys))
            .orElse(List.of())) {
      LogRecord winner = winners.get(match.wanted());
      if (!keepsLogWinners || winner.kind() == LogRecord.Kind.PARTIAL_ROW) {
        matched.set(match.wanted());
        meet(keys.get(match.wanted()), winner, match);
      }
    }
    for (int i = matched.nextClearBit(0); i < keys.size(); i = matched.nextClearBit(i + 1)) {
      keep(keys.get(i), winners.get(i), NO_POSITION);
      inserted += winners.get(i).deletes() ? 0 : 1;
    }
  }

  private void meet(byte[] key, LogRecord winner, BaseFileKeyLookup.Match stored) {
    if (columns.precedence().beatsBase(winner, stored.rank())) {
      replace(key, winner, stored.position());
    } else if (winner.kind() == LogRecord.Kind.ROW && columns.precedence().takesLateRows()) {
      replace(
          key,
          new LogRecord(LogRecord.Kind.LATE_ROW, winner.rank(), winner.body()),
          stored.position());
    }
  }

  private void replace(byte[] key, LogRecord winner, int position) {
    dropped.set(position);
    keep(key, winner, position);
    if (winner.deletes()) {
      deleted++;
      return;
    }
    updated++;
    replaced.set(position);
    if (winner.kind() == LogRecord.Kind.ROW) {
      cells.gaps().findGaps(winner.body(), cellsFromBase);
    } else {
      cellsFromBase.set(0, columns.kept().size());
    }
  }

  private void keep(byte[] key, LogRecord winner, int position) {
    if (winner.deletes()) {
      deletes.add(key, winner.encode());
    } else {
      rows.add(ByteBuffer.allocate(Integer.BYTES).putInt(position).array(), winner.encode());
    }
  }

  @Override
  public void close() {
    try (rows) {
      deletes.close();
    }
  }
}

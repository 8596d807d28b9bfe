package dev.windrow.rewrite.slice;

import dev.windrow.rewrite.batch.KeyText;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.sort.LinearKeys;
import dev.windrow.table.WindrowException;
import dev.windrow.table.log.DeleteBlock;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each version of a row its rank: its ordering values, as bytes that compare like them. Where
 * a change's position in its database's log ranks rows too, that follows them. An empty rank
 * belongs to a change that has no such values.
 *
 * @param isBinlog whether the position is MySQL's text of a file number, a dot and an offset
 */
public record RowRanks(List<LeafColumn> ordering, Optional<LeafColumn> position, boolean isBinlog) {
  public static final RowRanks NONE = new RowRanks(List.of(), Optional.empty(), false);

  private static final Pattern BINLOG_POSITION = Pattern.compile("(\\d{1,18})\\.(\\d{1,18})");

  /** The columns that a batch needs to be ranked. */
  public List<LeafColumn> columns() {
    return Stream.concat(ordering.stream(), position.stream()).distinct().toList();
  }

  public byte[][] of(RowBatch batch) {
    if (!batch.has(columns())) {
      return batch.ranks(List.of());
    }
    byte[][] ranks = batch.ranks(ordering);
    position.ifPresent(
        leaf -> {
          byte[][] positions = isBinlog ? binlogPositions(batch, leaf) : batch.ranks(List.of(leaf));
          Arrays.setAll(ranks, row -> join(ranks[row], positions[row]));
        });
    return ranks;
  }

  /** A row's ordering values as a delete block holds them. None of them may be null. */
  public byte[] deleteOrderingOf(RowBatch batch, int row) {
    return DeleteBlock.orderingOf(
        ordering.stream().map(leaf -> ScalarValues.get(leaf, batch, row)).toList());
  }

  /** A delete whose values are not of the columns' types has no rank, and so always wins. */
  byte[] ofDelete(byte[] encoded) {
    List<Object> values = DeleteBlock.orderingValues(encoded);
    if (values.isEmpty() || values.size() != ordering.size()) {
      return LogRecord.NOTHING;
    }
    BatchCursor[] row = new BatchCursor[values.size()];
    for (int i = 0; i < row.length; i++) {
      ColumnBatch column = new ColumnBatch(ordering.get(i).shape());
      column.addEntry(0, column.shape.maxDefinition());
      if (!ScalarValues.add(values.get(i), ordering.get(i), column)) {
        return LogRecord.NOTHING;
      }
      row[i] = new BatchCursor(column);
    }
    Bytes rank = new Bytes();
    new LinearKeys(ordering).appendKey(row, rank);
    return position.isEmpty() ? rank.toArray() : join(rank.toArray(), LogRecord.NOTHING);
  }

  byte[] orderingIn(byte[] rank) {
    return position.isEmpty() || rank.length == 0
        ? rank
        : Arrays.copyOfRange(rank, Integer.BYTES, endOfOrdering(rank));
  }

  byte[] positionIn(byte[] rank) {
    return rank.length == 0 ? rank : Arrays.copyOfRange(rank, endOfOrdering(rank), rank.length);
  }

  private static int endOfOrdering(byte[] rank) {
    return Integer.BYTES + ByteBuffer.wrap(rank).getInt();
  }

  private static byte[] join(byte[] ordering, byte[] position) {
    return ByteBuffer.allocate(Integer.BYTES + ordering.length + position.length)
        .putInt(ordering.length)
        .put(ordering)
        .put(position)
        .array();
  }

  private static byte[][] binlogPositions(RowBatch batch, LeafColumn leaf) {
    byte[][] positions = new byte[batch.rows()][];
    Arrays.setAll(positions, row -> binlogPosition(KeyText.value(leaf, batch, row), leaf));
    return positions;
  }

  /** A null is below every position. */
  private static byte[] binlogPosition(@Nullable String text, LeafColumn leaf) {
    if (text == null) {
      return new byte[1];
    }
    Matcher parts = BINLOG_POSITION.matcher(text);
    if (!parts.matches()) {
      throw new WindrowException(
          "The column %s has the value '%s', but must hold a file number and a position, as 00012.4711."
              .formatted(leaf.name(), text));
    }
    return ByteBuffer.allocate(1 + 2 * Long.BYTES)
        .put((byte) 1)
        .putLong(Long.parseLong(parts.group(1)))
        .putLong(Long.parseLong(parts.group(2)))
        .array();
  }
}

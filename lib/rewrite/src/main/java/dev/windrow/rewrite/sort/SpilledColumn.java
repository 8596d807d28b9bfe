package dev.windrow.rewrite.sort;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.ColumnShape;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.work.SpillFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One column in the spill file, as small compressed blocks. It is written whole, then read. */
final class SpilledColumn {
  /** A merging thread holds one block of every run. */
  private static final int BLOCK_BYTES = 64 << 10;

  private final SpillFile file;
  private final ColumnShape shape;
  private final List<Block> blocks = new ArrayList<>();

  private record Block(long firstRow, int rows, long position, int bytes) {}

  private SpilledColumn(SpillFile file, ColumnShape shape) {
    this.file = file;
    this.shape = shape;
  }

  /** Spills the batches that {@code producer} hands to its argument. */
  static SpilledColumn write(
      SpillFile file, ColumnShape shape, Consumer<Consumer<ColumnBatch>> producer) {
    SpilledColumn column = new SpilledColumn(file, shape);
    Writer writer = column.new Writer();
    producer.accept(writer::add);
    writer.flush();
    return column;
  }

  Reader readFrom(long row) {
    return new Reader(row);
  }

  private final class Writer {
    private final ColumnBatch block = new ColumnBatch(shape);
    private final Bytes encoded = new Bytes();
    private long rows;

    void add(ColumnBatch batch) {
      int present = shape.maxDefinition();
      for (int entry = 0, value = 0; entry < batch.entries; ) {
        int firstEntry = entry;
        int firstValue = value;
        long room = BLOCK_BYTES - block.bytesHeld();
        do {
          room -= ColumnBatch.ENTRY_BYTES;
          if (batch.definitions[entry++] == present) {
            room -= shape.binary() ? HeapSpan.length(batch.values[value]) : 0;
            value++;
          }
        } while (entry < batch.entries
            && (room > 0 || (shape.isRepeated() && batch.repetitions[entry] != 0)));
        block.appendLevels(batch, firstEntry, entry);
        block.appendValues(batch, firstValue, value);
        if (room <= 0) {
          flush();
        }
      }
    }

    void flush() {
      if (block.rows > 0) {
        SpillBlocks.encode(block, encoded);
        blocks.add(new Block(rows, block.rows, file.append(encoded), encoded.size));
        rows += block.rows;
        block.clear();
      }
    }
  }

  /** Reads the rows one after the other. */
  final class Reader {
    private final Bytes compressed = new Bytes();
    private final ColumnBatch batch = new ColumnBatch(shape);
    private final BatchCursor cursor = new BatchCursor(batch);
    private int nextBlock;
    private long rowsToSkip;

    private Reader(long row) {
      while (nextBlock < blocks.size()
          && blocks.get(nextBlock).firstRow() + blocks.get(nextBlock).rows() <= row) {
        nextBlock++;
      }
      rowsToSkip = nextBlock < blocks.size() ? row - blocks.get(nextBlock).firstRow() : 0;
    }

    /** A cursor at the next row, which the caller advances. After the last row it has no entry. */
    BatchCursor cursor() {
      if (!cursor.hasEntry() && nextBlock < blocks.size()) {
        load(blocks.get(nextBlock++));
        cursor.moveToRow((int) rowsToSkip);
        rowsToSkip = 0;
      }
      return cursor;
    }

    private void load(Block block) {
      try {
        file.read(block.position(), block.bytes(), compressed);
        SpillBlocks.decode(compressed, batch);
      } catch (IOException failure) {
        throw file.failed("read", failure);
      }
    }
  }
}

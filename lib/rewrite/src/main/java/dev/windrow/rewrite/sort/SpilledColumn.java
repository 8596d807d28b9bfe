package dev.windrow.rewrite.sort;

import dev.windrow.rewrite.codec.Codec;
import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.ColumnShape;
import dev.windrow.rewrite.column.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One column in the spill file, as small compressed blocks. It is written whole, then read. */
final class SpilledColumn {
  /** A merging thread holds one block of every run. */
  private static final int BLOCK_BYTES = 64 << 10;

  private static final Codec CODEC = Codec.LZ4_RAW;

  private final SpillFile file;
  private final ColumnShape shape;
  private final List<Block> blocks = new ArrayList<>();

  private record Block(
      long firstRow, int rows, int entries, int values, long position, int bytes, int rawBytes) {}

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
    private final Bytes raw = new Bytes();
    private final Bytes compressed = new Bytes();
    private long rows;

    void add(ColumnBatch batch) {
      for (BatchCursor cursor = new BatchCursor(batch); cursor.hasEntry(); ) {
        cursor.copyRowTo(block);
        if (block.bytesHeld() >= BLOCK_BYTES) {
          flush();
        }
      }
    }

    /** A block is its levels, then its numbers or its strings' lengths and bytes. */
    void flush() {
      if (block.rows == 0) {
        return;
      }
      raw.size = 0;
      raw.add(block.definitions, 0, block.entries);
      raw.add(block.repetitions, 0, shape.isRepeated() ? block.entries : 0);
      byte[] out = raw.reserve((long) block.valueCount * Long.BYTES);
      for (int i = 0; i < block.valueCount; i++, raw.size += Long.BYTES) {
        Bytes.putLong(
            out, raw.size, shape.binary() ? Span.length(block.values[i]) : block.values[i]);
      }
      raw.add(block.heap.array, 0, block.heap.size);
      CODEC.compress(raw, compressed);
      long position = file.append(compressed);
      blocks.add(
          new Block(
              rows,
              block.rows,
              block.entries,
              block.valueCount,
              position,
              compressed.size,
              raw.size));
      rows += block.rows;
      block.clear();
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
      batch.clear();
      try {
        file.read(block.position(), block.bytes(), compressed);
        CODEC.decompress(compressed.array, 0, compressed.size, batch.heap, block.rawBytes());
      } catch (IOException failure) {
        throw file.failed("read", failure);
      }
      byte[] in = batch.heap.array;
      batch.reserve(block.entries());
      batch.rows = block.rows();
      batch.entries = block.entries();
      System.arraycopy(in, 0, batch.definitions, 0, block.entries());
      int at = block.entries();
      if (shape.isRepeated()) {
        System.arraycopy(in, at, batch.repetitions, 0, block.entries());
        at += block.entries();
      }
      int string = at + block.values() * Long.BYTES;
      for (int i = 0; i < block.values(); i++, at += Long.BYTES) {
        long value = Bytes.getLong(in, at);
        if (shape.binary()) {
          value = Span.of(string, (int) value);
          string = Span.end(value);
        }
        batch.addValue(value);
      }
    }
  }
}

package dev.windrow.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.windrow.rewrite.column.Constant;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.column.RowSource;
import dev.windrow.rewrite.schema.Leaf;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.work.Progress;
import dev.windrow.rewrite.work.Workers;
import dev.windrow.rewrite.write.ChunkEncoder;
import dev.windrow.rewrite.write.EncodedChunk;
import dev.windrow.rewrite.write.ParquetOutput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Encodes the columns of a row group on all threads, and writes each as its turn comes. */
final class RowGroupWriter {
  private final RowSource rows;
  private final List<Leaf> columns;
  private final Workers workers;
  private final Progress progress;

  /** Columns start in the given order. With the largest first, the threads finish together. */
  RowGroupWriter(RowSource rows, List<Leaf> columns, Workers workers, Progress progress) {
    this.rows = rows;
    this.columns = columns;
    this.workers = workers;
    this.progress = progress;
  }

  void write(RowRange range, ParquetOutput output, String fileName) {
    Map<Integer, Supplier<EncodedChunk>> chunks = new HashMap<>();
    for (Leaf leaf : columns) {
      chunks.put(
          leaf.index(),
          workers.start(() -> encode(leaf, range, output.newEncoder(leaf), fileName)));
    }
    output.writeRowGroup(range.count(), column -> requireNonNull(chunks.remove(column)).get());
  }

  private EncodedChunk encode(Leaf leaf, RowRange range, ChunkEncoder encoder, String fileName) {
    if (leaf.index() == MetaColumns.FILE_NAME) {
      Constant.of(leaf.shape(), fileName.getBytes(UTF_8)).repeat(range.count(), encoder::add);
      progress.add(range.count());
    } else {
      rows.transfer(leaf.index(), range, encoder, progress::add);
    }
    return encoder.finish();
  }
}

package dev.windrow.rewrite;

import static java.util.Objects.requireNonNull;

import dev.windrow.rewrite.column.ConstantColumn;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.column.RowSource;
import dev.windrow.rewrite.range.RowPicker;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.work.ProgressTracker;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.rewrite.write.ChunkEncoder;
import dev.windrow.rewrite.write.EncodedChunk;
import dev.windrow.rewrite.write.ParquetOutput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Encodes the columns of a row group on all threads, and writes them in the schema's order.
 *
 * @param columns in the order in which to start them
 * @param keyTwin a column that is not among those, and gets the record key's pages
 */
record RowGroupWriter(
    RowSource rows,
    List<LeafColumn> columns,
    Optional<LeafColumn> keyTwin,
    SortSampler sampler,
    RewriteThreads workers,
    ProgressTracker progress) {

  void write(RowRange range, ParquetOutput output, String fileName) {
    RowPicker picker = sampler.startRowGroup(range);
    Map<Integer, Supplier<EncodedChunk>> chunks = new HashMap<>();
    for (LeafColumn leaf : columns) {
      chunks.put(
          leaf.index(),
          workers.start(() -> encode(leaf, range, output.newEncoder(leaf), picker, fileName)));
    }
    keyTwin.ifPresent(
        twin -> {
          Supplier<EncodedChunk> key = requireNonNull(chunks.get(MetaColumns.RECORD_KEY));
          chunks.put(twin.index(), () -> key.get().asColumn(twin));
          progress.add(range.count());
        });
    output.writeRowGroup(range.count(), column -> requireNonNull(chunks.remove(column)).get());
    rows.releaseBefore(range.to());
  }

  private EncodedChunk encode(
      LeafColumn leaf, RowRange range, ChunkEncoder encoder, RowPicker picker, String fileName) {
    if (leaf.index() == MetaColumns.FILE_NAME) {
      ConstantColumn.of(leaf.shape(), fileName).repeat(range.count(), encoder::add);
      progress.add(range.count());
    } else if (picker.wants(leaf)) {
      rows.read(leaf.index(), range, picker.sinkFor(leaf).andThen(encoder.counting(progress::add)));
    } else {
      rows.transfer(leaf.index(), range, encoder, progress::add);
    }
    return encoder.finish();
  }
}

package dev.windrow.rewrite;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.ConstantColumn;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.rewrite.write.ChunkEncoder;
import dev.windrow.rewrite.write.EncodedChunk;
import dev.windrow.rewrite.write.KeyIndex;
import dev.windrow.rewrite.write.ParquetOutput;
import dev.windrow.rewrite.write.WriteOptions;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.Storage;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Writes one base file. Stored rows keep their meta columns, and new rows get theirs here. Columns
 * are encoded in parallel, but only one thread at a time may call. After a failure the writer can
 * only be closed, and closing it before {@link #finish} deletes the file.
 */
public final class BaseFileWriter implements AutoCloseable {
  /** A file is full at this share of its limit. */
  private static final double FULL = 0.97;

  private final OutputFile file;
  private final Optional<MetaColumnValues> metaValues;
  private final boolean populatesMetaFields;
  private final boolean hasSameKeys;
  private final FileSchema schema;
  private final WriteOptions options;
  private final RewriteThreads workers;
  private final ParquetOutput output;
  private final Map<String, String> footerEntries = new HashMap<>();
  private final long startNanos = System.nanoTime();
  private List<ChunkEncoder> encoders;
  private long rows;
  private long rowGroupRows;

  public BaseFileWriter(
      Storage storage,
      OutputFile file,
      FileShape shape,
      MetaColumnValues metaValues,
      RewriteSettings settings,
      RewriteThreads workers) {
    this(
        storage,
        file,
        shape,
        Optional.of(metaValues),
        settings.writeOptions(shape, Optional.empty()),
        Optional.empty(),
        workers);
  }

  /** A writer for stored rows only. It keeps the former file's codec unless a setting names one. */
  public static BaseFileWriter ofStoredRows(
      Storage storage,
      OutputFile file,
      FileShape shape,
      Optional<BaseFileReader> former,
      RewriteSettings settings,
      RewriteThreads workers) {
    WriteOptions options =
        settings.writeOptions(shape, former.flatMap(base -> base.input().commonestCodec()));
    return new BaseFileWriter(
        storage, file, shape, Optional.empty(), options, Optional.empty(), workers);
  }

  /**
   * A writer for one {@link #copy} of a file in which rows are replaced, but no key comes or goes.
   * The key's pages and its index are then taken over as they are, where they fit the settings.
   */
  public static BaseFileWriter ofSameKeys(
      Storage storage,
      OutputFile file,
      FileShape shape,
      BaseFileReader former,
      RewriteSettings settings,
      RewriteThreads workers) {
    WriteOptions options = settings.writeOptions(shape, former.input().commonestCodec());
    Optional<KeyIndex> keys =
        storage.supports(Capability.COSTLY_REQUESTS)
            ? Optional.empty()
            : JoinedKeys.of(List.of(former.stored()), storage, options, workers);
    return new BaseFileWriter(storage, file, shape, Optional.empty(), options, keys, workers);
  }

  private BaseFileWriter(
      Storage storage,
      OutputFile file,
      FileShape shape,
      Optional<MetaColumnValues> metaValues,
      WriteOptions options,
      Optional<KeyIndex> sameKeys,
      RewriteThreads workers) {
    this.hasSameKeys = sameKeys.isPresent();
    this.file = file;
    this.metaValues = metaValues;
    this.populatesMetaFields = shape.populatesMetaFields();
    this.schema = FileSchema.of(shape.tableSchema());
    this.options = options;
    this.workers = workers;
    this.output = new ParquetOutput(storage, file.path(), file.target(), schema, options, sameKeys);
    this.encoders = newEncoders();
  }

  /** Copies a file's rows except those left out. Pages that lose no row are not encoded again. */
  public void copy(BaseFileReader source, BitSet leftOut) {
    copy(source, leftOut, new BitSet(), List.<RowBatch>of().iterator()::next);
  }

  /**
   * Copies a file's rows, leaving some out and replacing others in place.
   *
   * @param replacements supplies the replacing rows, with meta columns, in order of position
   */
  public void copy(
      BaseFileReader source, BitSet leftOut, BitSet replaced, Supplier<RowBatch> replacements) {
    InputRows input = source.input();
    footerEntries.putAll(source.footerEntries());
    RowPatches patches = new RowPatches(schema, leftOut, replaced, replacements);
    input.expect(schema.leaves());
    for (long from = 0; from < input.rows(); ) {
      long room = Math.max(options.rowGroupBytes() - heldBytes(), options.rowGroupBytes() / 8);
      RowPatches.Patch patch =
          patches.next(
              new RowRange(from, input.rows())
                  .longestPrefix(start -> input.storedBytes(start) <= room));
      encode(
          input.largestColumnsFirst(),
          patch.rows(),
          (leaf, encoder) ->
              input.transfer(
                  leaf.index(),
                  patch.range(),
                  hasSameKeys && leaf.index() == MetaColumns.RECORD_KEY
                      ? encoder
                      : patch.before(encoder, leaf),
                  moved -> workers.checkpoint()));
      from = patch.range().to();
      input.releaseBefore(from);
    }
  }

  /** Adds rows that have their meta columns, such as those of a log. */
  public void addStored(RowBatch batch) {
    encode(
        schema.leaves(), batch.rows(), (leaf, encoder) -> encoder.add(batch.column(leaf.index())));
  }

  /** Adds the chosen rows as new rows. The batch has the record keys and the data columns. */
  public void add(RowBatch batch, int[] chosen) {
    long fitting = Math.max(1, options.rowGroupBytes() / 2 / bytesPerRow(batch));
    for (long from = 0; from < chosen.length; from += fitting) {
      int[] step =
          Arrays.copyOfRange(chosen, (int) from, (int) Math.min(chosen.length, from + fitting));
      encode(
          schema.leaves(), step.length, (leaf, encoder) -> addColumn(leaf, batch, step, encoder));
    }
  }

  /** Adds the rows that fit in a file size, at least one to an empty file, and returns the rest. */
  public int[] addWithin(long maxBytes, RowBatch batch, int[] chosen) {
    // The bloom filter of a very small file would leave no room for rows.
    long limit = Math.max(maxBytes - output.bloomFilterBytes(), maxBytes / 2);
    int done = 0;
    while (done < chosen.length && !isFull(limit)) {
      long fitting = Math.max(1, (limit - dataBytes()) / bytesPerRow(batch));
      int step = (int) Math.min(chosen.length - done, fitting);
      add(batch, Arrays.copyOfRange(chosen, done, done + step));
      done += step;
    }
    return Arrays.copyOfRange(chosen, done, chosen.length);
  }

  /** The memory that the open row group takes. */
  public long heldBytes() {
    return encoders.stream().mapToLong(ChunkEncoder::estimatedBytes).sum();
  }

  /** Writes the open row group, which frees its memory. */
  public void endRowGroup() {
    if (rowGroupRows > 0) {
      List<EncodedChunk> chunks = workers.map(encoders, ChunkEncoder::finish);
      output.writeRowGroup(rowGroupRows, chunks::get);
      encoders = newEncoders();
      rowGroupRows = 0;
    }
  }

  public WrittenFile finish() {
    endRowGroup();
    long bytes = output.finish(footerEntries);
    return new WrittenFile(file, rows, bytes, (System.nanoTime() - startNanos) / 1_000_000);
  }

  @Override
  public void close() {
    output.close();
  }

  private void addColumn(LeafColumn leaf, RowBatch batch, int[] chosen, ChunkEncoder encoder) {
    int column = leaf.index();
    if (column < MetaColumns.FILE_NAME && !populatesMetaFields) {
      ConstantColumn.ofNull(leaf.shape()).repeat(chosen.length, encoder::add);
      return;
    }
    MetaColumnValues metaValues = this.metaValues.orElseThrow();
    switch (column) {
      case MetaColumns.COMMIT_TIME ->
          repeat(leaf, metaValues.commit().text(), chosen.length, encoder);
      case MetaColumns.SEQUENCE_NUMBER ->
          encoder.add(metaValues.sequenceNumbers(leaf.shape(), rows, chosen.length));
      case MetaColumns.PARTITION_PATH ->
          repeat(leaf, metaValues.partition(), chosen.length, encoder);

      default -> encoder.add(batch.indexed(column).select(chosen));
    }
  }

  /** Fills the file name's column, and leaves every other column to the step. */
  private void encode(
      List<LeafColumn> columns, long count, BiConsumer<LeafColumn, ChunkEncoder> step) {
    workers.forEach(
        columns,
        leaf -> {
          ChunkEncoder encoder = encoders.get(leaf.index());
          if (leaf.index() == MetaColumns.FILE_NAME) {
            repeat(leaf, file.fileName(), count, encoder);
          } else {
            step.accept(leaf, encoder);
          }
        });
    rows += count;
    rowGroupRows += count;
    if (heldBytes() >= options.rowGroupBytes() * FULL) {
      endRowGroup();
    }
  }

  /** Open pages count at their raw size, so they are compressed before the file is called full. */
  private boolean isFull(long limit) {
    if (rows == 0 || dataBytes() < limit) {
      return false;
    }
    workers.forEach(encoders, ChunkEncoder::endOpenPage);
    return dataBytes() >= limit * FULL;
  }

  private long dataBytes() {
    return output.dataBytes() + heldBytes();
  }

  private List<ChunkEncoder> newEncoders() {
    return schema.leaves().stream().map(output::newEncoder).toList();
  }

  /** The average size of a row before compression, plus room for its sequence number. */
  private static long bytesPerRow(RowBatch batch) {
    return batch.bytesHeld() / Math.max(1, batch.rows()) + 32;
  }

  private static void repeat(LeafColumn leaf, String text, long count, ChunkEncoder encoder) {
    ConstantColumn.of(leaf.shape(), text).repeat(count, encoder::add);
  }
}

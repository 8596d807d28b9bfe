package dev.windrow.rewrite.write;

import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.table.storage.StagedOutput;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageException;
import dev.windrow.table.storage.StreamOutputFile;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.jspecify.annotations.Nullable;

/** A base file that is being written. Closing it before {@link #finish} deletes it. */
public final class ParquetOutput implements AutoCloseable {
  private static final int INDEX_BOUND_BYTES = 64;
  private static final int BUFFER_BYTES = 1 << 16;

  private final Storage storage;
  private final String path;
  private final FileSchema schema;
  private final WriteOptions options;
  private final Optional<KeyIndex> keys;
  private final boolean hashesKeys;
  private final StagedOutput stream;
  private final StreamOutputFile file;
  private @Nullable ParquetFileWriter writer;
  private boolean closed;

  /** Given an index that has all of its keys already, it hashes none. */
  public ParquetOutput(
      Storage storage,
      String path,
      Optional<String> target,
      FileSchema schema,
      WriteOptions options,
      Optional<KeyIndex> joinedKeys) {
    this.storage = storage;
    this.path = path;
    this.schema = schema;
    this.options = options;
    this.keys = joinedKeys.or(() -> options.bloom().map(KeyIndex::new));
    this.hashesKeys = joinedKeys.isEmpty();
    this.stream =
        target
            .map(place -> storage.stage(path, place))
            .orElseGet(() -> StagedOutput.of(storage.create(path)));
    this.file = new StreamOutputFile(new BufferedOutputStream(stream, BUFFER_BYTES));
  }

  /** An encoder for a column of the next row group. Those of different columns may run at once. */
  public ChunkEncoder newEncoder(LeafColumn leaf) {
    return new ChunkEncoder(
        leaf,
        options,
        hashesKeys && leaf.index() == MetaColumns.RECORD_KEY ? keys : Optional.empty());
  }

  /** Writes a row group, asking for its columns in the schema's order. */
  public void writeRowGroup(long rows, IntFunction<EncodedChunk> chunks) {
    try {
      ParquetFileWriter parquet = writer();
      parquet.startBlock(rows);
      for (LeafColumn leaf : schema.leaves()) {
        EncodedChunk chunk = chunks.apply(leaf.index());
        if (chunk.rows() != rows) {
          throw new IllegalStateException(
              "Column %s of %s has %d rows in a row group of %d."
                  .formatted(leaf.name(), path, chunk.rows(), rows));
        }
        chunk.writeTo(parquet, options.codec());
      }
      parquet.endBlock();
    } catch (IOException failure) {
      throw failed(failure);
    }
  }

  /** The size of the row groups written so far. */
  public long dataBytes() {
    return file.getPos();
  }

  public long bloomFilterBytes() {
    return keys.map(KeyIndex::footerBytes).orElse(0L);
  }

  /** Writes the footer, makes the file durable and returns its size. */
  public long finish(Map<String, String> entries) {
    Map<String, String> footer = new TreeMap<>(entries);
    keys.ifPresent(index -> index.addTo(footer));
    try {
      ParquetFileWriter parquet = writer();
      file.flush();
      stream.beginFooter();
      parquet.end(footer);
      file.close();
      stream.close();
    } catch (IOException failure) {
      throw failed(failure);
    }
    closed = true;
    return file.getPos();
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      stream.close();
    } catch (IOException failure) {
      throw failed(failure);
    } finally {
      storage.delete(path);
    }
  }

  private ParquetFileWriter writer() throws IOException {
    if (writer == null) {
      // The bounds of long strings come truncated, and all others stay whole.
      writer =
          new ParquetFileWriter(
              file,
              schema.parquet(),
              ParquetFileWriter.Mode.CREATE,
              options.rowGroupBytes(),
              /* maxPaddingSize= */ 0,
              INDEX_BOUND_BYTES,
              /* statisticsTruncateLength= */ Integer.MAX_VALUE,
              /* pageWriteChecksumEnabled= */ true);
      writer.start();
    }
    return writer;
  }

  private StorageException failed(IOException failure) {
    return new StorageException("write", storage.locationOf(path), failure);
  }
}

package dev.windrow.table.archive;

import dev.windrow.table.storage.StorageException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** Writes the rows of one Parquet file of the history to a stream, and leaves that open. */
final class HistoryOutput implements AutoCloseable {
  private static final long ROW_GROUP_BYTES = 4 << 20;
  private final ParquetWriter<Group> writer;

  HistoryOutput(OutputStream out) throws IOException {
    writer =
        ExampleParquetWriter.builder(new Target(out))
            .withConf(new PlainParquetConfiguration())
            .withType(HistoryRow.SCHEMA)
            .withCompressionCodec(CompressionCodecName.GZIP)
            .withDictionaryEncoding(false)
            .withStatisticsEnabled(false)
            .withRowGroupSize(ROW_GROUP_BYTES)
            .withMinRowCountForPageSizeCheck(1)
            .build();
  }

  void write(HistoryRow row) {
    try {
      writer.write(row.toGroup());
    } catch (IOException failure) {
      throw new StorageException("write", "the archived instant " + row.time(), failure);
    }
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  private static final class Target extends PositionOutputStream implements OutputFile {
    private final OutputStream out;
    private long position;

    Target(OutputStream out) {
      this.out = new BufferedOutputStream(out);
    }

    @Override
    public PositionOutputStream create(long blockSize) {
      return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return this;
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }

    @Override
    public void close() throws IOException {
      out.flush();
    }
  }
}

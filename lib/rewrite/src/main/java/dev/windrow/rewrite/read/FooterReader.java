package dev.windrow.rewrite.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.column.Bytes;
import dev.windrow.table.storage.FileSource;
import dev.windrow.table.storage.RandomInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * Reads a footer field by field, to jump over the bloom filter. That filter is a quarter of a small
 * Hudi file, and Parquet's own reader would fetch it and make a string of it.
 */
public final class FooterReader {
  private static final int MAGIC_BYTES = 4;
  private static final int TAIL_BYTES = Integer.BYTES + MAGIC_BYTES;
  private static final int READ_AHEAD_BYTES = 16 << 10;
  private static final int MAX_UNKNOWN_NESTING = 64;

  // Type codes of Thrift, whose class Parquet does not ship.
  private static final byte END_OF_STRUCT = 0;
  private static final byte STRING = 11;

  // Field ids of FileMetaData and KeyValue in parquet.thrift.
  private static final int SCHEMA = 2;
  private static final int ROWS = 3;
  private static final int ROW_GROUPS = 4;
  private static final int ENTRIES = 5;
  private static final int WRITER = 6;
  private static final int ENCRYPTION = 8;
  private static final int ENTRY_KEY = 1;
  private static final int ENTRY_VALUE = 2;

  private final RangeStream stream;
  private final TProtocol thrift;
  private final long dataEnd;
  private final Predicate<String> isWanted;
  private final Consumer<RowGroup> onRowGroup;
  private final List<SchemaElement> schema = new ArrayList<>();
  private final List<Footer.Group> groups = new ArrayList<>();
  private final Map<String, String> entries = new HashMap<>();
  private Optional<Footer.Span> bloomFilter = Optional.empty();
  private long rows = -1;
  private String writer = "";

  private FooterReader(
      RandomInput file,
      long start,
      int length,
      Predicate<String> isWanted,
      Consumer<RowGroup> onRowGroup)
      throws TException {
    this.onRowGroup = onRowGroup;
    this.isWanted = isWanted;
    this.stream = new RangeStream(file, start, length, READ_AHEAD_BYTES, new Bytes());
    this.thrift = new TCompactProtocol(new TIOStreamTransport(stream), length, length);
    this.dataEnd = start;
  }

  public static Footer read(FileSource storage, String path) {
    return read(storage, path, FooterReader::isUsualEntry);
  }

  /** Reads the footer, keeping only the key-value entries whose keys are wanted. */
  static Footer read(FileSource storage, String path, Predicate<String> isWanted) {
    return read(storage, path, isWanted, READ_AHEAD_BYTES);
  }

  /** The same for a caller that expects to need so many of the file's last bytes. */
  static Footer read(FileSource storage, String path, Predicate<String> isWanted, int endBytes) {
    return read(storage, path, isWanted, endBytes, group -> {});
  }

  /** Reads one more entry than usual, and shows the caller all that is stored of each row group. */
  static Footer readInFull(
      FileSource storage, String path, String entry, Consumer<RowGroup> onRowGroup) {
    return read(
        storage, path, key -> key.equals(entry) || isUsualEntry(key), READ_AHEAD_BYTES, onRowGroup);
  }

  private static Footer read(
      FileSource storage,
      String path,
      Predicate<String> isWanted,
      int endBytes,
      Consumer<RowGroup> onRowGroup) {
    try (RandomInput file = storage.openAtEnd(path, endBytes)) {
      int length = footerLength(file);
      try {
        return new FooterReader(
                file, file.length() - TAIL_BYTES - length, length, isWanted, onRowGroup)
            .parse();
      } catch (TException malformed) {
        throw new IOException("its footer is damaged", malformed);
      }
    } catch (IOException | RuntimeException failure) {
      throw ReadFailures.of(storage.locationOf(path), failure);
    }
  }

  private static int footerLength(RandomInput file) throws IOException {
    long size = file.length();
    if (size < MAGIC_BYTES + TAIL_BYTES) {
      throw new IOException(
          "it is truncated or not a Parquet file, having only %d bytes".formatted(size));
    }
    byte[] tail = new byte[TAIL_BYTES];
    file.readFully(size - TAIL_BYTES, tail, 0, TAIL_BYTES);
    String magic = new String(tail, Integer.BYTES, MAGIC_BYTES, UTF_8);
    if (magic.equals("PARE")) {
      throw encrypted();
    }
    if (!magic.equals("PAR1")) {
      throw new IOException("it is truncated or not a Parquet file, for it does not end in PAR1");
    }
    int length = Bytes.getInt(tail, 0);
    if (length <= 0 || length > size - MAGIC_BYTES - TAIL_BYTES) {
      throw new IOException("its footer claims %d of the file's %d bytes".formatted(length, size));
    }
    return length;
  }

  private Footer parse() throws TException, IOException {
    thrift.readStructBegin();
    for (TField field = thrift.readFieldBegin();
        field.type != END_OF_STRUCT;
        field = thrift.readFieldBegin()) {
      switch (field.id) {
        case SCHEMA -> {
          for (int left = thrift.readListBegin().size; left > 0; left--) {
            SchemaElement element = new SchemaElement();
            element.read(thrift);
            schema.add(element);
          }
        }
        case ROWS -> rows = thrift.readI64();
        case ROW_GROUPS -> {
          for (int left = thrift.readListBegin().size; left > 0; left--) {
            readGroup();
          }
        }
        case ENTRIES -> {
          for (int left = thrift.readListBegin().size; left > 0; left--) {
            readEntry();
          }
        }
        case WRITER -> writer = thrift.readString();
        case ENCRYPTION -> throw encrypted();
        default -> TProtocolUtil.skip(thrift, field.type, MAX_UNKNOWN_NESTING);
      }
    }
    long groupRows = groups.stream().mapToLong(Footer.Group::rows).sum();
    if (schema.isEmpty()) {
      throw new IOException("its footer has no schema");
    }
    if (rows != groupRows) {
      throw new IOException(
          "its footer counts %d rows, but its row groups %d".formatted(rows, groupRows));
    }
    if (!ChunkMetadata.areTrustedFrom(writer)) {
      groups.forEach(group -> group.chunks().replaceAll(Footer.Chunk::withoutSummary));
    }
    return new Footer(schema, rows, groups, entries, bloomFilter, writer);
  }

  private void readGroup() throws TException, IOException {
    RowGroup group = new RowGroup();
    group.read(thrift);
    if (group.num_rows < 0) {
      throw new IOException("a row group has %d rows".formatted(group.num_rows));
    }
    if (group.num_rows > 0) {
      List<Footer.Chunk> chunks = new ArrayList<>();
      for (ColumnChunk chunk : group.columns) {
        chunks.add(chunk(chunk));
      }
      groups.add(new Footer.Group(group.num_rows, chunks));
      onRowGroup.accept(group);
    }
  }

  private Footer.Chunk chunk(ColumnChunk chunk) throws IOException {
    if (chunk.isSetCrypto_metadata()) {
      throw encrypted();
    }
    ColumnMetaData column = chunk.meta_data;
    if (column == null || chunk.isSetFile_path()) {
      throw new IOException("its footer points to columns in other files");
    }
    long offset =
        column.dictionary_page_offset > 0 && column.dictionary_page_offset < column.data_page_offset
            ? column.dictionary_page_offset
            : column.data_page_offset;
    long bytes = column.total_compressed_size;
    if (offset < MAGIC_BYTES || bytes < 0 || bytes > dataEnd - offset) {
      throw new IOException(
          "column %s lies outside the file's data"
              .formatted(String.join(".", column.path_in_schema)));
    }
    long expanded = column.total_uncompressed_size;
    if (column.isSetSize_statistics()
        && column.encodings.contains(org.apache.parquet.format.Encoding.DELTA_BYTE_ARRAY)) {
      expanded = Math.max(expanded, column.size_statistics.unencoded_byte_array_data_bytes);
    }
    return new Footer.Chunk(
        offset,
        bytes,
        column.total_uncompressed_size,
        expanded,
        column.num_values,
        column.codec,
        ChunkMetadata.dictionaryShare(column),
        ChunkMetadata.summary(chunk, dataEnd));
  }

  private void readEntry() throws TException, IOException {
    String key = "";
    thrift.readStructBegin();
    for (TField field = thrift.readFieldBegin();
        field.type != END_OF_STRUCT;
        field = thrift.readFieldBegin()) {
      if (field.id == ENTRY_KEY) {
        key = thrift.readString();
        if (isWanted.test(key)) {
          entries.put(key, "");
        }
      } else if (field.id == ENTRY_VALUE && isWanted.test(key)) {
        entries.put(key, thrift.readString());
      } else if (field.type == STRING) {
        int length = BytesUtils.readUnsignedVarInt(stream);
        if (key.equals(StoredKeyIndex.FILTER)) {
          bloomFilter = Optional.of(new Footer.Span(stream.position(), length));
        }
        stream.discard(length);
      } else {
        TProtocolUtil.skip(thrift, field.type, MAX_UNKNOWN_NESTING);
      }
    }
    thrift.readStructEnd();
  }

  private static boolean isUsualEntry(String key) {
    return (key.startsWith("org.apache.spark.") && !key.startsWith("org.apache.spark.sql."))
        || key.equals(StoredKeyIndex.FILTER_TYPE);
  }

  private static IOException encrypted() {
    return new IOException("it is encrypted, which Windrow does not support");
  }
}

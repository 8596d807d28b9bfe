package dev.windrow.table.log;

import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** One block of a log file. Its content is read on demand, while the file is still open. */
public final class LogBlock {
  /** What a block holds, in the order of the codes on disk. */
  public enum Type {
    COMMAND,
    DELETE,
    CORRUPT,
    AVRO_DATA,
    HFILE_DATA,
    PARQUET_DATA,
    CDC_DATA
  }

  /** The keys of a block's header, in the order of the codes on disk. */
  public enum Header {
    INSTANT_TIME,
    TARGET_INSTANT_TIME,
    SCHEMA,
    COMMAND_BLOCK_TYPE,
    COMPACTED_BLOCK_TIMES,
    RECORD_POSITIONS,
    BLOCK_IDENTIFIER,
    IS_PARTIAL,
    BASE_FILE_INSTANT_TIME_OF_RECORD_POSITIONS
  }

  private final long offset;
  private final Type type;
  private final Map<Header, String> header;
  private final Supplier<byte[]> content;

  LogBlock(long offset, Type type, Map<Header, String> header, Supplier<byte[]> content) {
    this.offset = offset;
    this.type = type;
    this.header = Map.copyOf(header);
    this.content = content;
  }

  /** Where the block starts in its file. */
  public long offset() {
    return offset;
  }

  public Type type() {
    return type;
  }

  public Optional<String> header(Header key) {
    return Optional.ofNullable(header.get(key));
  }

  public byte[] readContent() {
    return content.get();
  }
}

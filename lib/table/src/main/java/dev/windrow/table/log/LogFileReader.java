package dev.windrow.table.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.RandomInput;
import dev.windrow.table.storage.Storage;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/**
 * Reads a log file's blocks in order. A last block that its writer never finished is left out; any
 * other damage is a {@link WindrowException}. For one thread.
 *
 * <p>A block is the magic, the length of the rest, format version, type, header, content length,
 * content, footer, and that first length plus the magic's. Numbers are big-endian.
 */
public final class LogFileReader implements AutoCloseable {
  private static final byte[] MAGIC = "#HUDI#".getBytes(UTF_8);
  private static final int PREFIX_BYTES = MAGIC.length + Long.BYTES;
  private static final int FORMAT_VERSION = 1;
  private static final int SCAN_BYTES = 1 << 16;

  private final RandomInput input;
  private final String location;
  private long blockStart;
  private long blockEnd;
  private long position;

  public LogFileReader(Storage storage, String path) {
    this.input = storage.open(path);
    this.location = storage.locationOf(path);
  }

  /** The next block, or nothing at the end of the whole ones. */
  public Optional<LogBlock> next() {
    blockStart = blockEnd;
    position = blockStart;
    blockEnd = input.length();
    long left = blockEnd - blockStart;
    byte[] magic = take(Math.min(left, MAGIC.length));
    if (!Arrays.equals(magic, 0, magic.length, MAGIC, 0, magic.length)) {
      throw damaged("no block starts there");
    }
    if (left < PREFIX_BYTES) {
      return Optional.empty();
    }
    long length = takeLong();
    if (length > left - PREFIX_BYTES && !hasMagicAhead()) {
      return Optional.empty();
    }
    if (length < Long.BYTES || length > left - PREFIX_BYTES) {
      throw damaged("its length is " + length);
    }
    blockEnd = position + length;
    if (ByteBuffer.wrap(read(blockEnd - Long.BYTES, Long.BYTES)).getLong()
        != length + MAGIC.length) {
      throw damaged("its two lengths disagree");
    }
    return Optional.of(takeBody());
  }

  private LogBlock takeBody() {
    int version = takeInt();
    if (version != FORMAT_VERSION) {
      throw damaged("its format version is " + version);
    }
    LogBlock.Type type = takeCode(LogBlock.Type.values(), "type");
    Map<LogBlock.Header, String> header = new EnumMap<>(LogBlock.Header.class);
    for (int entries = takeInt(); entries > 0; entries--) {
      LogBlock.Header key = takeCode(LogBlock.Header.values(), "header key");
      header.put(key, new String(take(takeInt()), UTF_8));
    }
    int contentBytes = withinBlock(takeLong());
    long contentStart = position;
    return new LogBlock(blockStart, type, header, () -> read(contentStart, contentBytes));
  }

  /** Tells a wrong length in the middle of the file from a file that ends early. */
  private boolean hasMagicAhead() {
    for (long from = position; from < input.length(); from += SCAN_BYTES - MAGIC.length) {
      byte[] window = read(from, (int) Math.min(SCAN_BYTES, input.length() - from));
      for (int i = 0; i + MAGIC.length <= window.length; i++) {
        if (Arrays.equals(window, i, i + MAGIC.length, MAGIC, 0, MAGIC.length)) {
          return true;
        }
      }
    }
    return false;
  }

  private <T> T takeCode(T[] known, String what) {
    int code = takeInt();
    if (code < 0 || code >= known.length) {
      throw damaged("it has the unknown %s %d".formatted(what, code));
    }
    return known[code];
  }

  private int takeInt() {
    return ByteBuffer.wrap(take(Integer.BYTES)).getInt();
  }

  private long takeLong() {
    return ByteBuffer.wrap(take(Long.BYTES)).getLong();
  }

  private byte[] take(long count) {
    byte[] bytes = read(position, withinBlock(count));
    position += count;
    return bytes;
  }

  private int withinBlock(long count) {
    if (count < 0 || count > Math.min(blockEnd - position, Integer.MAX_VALUE)) {
      throw damaged("a part of %d bytes does not fit in it".formatted(count));
    }
    return (int) count;
  }

  private byte[] read(long from, int count) {
    byte[] bytes = new byte[count];
    if (count > 0) {
      input.readFully(from, bytes, 0, count);
    }
    return bytes;
  }

  private WindrowException damaged(String reason) {
    return new WindrowException(
        "Cannot read the block at byte %d of %s: %s.".formatted(blockStart, location, reason));
  }

  @Override
  public void close() {
    input.close();
  }
}

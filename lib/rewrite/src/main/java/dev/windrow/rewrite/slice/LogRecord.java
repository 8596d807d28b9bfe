package dev.windrow.rewrite.slice;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * One update or delete of a key in a log file.
 *
 * @param rank its ordering values, as bytes that compare like them; empty if it has none
 * @param body a packed row, the {@link PartialRows} of a partial one, or a delete's ordering value
 */
@SuppressWarnings("ArrayRecordComponent")
public record LogRecord(Kind kind, byte[] rank, byte[] body) {
  static final byte[] NOTHING = new byte[0];
  private static final Kind[] KINDS = Kind.values();
  private static final int HEAD_BYTES = 1 + Integer.BYTES;

  /** How the record changes its row. */
  public enum Kind {
    ROW,
    PARTIAL_ROW,
    /** A row that has lost to the base file's, and only fills the gaps of that. */
    LATE_ROW,
    /** A row that {@code _hoodie_is_deleted} or the table's delete marker makes a delete. */
    MARKED_ROW,
    DELETE
  }

  public boolean deletes() {
    return kind == Kind.MARKED_ROW || kind == Kind.DELETE;
  }

  @SuppressWarnings("EnumOrdinal")
  public byte[] encode() {
    return ByteBuffer.allocate(HEAD_BYTES + rank.length + body.length)
        .put((byte) kind.ordinal())
        .putInt(rank.length)
        .put(rank)
        .put(body)
        .array();
  }

  public static LogRecord decode(byte[] bytes) {
    int end = HEAD_BYTES + ByteBuffer.wrap(bytes).getInt(1);
    return new LogRecord(
        KINDS[bytes[0]],
        Arrays.copyOfRange(bytes, HEAD_BYTES, end),
        Arrays.copyOfRange(bytes, end, bytes.length));
  }
}

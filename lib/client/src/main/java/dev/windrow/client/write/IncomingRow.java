package dev.windrow.client.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.slice.LogRecord;
import dev.windrow.rewrite.slice.MergePrecedence;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * One incoming row on its way through a sort.
 *
 * @param partition the partition path, which is empty for a delete that names none
 * @param change a packed new row, or a delete with its ordering value as a delete block holds it
 */
record IncomingRow(String key, String partition, LogRecord change) {
  static final byte[] NOTHING = new byte[0];

  static IncomingRow decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return new IncomingRow(
        new String(part(in), UTF_8), new String(part(in), UTF_8), LogRecord.decode(part(in)));
  }

  byte[] encode() {
    List<byte[]> parts = List.of(key.getBytes(UTF_8), partition.getBytes(UTF_8), change.encode());
    ByteBuffer out =
        ByteBuffer.allocate(parts.stream().mapToInt(part -> Integer.BYTES + part.length).sum());
    parts.forEach(part -> out.putInt(part.length).put(part));
    return out.array();
  }

  /** Empty if it always wins. */
  byte[] rank() {
    return change.rank();
  }

  byte[] row() {
    return change.body();
  }

  boolean deletes() {
    return change.deletes();
  }

  /** Whether this row replaces an earlier version of its key under a plain merge rule. */
  boolean beats(byte[] earlierRank) {
    return MergePrecedence.follows(rank(), earlierRank);
  }

  /** Estimates the row's memory, including its objects and its key's share of a lookup. */
  long bytesHeld() {
    return 256 + 2L * key.length() + partition.length() + rank().length + row().length;
  }

  private static byte[] part(ByteBuffer in) {
    byte[] part = new byte[in.getInt()];
    in.get(part);
    return part;
  }
}

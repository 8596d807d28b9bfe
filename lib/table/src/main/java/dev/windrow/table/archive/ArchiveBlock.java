package dev.windrow.table.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.log.LogBlock;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Writes an Avro data block in the format that {@link LogFileReader} describes. */
final class ArchiveBlock {
  private static final byte[] MAGIC = "#HUDI#".getBytes(UTF_8);
  private static final int CONTENT_VERSION = 3;

  private ArchiveBlock() {}

  @SuppressWarnings("EnumOrdinal")
  static void write(OutputStream target, Map<LogBlock.Header, String> header, List<byte[]> records)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream body = new DataOutputStream(bytes);
    body.writeInt(1);
    body.writeInt(LogBlock.Type.AVRO_DATA.ordinal());
    body.writeInt(header.size());
    for (Map.Entry<LogBlock.Header, String> entry : new EnumMap<>(header).entrySet()) {
      byte[] value = entry.getValue().getBytes(UTF_8);
      body.writeInt(entry.getKey().ordinal());
      body.writeInt(value.length);
      body.write(value);
    }
    body.writeLong(
        2L * Integer.BYTES
            + records.stream().mapToLong(record -> Integer.BYTES + (long) record.length).sum());
    body.writeInt(CONTENT_VERSION);
    body.writeInt(records.size());
    for (byte[] record : records) {
      body.writeInt(record.length);
      body.write(record);
    }
    body.writeInt(0);
    long length = bytes.size() + (long) Long.BYTES;
    body.writeLong(length + MAGIC.length);
    target.write(ByteBuffer.allocate(MAGIC.length + Long.BYTES).put(MAGIC).putLong(length).array());
    bytes.writeTo(target);
  }
}

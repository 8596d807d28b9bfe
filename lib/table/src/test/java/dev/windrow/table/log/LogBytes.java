package dev.windrow.table.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Builds log blocks for tests. */
public final class LogBytes {
  private LogBytes() {}

  /** An Avro data block with a schema header. */
  public static byte[] block(String schema, byte[] content) throws IOException {
    byte[] text = schema.getBytes(UTF_8);
    long length =
        5L * Integer.BYTES + text.length + 2 * Long.BYTES + content.length + Integer.BYTES;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeBytes("#HUDI#");
    out.writeLong(length);
    for (int field : new int[] {1, 3, 1, 2, text.length}) {
      out.writeInt(field); // Format version, type, header entries, header key, value length.
    }
    out.write(text);
    out.writeLong(content.length);
    out.write(content);
    out.writeInt(0);
    out.writeLong(length + 6);
    return bytes.toByteArray();
  }

  public static byte[] join(byte[] first, byte[] second) {
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }
}

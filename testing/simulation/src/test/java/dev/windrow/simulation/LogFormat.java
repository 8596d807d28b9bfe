package dev.windrow.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.table.codec.AvroTrees;
import dev.windrow.table.timeline.InstantTime;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Hudi's log blocks, written and read with none of Windrow's code. */
final class LogFormat {
  private static final byte[] MAGIC = "#HUDI#".getBytes(UTF_8);
  private static final int COMMAND = 0;
  private static final int DELETES = 1;
  private static final int ROWS = 3;
  private static final int INSTANT_KEY = 0;
  private static final int TARGET_KEY = 1;
  private static final int SCHEMA_KEY = 2;
  private static final Schema STORED = FileSchema.of(World.SCHEMA).root().avro();

  /** One block's changes. A key without a value is deleted. */
  record Block(InstantTime instant, Map<String, Optional<Long>> changes, boolean cancels) {}

  private LogFormat() {}

  /** A block of rows, then one of deletes if there are any. */
  static byte[] encode(
      InstantTime time, String partition, Map<String, Long> rows, Set<String> deleted) {
    try {
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      append(file, ROWS, time, rowContent(time, partition, rows));
      if (!deleted.isEmpty()) {
        append(file, DELETES, time, deleteContent(partition, deleted));
      }
      return file.toByteArray();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  static List<Block> decode(byte[] file) {
    try {
      List<Block> blocks = new ArrayList<>();
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(file));
      while (in.available() > 0) {
        in.skipNBytes(MAGIC.length + Long.BYTES + Integer.BYTES);
        int type = in.readInt();
        Map<Integer, String> header = new HashMap<>();
        for (int entries = in.readInt(); entries > 0; entries--) {
          header.put(in.readInt(), new String(in.readNBytes(in.readInt()), UTF_8));
        }
        DataInputStream content =
            new DataInputStream(new ByteArrayInputStream(in.readNBytes((int) in.readLong())));
        if (type == COMMAND) {
          // It cancels a write that does not stand, which a reader skips anyway.
          blocks.add(new Block(new InstantTime(header.get(TARGET_KEY)), Map.of(), true));
        } else if (type == ROWS || type == DELETES) {
          content.skipNBytes(Integer.BYTES);
          blocks.add(
              new Block(
                  new InstantTime(header.get(INSTANT_KEY)),
                  type == ROWS ? readRows(content, header.get(SCHEMA_KEY)) : readDeletes(content),
                  false));
        }
        in.skipNBytes(Integer.BYTES + Long.BYTES);
      }
      return blocks;
    } catch (IOException malformed) {
      throw new UncheckedIOException(malformed);
    }
  }

  private static Map<String, Optional<Long>> readRows(DataInputStream in, String schema)
      throws IOException {
    Map<String, Optional<Long>> rows = new LinkedHashMap<>();
    Schema written = schema.equals(STORED.toString()) ? STORED : new Schema.Parser().parse(schema);
    GenericDatumReader<GenericRecord> reader =
        new GenericDatumReader<>(written, written, AvroTrees.plainData());
    for (int count = in.readInt(); count > 0; count--) {
      GenericRecord row =
          reader.read(null, DecoderFactory.get().binaryDecoder(in.readNBytes(in.readInt()), null));
      rows.put(row.get("id").toString(), Optional.of((Long) row.get("value")));
    }
    return rows;
  }

  private static Map<String, Optional<Long>> readDeletes(DataInputStream in) throws IOException {
    Map<String, Optional<Long>> deletes = new LinkedHashMap<>();
    BinaryDecoder list = DecoderFactory.get().binaryDecoder(in.readNBytes(in.readInt()), null);
    for (long count = list.readArrayStart(); count > 0; count = list.arrayNext()) {
      for (long item = 0; item < count; item++) {
        list.readIndex();
        deletes.put(list.readString(), Optional.empty());
        list.readIndex();
        list.skipString();
        if (list.readIndex() != 0) {
          list.readLong();
        }
      }
    }
    return deletes;
  }

  private static byte[] rowContent(InstantTime time, String partition, Map<String, Long> rows)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeInt(rows.size());
    for (Map.Entry<String, Long> row : rows.entrySet()) {
      GenericRecord record = new GenericData.Record(STORED);
      record.put("_hoodie_commit_time", time.text());
      record.put("_hoodie_commit_seqno", time + "_0_0");
      record.put("_hoodie_record_key", row.getKey());
      record.put("_hoodie_partition_path", partition);
      record.put("id", row.getKey());
      record.put("value", row.getValue());
      ByteArrayOutputStream one = new ByteArrayOutputStream();
      new GenericDatumWriter<GenericRecord>(STORED)
          .write(record, EncoderFactory.get().directBinaryEncoder(one, null));
      out.writeInt(one.size());
      one.writeTo(out);
    }
    return bytes.toByteArray();
  }

  private static byte[] deleteContent(String partition, Set<String> keys) throws IOException {
    ByteArrayOutputStream list = new ByteArrayOutputStream();
    BinaryEncoder avro = EncoderFactory.get().directBinaryEncoder(list, null);
    avro.writeLong(keys.size());
    for (String key : keys) {
      avro.writeIndex(1);
      avro.writeString(key);
      avro.writeIndex(1);
      avro.writeString(partition);
      avro.writeIndex(0);
    }
    avro.writeLong(0);
    return ByteBuffer.allocate(Integer.BYTES + list.size())
        .putInt(list.size())
        .put(list.toByteArray())
        .array();
  }

  private static void append(ByteArrayOutputStream file, int type, InstantTime time, byte[] content)
      throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(body);
    out.writeInt(1);
    out.writeInt(type);
    out.writeInt(2);
    for (Map.Entry<Integer, String> entry :
        List.of(Map.entry(INSTANT_KEY, time.text()), Map.entry(SCHEMA_KEY, STORED.toString()))) {
      byte[] text = entry.getValue().getBytes(UTF_8);
      out.writeInt(entry.getKey());
      out.writeInt(text.length);
      out.write(text);
    }
    out.writeLong(Integer.BYTES + (long) content.length);
    out.writeInt(3);
    out.write(content);
    out.writeInt(0);
    DataOutputStream framed = new DataOutputStream(file);
    long length = body.size() + (long) Long.BYTES;
    framed.write(MAGIC);
    framed.writeLong(length);
    body.writeTo(framed);
    framed.writeLong(length + MAGIC.length);
  }
}

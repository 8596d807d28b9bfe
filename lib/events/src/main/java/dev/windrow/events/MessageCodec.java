package dev.windrow.events;

import static java.util.Objects.requireNonNull;

import dev.windrow.table.codec.AvroTrees;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.codec.SchemaFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.BinaryMessageEncoder;

/**
 * Avro's single-object encoding: two marker bytes, the schema's fingerprint, then the record. So no
 * schema registry is needed. Thread-safe.
 */
public final class MessageCodec {
  private static final int HEADER_BYTES = 10;

  /** The names on the wire, which stay when a class is renamed. */
  private static final Map<String, Class<? extends Message>> TYPES =
      Map.ofEntries(
          Map.entry("InstantChanged", TimelineMessage.InstantChanged.class),
          Map.entry("InstantRemoved", TimelineMessage.InstantRemoved.class),
          Map.entry("TimelineGap", TimelineMessage.TimelineGap.class),
          Map.entry("TableWatched", PlanMessage.TableWatched.class),
          Map.entry("PlanScheduled", PlanMessage.PlanScheduled.class),
          Map.entry("PlanEnded", PlanMessage.PlanEnded.class),
          Map.entry("RewriteTask", RewriteTask.class),
          Map.entry("GroupProgress", ResultMessage.GroupProgress.class),
          Map.entry("GroupFinished", ResultMessage.GroupFinished.class),
          Map.entry("GroupFailed", ResultMessage.GroupFailed.class),
          Map.entry("DeadLetter", DeadLetter.class));

  private record Kind(
      Class<? extends Message> type,
      Schema schema,
      BinaryMessageEncoder<GenericRecord> encoder,
      BinaryMessageDecoder<GenericRecord> decoder) {}

  private static final Map<Class<?>, Kind> BY_TYPE = new HashMap<>();
  private static final Map<Long, Kind> BY_FINGERPRINT = new HashMap<>();

  static {
    SchemaFile.load(MessageCodec.class, "events-1.avsc")
        .forEach(
            (name, schema) -> {
              Kind kind =
                  new Kind(
                      requireNonNull(TYPES.get(name), name),
                      schema,
                      new BinaryMessageEncoder<>(GenericData.get(), schema),
                      new BinaryMessageDecoder<>(GenericData.get(), schema));
              BY_TYPE.put(kind.type(), kind);
              BY_FINGERPRINT.put(SchemaNormalization.parsingFingerprint64(schema), kind);
            });
  }

  private MessageCodec() {}

  public static byte[] encode(Message message) {
    Kind kind = requireNonNull(BY_TYPE.get(message.getClass()));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      kind.encoder().encode(AvroTrees.toRecord(kind.schema(), Json.toTree(message)), bytes);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  /** Throws {@link MalformedException} for anything but a whole message. */
  public static Message decode(byte[] bytes) {
    if (bytes.length < HEADER_BYTES || bytes[0] != (byte) 0xC3 || bytes[1] != 1) {
      throw new MalformedException("it is not in Avro's single-object encoding");
    }
    long fingerprint = ByteBuffer.wrap(bytes).order(java.nio.ByteOrder.LITTLE_ENDIAN).getLong(2);
    Kind kind = BY_FINGERPRINT.get(fingerprint);
    if (kind == null) {
      throw new MalformedException(
          "its schema %016x is unknown to this release".formatted(fingerprint));
    }
    try {
      // Avro allocates whatever length a field declares. Skipping first finds one past the end.
      GenericDatumReader.skip(
          kind.schema(),
          DecoderFactory.get()
              .binaryDecoder(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES, null));
      return Json.fromTree(AvroTrees.toTree(kind.decoder().decode(bytes)), kind.type());
    } catch (IOException | RuntimeException damage) { // Avro throws many kinds on bad bytes.
      throw new MalformedException("it is a damaged " + kind.schema().getName(), damage);
    }
  }
}

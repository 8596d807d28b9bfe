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
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.BinaryMessageEncoder;

/**
 * Encodes messages in Avro's single-object format, which needs no schema registry: two marker
 * bytes, the schema's fingerprint, then the record. Thread-safe.
 */
public final class MessageCodec {
  private static final int HEADER_BYTES = 10;
  private static final int CHAINED_VERSION = 2;
  private static final int SIGNED_VERSION = 4;

  /** The names on the wire, which stay when a class is renamed. */
  private static final Map<String, Class<? extends Message>> TYPES =
      Map.ofEntries(
          Map.entry("InstantChanged", TimelineMessage.InstantChanged.class),
          Map.entry("InstantRemoved", TimelineMessage.InstantRemoved.class),
          Map.entry("TimelineGap", TimelineMessage.TimelineGap.class),
          Map.entry("HistorySealed", TimelineMessage.HistorySealed.class),
          Map.entry("TableWatched", PlanMessage.TableWatched.class),
          Map.entry("PlanScheduled", PlanMessage.PlanScheduled.class),
          Map.entry("PlanEnded", PlanMessage.PlanEnded.class),
          Map.entry("RewriteTask", RewriteTask.class),
          Map.entry("GroupProgress", ResultMessage.GroupProgress.class),
          Map.entry("GroupFinished", ResultMessage.GroupFinished.class),
          Map.entry("GroupFailed", ResultMessage.GroupFailed.class),
          Map.entry("DeadLetter", DeadLetter.class));

  /** The schema files, oldest first. Each has the records that its version added or changed. */
  private static final List<String> SCHEMA_FILES =
      List.of("events-1.avsc", "events-2.avsc", "events-3.avsc", "events-4.avsc");

  /** One version of one message. Its decoder gives the newest version, with defaults filled in. */
  private record Kind(
      Class<? extends Message> type,
      int version,
      Schema schema,
      BinaryMessageEncoder<GenericRecord> encoder,
      BinaryMessageDecoder<GenericRecord> decoder) {}

  private static final Map<Class<?>, NavigableMap<Integer, Kind>> VERSIONS = new HashMap<>();
  private static final Map<Long, Kind> BY_FINGERPRINT = new HashMap<>();

  static {
    for (int version = SCHEMA_FILES.size(); version > 0; version--) {
      int current = version;
      new SchemaFile(MessageCodec.class, SCHEMA_FILES.get(version - 1))
          .forEach((name, schema) -> registerOlder(current, name, schema));
    }
  }

  private MessageCodec() {}

  private static void registerOlder(int version, String name, Schema schema) {
    Class<? extends Message> type = requireNonNull(TYPES.get(name), name);
    NavigableMap<Integer, Kind> later = VERSIONS.computeIfAbsent(type, first -> new TreeMap<>());
    BinaryMessageDecoder<GenericRecord> decoder =
        new BinaryMessageDecoder<>(
            GenericData.get(), later.isEmpty() ? schema : later.lastEntry().getValue().schema());
    decoder.addSchema(schema);
    Kind kind =
        new Kind(
            type, version, schema, new BinaryMessageEncoder<>(GenericData.get(), schema), decoder);
    later.put(version, kind);
    BY_FINGERPRINT.put(SchemaNormalization.parsingFingerprint64(schema), kind);
  }

  /** Returns the name of the message's Avro record. */
  public static String nameOf(Message message) {
    return kindOf(message).schema().getName();
  }

  /**
   * A timeline event takes the oldest version that holds its link, so consumers meet no new schema
   * until a key is set. Any other message takes the newest.
   */
  private static Kind kindOf(Message message) {
    NavigableMap<Integer, Kind> versions = requireNonNull(VERSIONS.get(message.getClass()));
    if (!(message instanceof TimelineMessage event)) {
      return versions.lastEntry().getValue();
    }
    Link link = event.link();
    int needed = link.isSigned() ? SIGNED_VERSION : link.isChained() ? CHAINED_VERSION : 1;
    return requireNonNull(versions.ceilingEntry(needed)).getValue();
  }

  public static byte[] encode(Message message) {
    Kind kind = kindOf(message);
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
      boolean hasSignature = kind.version() == SIGNED_VERSION;
      boolean hasLink = hasSignature || kind.version() == CHAINED_VERSION;
      if (hasLink && kind.type() == TimelineMessage.InstantChanged.class) {
        return new TimelineDecoder(bytes, HEADER_BYTES, hasSignature).changed();
      }
      if (hasLink && kind.type() == TimelineMessage.InstantRemoved.class) {
        return new TimelineDecoder(bytes, HEADER_BYTES, hasSignature).removed();
      }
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

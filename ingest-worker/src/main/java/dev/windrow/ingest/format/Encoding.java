package dev.windrow.ingest.format;

import dev.windrow.client.input.BadRowException;
import dev.windrow.client.input.SourceRow;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.Settings;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** How the bytes of a key or a value are read. */
interface Encoding {
  int MAX_SAMPLES = 1000;

  /** Reads bytes of this record, or throws {@link BadRowException}. */
  Datum read(byte[] bytes, ConsumerRecord<byte[], byte[]> record);

  /** Returns the encoding that the settings ask for, and refuses settings that contradict. */
  static Encoding of(Settings settings) {
    FormatSettings.Format format = settings.get(FormatSettings.FORMAT);
    Optional<Path> file = settings.get(FormatSettings.SCHEMA_FILE);
    Optional<URI> registry = settings.get(FormatSettings.REGISTRY_URL);
    String keys = FormatSettings.SCHEMA_FILE.key() + " or " + FormatSettings.REGISTRY_URL.key();
    if (file.isEmpty() && registry.isEmpty()) {
      if (format == FormatSettings.Format.AVRO) {
        throw new SettingException("Avro records need their schema. Set %s.".formatted(keys));
      }
      return new JsonEncoding();
    }
    if (format == FormatSettings.Format.JSON) {
      throw new SettingException(
          "JSON records take no %s. For Avro, set %s to avro."
              .formatted(keys, FormatSettings.FORMAT.key()));
    }
    if (file.isPresent() && registry.isPresent()) {
      throw new SettingException("Set either %s, but not both.".formatted(keys));
    }
    return file.isPresent()
        ? AvroEncoding.ofFile(file.get(), settings)
        : new SchemaRegistry(registry.get(), settings);
  }

  /** Returns the row that is a part of each readable value among the first of these records. */
  default List<SourceRow> sample(
      List<ConsumerRecord<byte[], byte[]>> records, Function<Datum, Datum> part) {
    List<SourceRow> rows = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record :
        records.subList(0, Math.min(records.size(), MAX_SAMPLES))) {
      try {
        Datum row = record.value() == null ? Datum.NULL : part.apply(read(record.value(), record));
        if (!row.isNull()) {
          rows.add(row.asRow(name -> Optional.empty()));
        }
      } catch (BadRowException bad) {
        // It is reported when its own turn comes.
      }
    }
    return rows;
  }
}

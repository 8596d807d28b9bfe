package dev.windrow.table.metadata;

import dev.windrow.table.codec.AvroTrees;
import dev.windrow.table.codec.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

/**
 * Windrow's notes on a restore, or on the rollback of a completed write. Hudi's plans have no field
 * for notes, so they lie in the Avro header of the requested file, which Hudi passes over.
 *
 * @param partitions those whose rows or files change. The undone commits, which name them too, are
 *     gone before the metadata table is updated.
 */
public record UndoNotes(List<String> partitions) {
  private static final String KEY = "windrow.undo.1";

  public UndoNotes {
    partitions = List.copyOf(partitions);
  }

  /** The notes in a plan. Hudi's plans have none, and only those can be half written. */
  public static Optional<UndoNotes> in(byte[] plan) {
    try (DataFileStream<GenericRecord> file = open(plan)) {
      return Optional.ofNullable(file.getMeta(KEY))
          .map(json -> Json.fromTree(Json.parseObject(json), UndoNotes.class));
    } catch (IOException | AvroRuntimeException halfWritten) {
      return Optional.empty();
    }
  }

  /** The same plan with these notes. */
  public byte[] addTo(byte[] plan) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileStream<GenericRecord> file = open(plan);
        DataFileWriter<GenericRecord> noted = new DataFileWriter<>(new GenericDatumWriter<>())) {
      noted
          .setMeta(KEY, Json.print(this))
          .create(file.getSchema(), bytes)
          .appendAllFrom(file, false);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  private static DataFileStream<GenericRecord> open(byte[] plan) throws IOException {
    return new DataFileStream<>(
        new ByteArrayInputStream(plan),
        new GenericDatumReader<>(null, null, AvroTrees.plainData()));
  }
}

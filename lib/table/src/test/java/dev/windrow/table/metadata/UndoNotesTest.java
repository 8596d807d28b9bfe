package dev.windrow.table.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;

class UndoNotesTest {
  private static byte[] planWith(String key, String json) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> file = new DataFileWriter<>(new GenericDatumWriter<>())) {
      file.setMeta(key, json).create(SchemaBuilder.record("plan").fields().endRecord(), bytes);
    }
    return bytes.toByteArray();
  }

  @Test
  void storedVersionOneIsReadAndALaterOneIsTakenForHudis() throws IOException {
    String stored = "{\"partitions\":[\"city=oslo\",\"\"]}";

    assertThat(UndoNotes.in(planWith("windrow.undo.1", stored)))
        .contains(new UndoNotes(List.of("city=oslo", "")));
    assertThat(UndoNotes.in(planWith("windrow.undo.2", stored))).isEmpty();
  }
}

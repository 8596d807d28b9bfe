package dev.windrow.table.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.windrow.table.TableVersion;
import dev.windrow.table.WindrowException;
import dev.windrow.table.log.LogBytes;
import dev.windrow.table.storage.LocalStorage;
import dev.windrow.table.timeline.InstantTime;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogArchiveTest {
  private static final Schema COMMIT =
      SchemaBuilder.record("Commit").fields().requiredString("operationType").endRecord();
  private static final Schema CLEAN =
      SchemaBuilder.record("Clean").fields().requiredInt("totalFilesDeleted").endRecord();
  private static final Schema ENTRY =
      SchemaBuilder.record("Entry")
          .fields()
          .requiredString("commitTime")
          .requiredString("actionType")
          .requiredString("actionState")
          .name("hoodieCommitMetadata")
          .type()
          .optional()
          .type(COMMIT)
          .name("hoodieCleanMetadata")
          .type()
          .optional()
          .type(CLEAN)
          .endRecord();

  @TempDir Path table;

  @Test
  void missingArchiveIsEmpty() {
    assertThat(read(Optional.empty())).isEmpty();
  }

  @Test
  void filesAreReadInTheOrderOfTheirNumbersAndRepeatsOnce() throws IOException {
    write(10, commit("3", "COMPLETED"), commit("4", "COMPLETED"));
    write(9, commit("3", "INFLIGHT"), commit("3", "COMPLETED"));

    assertThat(read(Optional.empty()).keySet())
        .containsExactly("3.inflight", "3.commit", "4.commit");
  }

  @Test
  void commitsComeAsJsonAndOtherMetadataAsAvro() throws IOException {
    GenericRecord clean = new GenericRecordBuilder(CLEAN).set("totalFilesDeleted", 7).build();
    write(
        1,
        commit("1", "REQUESTED"),
        commit("1", "COMPLETED"),
        entry("2", "clean", "COMPLETED").set("hoodieCleanMetadata", clean).build());

    Map<String, byte[]> files = read(Optional.empty());

    assertThat(files.get("1.commit.requested")).isEmpty();
    assertThat(new ObjectMapper().readTree(files.get("1.commit")).get("operationType").asText())
        .isEqualTo("UPSERT");
    try (DataFileStream<GenericRecord> records =
        new DataFileStream<>(
            new ByteArrayInputStream(files.get("2.clean")), new GenericDatumReader<>())) {
      assertThat(records.next()).isEqualTo(clean);
    }
  }

  @Test
  void fileOlderThanTheStartIsNotOpened() throws IOException {
    Path old = write(1);
    Files.writeString(old, "damaged");
    Files.setLastModifiedTime(old, FileTime.from(Instant.parse("2020-01-01T00:00:00Z")));
    write(2, commit("20200301000000000", "COMPLETED"), commit("20200401000000000", "COMPLETED"));

    assertThat(read(Optional.of(new InstantTime("20200401000000000"))))
        .containsOnlyKeys("20200401000000000.commit");
  }

  @Test
  void undecodableBlockIsNamed() throws IOException {
    Path file = write(1);
    Files.write(file, LogBytes.block(ENTRY.toString(), new byte[] {0, 0, 0, 3, 0, 0, 0, 1}));

    assertThatThrownBy(() -> read(Optional.empty()))
        .isExactlyInstanceOf(WindrowException.class)
        .hasMessageContainingAll("byte 0", file.toString());
  }

  private static GenericRecordBuilder entry(String time, String action, String state) {
    return new GenericRecordBuilder(ENTRY)
        .set("commitTime", time)
        .set("actionType", action)
        .set("actionState", state);
  }

  private static GenericRecord commit(String time, String state) {
    GenericRecord commit = new GenericRecordBuilder(COMMIT).set("operationType", "UPSERT").build();
    return entry(time, "commit", state).set("hoodieCommitMetadata", commit).build();
  }

  private Path write(int number, GenericRecord... entries) throws IOException {
    ByteBuffer content = ByteBuffer.allocate(1024).putInt(3).putInt(entries.length);
    for (GenericRecord entry : entries) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      new GenericDatumWriter<GenericRecord>(ENTRY)
          .write(entry, EncoderFactory.get().directBinaryEncoder(bytes, null));
      content.putInt(bytes.size()).put(bytes.toByteArray());
    }
    Path folder = Files.createDirectories(table.resolve("archived"));
    return Files.write(
        folder.resolve(".commits_.archive." + number + "_1-0-1"),
        LogBytes.block(ENTRY.toString(), Arrays.copyOf(content.array(), content.position())));
  }

  private Map<String, byte[]> read(Optional<InstantTime> from) {
    Map<String, byte[]> files = new LinkedHashMap<>();
    new ArchivedTimeline(new LocalStorage(table), TableVersion.SIX, "archived")
        .forEachFile(
            time -> true,
            from,
            (file, bytes) -> assertThat(files.put(file.name(), bytes)).isNull());
    return files;
  }
}

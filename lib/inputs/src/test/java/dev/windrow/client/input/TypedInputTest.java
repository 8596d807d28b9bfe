package dev.windrow.client.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.WindrowException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TypedInputTest {
  private static final String MILLIS = "{'type':'long','logicalType':'timestamp-millis'}";

  @TempDir Path folder;

  private static GenericRecord record(Schema schema, @Nullable Object... values) {
    GenericRecord record = new GenericData.Record(schema);
    IntStream.range(0, values.length).forEach(i -> record.put(i, values[i]));
    return record;
  }

  @Test
  void recordsAreGoneThroughOnceAndMayHoldJavaValues() {
    Schema table = Rows.table("id long", "day date", "at timestamp", "fare decimal");
    Schema own = Rows.table("FARE decimal", "at timestamp", "day date", "id int");
    Stream<GenericRecord> once =
        Stream.of(
            record(
                own,
                new BigDecimal("-1.5"),
                Instant.parse("1969-12-31T23:59:59.999999Z"),
                LocalDate.of(2024, 1, 31),
                1),
            record(table, 2L, 0, 1L, null));
    Iterator<GenericRecord> records = once.iterator();
    Iterator<Iterator<GenericRecord>> onlyPass = List.of(records).iterator();
    Rows rows = Rows.of(table, Input.records(onlyPass::next));
    assertThat(rows.column("fare")).containsExactly("-1.50", "null");
    assertThat(rows.column("at"))
        .containsExactly("1969-12-31T23:59:59.999999Z", "1970-01-01T00:00:00.000001Z");
    assertThat(rows.column("day")).containsExactly("2024-01-31", "1970-01-01");
    assertThatThrownBy(
            () ->
                Rows.of(
                    table,
                    Input.records(
                        List.of(
                            record(table, 1L), record(Rows.table("id long", "late int"), 2L, 7)))))
        .hasMessageContaining("Record 2, column late: '7' has no place");
  }

  @Test
  void avroWidensAndConvertsUnitsAndIsRefusedWhereverItIsCut() throws IOException {
    Schema own = Rows.table("id long", "n long", "x double", "at " + MILLIS);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> writer =
        new DataFileWriter<GenericRecord>(new GenericDatumWriter<>(own))
            .setCodec(CodecFactory.snappyCodec())
            .create(own, out)) {
      writer.append(record(own, 1L, 5L, 0.1, 1500L));
    }
    Schema table = Rows.table("id int", "n int", "x float", "at timestamp");
    Rows rows = Rows.of(table, Rows.bytes(out.toByteArray()));
    assertThat(Rows.types(rows.schema()))
        .containsExactly("id int", "n long", "x double", "at timestamp-micros");
    assertThat(rows.column("at")).containsExactly("1970-01-01T00:00:01.500Z");
    for (int missing = 1; missing < 30; missing++) {
      byte[] cut = Arrays.copyOf(out.toByteArray(), out.size() - missing);
      assertThatThrownBy(() -> Rows.of(table, Rows.bytes(cut)))
          .isInstanceOf(WindrowException.class)
          .hasMessageStartingWith("Cannot read in: ");
    }
  }

  private Path parquet(String name, String columns, int rows, BiConsumer<Group, Integer> fill)
      throws IOException {
    MessageType type = MessageTypeParser.parseMessageType("message m {" + columns + "}");
    Path file = folder.resolve(name);
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withConf(new PlainParquetConfiguration())
            .withType(type)
            .build()) {
      for (int row = 1; row <= rows; row++) {
        Group group = new SimpleGroup(type);
        fill.accept(group, row);
        writer.write(group);
      }
    }
    return file;
  }

  @Test
  void folderOfParquetIsMatchedByNameAndUnit() throws IOException {
    Schema table = Rows.table("id long", "started_at timestamp");
    parquet(
        "a",
        "required int32 id; optional int64 started_at (TIMESTAMP(MICROS,true));",
        1,
        (group, row) -> group.append("id", 1).append("started_at", 1L));
    parquet(
        "b",
        "required int64 Started-At (TIMESTAMP(NANOS,false)); required int64 ID; repeated binary"
            + " tags (STRING);",
        1,
        (group, row) -> group.append("ID", 2L).append("Started-At", 2000L).append("tags", "x"));
    Files.createFile(folder.resolve("_SUCCESS"));
    Rows rows = Rows.of(table, Input.file(folder));
    assertThat(rows.column("id")).containsExactly("1", "2");
    assertThat(rows.column("started_at"))
        .containsExactly("1970-01-01T00:00:00.000001Z", "1970-01-01T00:00:00.000002Z");
    assertThat(rows.column("tags")).containsExactly("null", "[x]");
    Rows keys =
        Rows.of(InputRequirements.only(table, List.of("id"), List.of()), Input.file(folder));
    assertThat(keys.records().toString()).isEqualTo("[{\"id\": 1}, {\"id\": 2}]");
  }

  @Test
  void parquetValueThatDoesNotFitIsNamedByItsRow() throws IOException {
    Path file =
        parquet("a", "required int64 id;", 3, (group, row) -> group.append("id", (long) row << 30));
    assertThatThrownBy(() -> Rows.of(Rows.table("id int"), Input.file(file)))
        .hasMessage(file + ", row 2, column id: '2147483648' does not fit the column's type, int.");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 40));
    assertThatThrownBy(() -> Rows.of(Rows.table("id int"), Rows.bytes(Files.readAllBytes(file))))
        .isInstanceOf(WindrowException.class)
        .hasMessageStartingWith("Cannot read in: ");
  }

  @Test
  void tableIsNoFolderOfInputs() throws IOException {
    Files.createDirectory(folder.resolve(".hoodie"));
    assertThatThrownBy(() -> Rows.of(Rows.table("id int"), Input.file(folder)))
        .hasMessageContaining("it is a Hudi table");
  }

  @Test
  void requiredFieldsOfAnAddedRecordBecomeNullableAndKeepTheirValues() throws IOException {
    Path file =
        parquet(
            "a",
            "required int64 id; optional group stop { required int32 zip; }",
            2,
            (group, row) -> {
              group.append("id", (long) row);
              if (row == 2) {
                group.addGroup("stop").append("zip", 7);
              }
            });

    Rows rows = Rows.of(Rows.table("id long"), Input.file(file));

    assertThat(rows.column("stop")).containsExactly("null", "{\"zip\": 7}");
    Schema stop = AvroTypes.withoutNull(rows.schema().getField("stop").schema());
    assertThat(stop.getField("zip").schema().isNullable()).isTrue();
  }
}

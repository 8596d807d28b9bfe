package dev.windrow.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.record.AvroAssembler;
import dev.windrow.rewrite.record.AvroShredder;
import dev.windrow.rewrite.record.RecordAssembler;
import dev.windrow.rewrite.schema.FileSchema;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;

/** The column-wise Avro encoder and decoder, judged by Avro's own. */
class AvroCodingTest {
  @Test
  void randomNestedRowsComeBackFromColumnsByteForByte() throws IOException {
    for (int seed = 0; seed < 60; seed++) {
      RandomTable table = new RandomTable(new Random(seed), true);
      assertRoundTrip(table.schema, Stream.generate(table::row).limit(20).toList());
    }
  }

  @Test
  void soDoUnionsEnumsAndFieldsOfOnlyNull() throws IOException {
    Schema schema =
        Workbench.table(
            "either",
            "['long','null','string']",
            "late",
            "['int','null']",
            "none",
            "'null'",
            "kind",
            "{'type':'enum','name':'k','symbols':['A','B']}");
    GenericRecordBuilder row =
        new GenericRecordBuilder(schema)
            .set("none", null)
            .set("late", null)
            .set("kind", new GenericData.EnumSymbol(schema.getField("kind").schema(), "B"));

    assertRoundTrip(
        schema,
        List.of(
            row.set("either", 7L).build(),
            row.set("either", null).build(),
            row.set("either", "x").set("late", -1).build()));
  }

  private static void assertRoundTrip(Schema table, List<GenericRecord> rows) throws IOException {
    Schema stored = FileSchema.of(table).root().avro();
    List<byte[]> encoded = new ArrayList<>();
    ByteArrayOutputStream piece = new ByteArrayOutputStream();
    for (GenericRecord row : rows) {
      GenericRecord record = new GenericData.Record(stored);
      table.getFields().forEach(field -> record.put(field.name(), row.get(field.name())));
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      new GenericDatumWriter<GenericRecord>(stored)
          .write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
      encoded.add(bytes.toByteArray());
      new DataOutputStream(piece).writeInt(bytes.size());
      bytes.writeTo(piece);
    }

    RowBatch batch = new AvroShredder(stored).shred(ByteBuffer.wrap(piece.toByteArray()));

    RecordAssembler records = new RecordAssembler(batch, table);
    AvroAssembler again = new AvroAssembler(batch);
    for (int i = 0; i < rows.size(); i++) {
      assertThat(Judge.plain(table, records.next())).isEqualTo(Judge.plain(table, rows.get(i)));
      assertThat(again.next()).as("%s", table).isEqualTo(encoded.get(i));
    }
  }
}

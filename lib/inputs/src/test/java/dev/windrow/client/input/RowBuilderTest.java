package dev.windrow.client.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.settings.Settings;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;

class RowBuilderTest {
  private static final Schema TABLE =
      SchemaBuilder.record("row").fields().optionalString("id").optionalString("part").endRecord();

  private final RowBuilder rows =
      new RowBuilder(
          TABLE, new RowBuilder.Rules(List.of("id", "part"), List.of(), 100), Settings.DEFAULTS);

  @Test
  void aLaterSchemaMayDropAFieldOfARecordThatTheStreamAdded() {
    rows.add(withAddress("street", "zip"), List::of);
    rows.add(withAddress("street"), List::of);

    assertThat(rows.rows()).isEqualTo(2);
  }

  @Test
  void aRowWithAPartOfItsKeyAddsAColumnAndARowWithNoKeyDoesNot() {
    assertThatThrownBy(() -> addJson("{'id': null, 'part': null, 'extra': 1}"))
        .isInstanceOf(BadRowException.class)
        .hasMessageContaining("every row needs it");
    assertThat(rows.column("extra")).isEmpty();

    addJson("{'id': '1', 'part': null, 'extra': 1}");
    assertThat(rows.column("extra")).isPresent();
  }

  private void addJson(String json) {
    byte[] message = json.replace('\'', '"').getBytes(UTF_8);
    rows.add(new SourceRow(JsonTree.parse(message, JsonTree::valueAt), null), List::of);
  }

  private static SourceRow withAddress(String... requiredFields) {
    SchemaBuilder.FieldAssembler<Schema> fields = SchemaBuilder.record("address").fields();
    Stream.of(requiredFields).forEach(fields::requiredString);
    GenericRecord address = new GenericData.Record(fields.endRecord());
    Stream.of(requiredFields).forEach(name -> address.put(name, "x"));
    Schema columns =
        SchemaBuilder.record("row")
            .fields()
            .requiredString("id")
            .requiredString("part")
            .name("address")
            .type(address.getSchema())
            .noDefault()
            .endRecord();
    return new SourceRow(
        new GenericRecordBuilder(columns)
            .set("id", "1")
            .set("part", "1")
            .set("address", address)
            .build(),
        columns);
  }
}

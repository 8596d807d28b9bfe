package dev.windrow.ingest.format;

import dev.windrow.client.TableSpec;
import dev.windrow.client.input.AvroTypes;
import dev.windrow.client.input.BadRowException;
import dev.windrow.client.input.Input;
import dev.windrow.client.input.SourceRow;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Works out the table for a topic from its first records. */
public final class TopicSchema {
  private TopicSchema() {}

  /**
   * Returns a table without a key for JSON and Avro. For Debezium it has the source's key, is
   * ordered by the source's position, and takes deletes.
   */
  public static TableSpec specOf(List<ConsumerRecord<byte[], byte[]>> records, Settings settings) {
    Encoding encoding = Encoding.of(settings);
    if (settings.get(FormatSettings.FORMAT) != FormatSettings.Format.DEBEZIUM) {
      return TableSpec.of(columns(encoding.sample(records, Function.identity()), settings));
    }
    Schema columns = columns(encoding.sample(records, change -> change.field("after")), settings);
    String cause = "none of its first records has a key";
    for (ConsumerRecord<byte[], byte[]> record : records) {
      try {
        if (record.key() != null && record.value() != null) {
          return following(
              columns,
              encoding.read(record.key(), record),
              new SourcePosition(encoding.read(record.value(), record)));
        }
      } catch (BadRowException bad) {
        cause =
            "the record at offset %d is of no use, because %s"
                .formatted(record.offset(), bad.getMessage());
      }
    }
    throw refusal(cause);
  }

  private static Schema columns(List<SourceRow> rows, Settings settings) {
    Schema columns = SourceRow.schemaOf(rows, settings);
    if (columns.getFields().isEmpty()) {
      throw refusal(
          "none of its first records is a row in the format "
              + settings.get(FormatSettings.FORMAT).name().toLowerCase(Locale.ROOT));
    }
    // A registry lets a later schema drop any field, so no column may need a value.
    return AvroTypes.withOptionalFields(columns);
  }

  private static TableSpec following(Schema source, Datum key, SourcePosition position) {
    List<String> keys =
        ConnectValues.fieldsOf(key.asRow(name -> Optional.empty()).value()).names().stream()
            .map(name -> Input.columnFor(name, source))
            .toList();
    List<Schema.Field> own = new ArrayList<>(position.columns());
    own.add(
        AvroTypes.field(
            DebeziumFormat.IS_DELETED, AvroTypes.nullable(Schema.create(Schema.Type.BOOLEAN))));
    List<Schema.Field> fields = new ArrayList<>();
    source.getFields().forEach(field -> fields.add(new Schema.Field(field, field.schema())));
    own.stream().filter(field -> source.getField(field.name()) == null).forEach(fields::add);
    TableSpec spec =
        TableSpec.of(AvroTypes.record(source.getFullName(), fields), keys.toArray(String[]::new))
            .orderBy(position.orderingColumn());
    return position.isPostgres() ? spec.keepUnavailableValues() : spec;
  }

  private static WindrowException refusal(String cause) {
    return new WindrowException(
        "Cannot work out a table for the topic: %s. Make the table with windrow create."
            .formatted(cause));
  }
}

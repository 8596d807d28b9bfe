package dev.windrow.client.input;

import dev.windrow.table.settings.Settings;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A row of a stream, before it is fitted to a table.
 *
 * @param value an Avro record or a {@link TextRecord}. Anything else is refused as no row.
 * @param columns the types that its source declares, or null if they have to be inferred
 */
public record SourceRow(Object value, @Nullable Schema columns) {
  /** Returns the columns that a new table needs for these rows, of which some may be bad. */
  public static Schema schemaOf(List<SourceRow> rows, Settings settings) {
    SchemaEvolution evolution = new SchemaEvolution(AvroTypes.record("row", List.of()), List.of());
    rows.stream()
        .map(SourceRow::columns)
        .filter(Objects::nonNull)
        .distinct()
        .forEach(columns -> evolution.take("a record", columns));
    List<Object> untyped =
        rows.stream().filter(row -> row.columns == null).map(SourceRow::value).toList();
    evolution.take("a record", infer(evolution.schema(), untyped, InputSettings.from(settings)));
    return evolution.schema();
  }

  /** Infers columns from JSON. Where rows disagree on the form of a value, the first decides. */
  static Schema infer(Schema known, List<Object> rows, InputSettings settings) {
    SchemaInference inference =
        new SchemaInference("", known, FormatChoice.ofFile(settings, false));
    for (Object row : rows) {
      try {
        inference.see(row);
      } catch (CoercionException disagreement) {
        // That row is refused when it is fitted to the columns.
      }
    }
    return inference.columns(false);
  }
}

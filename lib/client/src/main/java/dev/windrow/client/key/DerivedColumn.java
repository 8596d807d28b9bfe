package dev.windrow.client.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.client.input.InputBatch;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.table.WindrowException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A partition column of text that Windrow fills from a time column wherever a row lacks it. To Hudi
 * it is a column like any other. Hudi's timestamp key generator would need none, but under that
 * Spark takes the time column itself for text.
 */
public record DerivedColumn(FieldText column, FieldText source, TimePartition format) {

  static DerivedColumn of(
      Derivation note, FileSchema schema, Function<String, WindrowException> refusal) {
    FieldText source = FieldText.of(schema, note.source(), "time", refusal);
    return new DerivedColumn(
        FieldText.of(schema, note.column(), "partition", refusal),
        source,
        new TimePartition(TimeSettings.ofDerivedColumn(note.settings(), refusal), source));
  }

  /**
   * A row's own value, or else that of its time. Throws {@link IllegalArgumentException} for a
   * value that is no time.
   */
  @Nullable String of(RowBatch batch, int row) {
    String given = column.in(batch, row);
    return given == null && source.hasText(batch, row) ? format.of(batch, row) : given;
  }

  /** The rows with the column filled, except where their time cannot be read. */
  InputBatch fill(InputBatch input) {
    RowBatch batch = input.rows();
    ColumnBatch given = batch.column(column.leaf().index());
    if (given.valueCount == batch.rows()) {
      return input;
    }
    ColumnBatch filled = new ColumnBatch(given.shape);
    Map<String, Long> spans = new HashMap<>();
    filled.reserve(batch.rows());
    for (int row = 0; row < batch.rows(); row++) {
      String text = ifReadable(batch, row);
      filled.addEntry(0, text == null ? 0 : given.shape.maxDefinition());
      if (text != null) {
        filled.addValue(spans.computeIfAbsent(text, first -> store(first, filled)));
      }
    }
    List<ColumnBatch> columns =
        batch.schema().leaves().stream()
            .map(
                leaf -> leaf.index() == column.leaf().index() ? filled : batch.column(leaf.index()))
            .toList();
    return new InputBatch(
        new RowBatch(batch.schema(), columns, batch.rows()),
        input.places(),
        path -> input.has(path) || (path.equals(column.name()) && input.has(source.name())));
  }

  private @Nullable String ifReadable(RowBatch batch, int row) {
    try {
      return of(batch, row);
    } catch (IllegalArgumentException | ArithmeticException noTime) {
      return null;
    }
  }

  private static long store(String text, ColumnBatch column) {
    byte[] bytes = text.getBytes(UTF_8);
    return column.store(bytes, 0, bytes.length);
  }
}

package dev.windrow.cli.rows;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.windrow.cli.output.DisplayText;
import dev.windrow.cli.output.TextTable;
import dev.windrow.client.input.CsvFormulaEscaper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Prints rows as they come, as CSV or as a table. */
interface RowPrinter {
  void print(GenericRecord row);

  default void finish() {}

  /** Prints CSV, with a null as an empty field and an empty string as a quoted one. */
  final class Csv implements RowPrinter {
    private final List<Schema.Field> fields;
    private final CsvWriter csv;
    private final boolean guardsFormulas;

    Csv(Schema schema, RowOutput output, boolean guardsFormulas) {
      this.fields = schema.getFields();
      this.guardsFormulas = guardsFormulas;
      this.csv =
          CsvWriter.builder()
              .bufferSize(0)
              .lineDelimiter(LineDelimiter.LF)
              .quoteStrategy(new Quotes())
              .build(output);
      csv.writeRecord(fields.stream().map(Schema.Field::name).toList());
    }

    @Override
    public void print(GenericRecord row) {
      @Nullable String[] cells = new String[fields.size()];
      for (Schema.Field field : fields) {
        Object value = row.get(field.pos());
        if (value != null) {
          String text = RowValues.text(field.schema(), value);
          cells[field.pos()] =
              guardsFormulas && !(value instanceof Number) ? CsvFormulaEscaper.guard(text) : text;
        }
      }
      csv.writeRecord(cells);
    }

    /** Also quotes semicolons and tabs, where a spreadsheet may split and then find a formula. */
    private static final class Quotes implements QuoteStrategy {
      @Override
      public boolean quoteEmpty(int line, int field) {
        return true;
      }

      @Override
      public boolean quoteValue(int line, int field, String value) {
        return value.isBlank() || value.indexOf(';') >= 0 || value.indexOf('\t') >= 0;
      }
    }
  }

  /** Prints aligned columns, whose widths are measured on the first rows. */
  final class Aligned implements RowPrinter {
    private static final int MEASURED_ROWS = 1000;
    private static final int MEASURED_CHARACTERS = 4 << 20;
    private static final int MAX_PADDING = 80;

    private final List<Schema.Field> fields;
    private final RowOutput output;
    private final int[] widths;
    private final List<List<String>> held = new ArrayList<>();
    private long characters;
    private boolean isMeasuring = true;

    Aligned(Schema schema, RowOutput output) {
      this.fields = schema.getFields();
      this.output = output;
      this.widths = new int[fields.size()];
      add(fields.stream().map(field -> DisplayText.printable(field.name())).toList());
    }

    @Override
    public void print(GenericRecord row) {
      add(fields.stream().map(field -> cell(field, row.get(field.pos()))).toList());
    }

    private static String cell(Schema.Field field, @Nullable Object value) {
      return value == null ? "null" : DisplayText.printable(RowValues.text(field.schema(), value));
    }

    private void add(List<String> cells) {
      held.add(cells);
      if (isMeasuring) {
        Arrays.setAll(
            widths,
            column -> Math.max(widths[column], Math.min(MAX_PADDING, cells.get(column).length())));
        characters += cells.stream().mapToLong(String::length).sum();
        isMeasuring = held.size() <= MEASURED_ROWS && characters < MEASURED_CHARACTERS;
      }
      if (!isMeasuring) {
        finish();
      }
    }

    @Override
    public void finish() {
      IntPredicate alignsRight = column -> RowValues.isNumber(fields.get(column).schema());
      held.forEach(cells -> output.line(TextTable.line(cells, widths, alignsRight)));
      held.clear();
    }
  }
}

package dev.windrow.client.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.client.input.InputBatch;
import dev.windrow.rewrite.MetaColumnValues;
import dev.windrow.rewrite.batch.KeyText;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import java.util.Optional;

/**
 * Makes record keys.
 *
 * @param fields none if the keys are generated
 * @param namesFields whether a key is {@code f1:v1,f2:v2} and not a bare value
 */
public record RecordKeys(List<FieldText> fields, boolean namesFields, TimestampText timestamps) {

  public List<LeafColumn> columns() {
    return fields.stream().map(FieldText::leaf).toList();
  }

  /** Returns a row's key, which is empty if none of its fields has a value. */
  public String of(RowBatch batch, int row) {
    return of(text(), batch, row);
  }

  private String of(KeyText text, RowBatch batch, int row) {
    return text.of(field -> timestamps.of(fields.get(field), batch, row));
  }

  /** Returns the key format of a table without meta columns, where timestamps are numbers. */
  public KeyText text() {
    return new KeyText(columns(), namesFields);
  }

  /** Fills the batch's column of record keys, and refuses a row without one. */
  public void fill(InputBatch input) {
    ColumnBatch keys = input.rows().column(MetaColumns.RECORD_KEY);
    keys.reserve(input.rows().rows());
    KeyText text = text();
    for (int row = 0; row < input.rows().rows(); row++) {
      byte[] key = of(text, input.rows(), row).getBytes(UTF_8);
      if (key.length == 0) {
        throw missing().at(input, row);
      }
      keys.addEntry(0, keys.shape.maxDefinition());
      keys.addValue(key, 0, key.length);
    }
  }

  public boolean areGenerated() {
    return fields.isEmpty();
  }

  /**
   * Fills the batch's keys as Hudi generates them, {@code INSTANT_TASK_ROW}, counting on from
   * {@code first}.
   */
  public static void generate(RowBatch batch, InstantTime commit, long first) {
    ColumnBatch keys = batch.column(MetaColumns.RECORD_KEY);
    keys.append(
        new MetaColumnValues(commit, "", 0).sequenceNumbers(keys.shape, first, batch.rows()));
  }

  /** Says whether a row lacks its key. */
  public Optional<RowFault> faultOf(RowBatch batch, int row) {
    for (FieldText field : fields) {
      if (field.hasText(batch, row)) {
        return Optional.empty();
      }
    }
    return areGenerated() ? Optional.empty() : Optional.of(missing());
  }

  private RowFault missing() {
    return new RowFault(fields.get(0).name(), "the key is missing, and every row needs one");
  }
}

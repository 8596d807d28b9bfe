package dev.windrow.rewrite;

import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.sort.CurveKeys;
import dev.windrow.rewrite.sort.LinearKeys;
import dev.windrow.rewrite.sort.SortKeys;
import dev.windrow.rewrite.sort.Sorter;
import dev.windrow.rewrite.sort.SpaceFillingCurve;
import dev.windrow.rewrite.work.ProgressTracker;
import dev.windrow.rewrite.work.RewriteThreads;
import java.util.List;
import org.apache.avro.Schema;

/**
 * The order of the rows in a rewrite's output.
 *
 * @param columns primitive columns, dotted nested fields or meta columns; none keeps the input
 *     order
 */
public record RowOrder(List<String> columns, Layout layout) {
  public static final RowOrder NONE = new RowOrder(List.of(), Layout.LINEAR);

  public RowOrder {
    columns = List.copyOf(columns);
  }

  public boolean isSorted() {
    return !columns.isEmpty();
  }

  /** Refuses a sort column that is unknown or cannot be sorted, and names it. */
  public void check(Schema tableSchema) {
    if (isSorted()) {
      check(FileSchema.of(tableSchema));
    }
  }

  void check(FileSchema schema) {
    columns.forEach(schema::sortColumn);
  }

  /** Whether rows go by one column after the other, as they do on any curve through one column. */
  public boolean isLinear() {
    return layout == Layout.LINEAR || columns.stream().distinct().count() <= 1;
  }

  List<LeafColumn> leavesIn(FileSchema schema) {
    return columns.stream().map(schema::sortColumn).distinct().toList();
  }

  Sorter sorterOf(
      InputRows input,
      List<LeafColumn> moved,
      int files,
      RewriteThreads workers,
      ProgressTracker progress) {
    List<LeafColumn> leaves = leavesIn(input.schema());
    SpaceFillingCurve curve =
        layout == Layout.HILBERT ? SpaceFillingCurve.HILBERT : SpaceFillingCurve.Z_ORDER;
    SortKeys keys =
        isLinear()
            ? new LinearKeys(leaves)
            : new CurveKeys(curve, leaves, files, input, workers, progress);
    return new Sorter(input, moved, leaves, keys, workers, progress);
  }
}

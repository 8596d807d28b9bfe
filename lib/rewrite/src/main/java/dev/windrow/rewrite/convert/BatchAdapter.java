package dev.windrow.rewrite.convert;

import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.ColumnShape;
import java.util.Optional;
import java.util.stream.IntStream;

/** Turns batches of a stored column into batches of one of the table's columns. */
public final class BatchAdapter {
  /** Stands for a null where the table's schema allows none. */
  static final int FORBIDDEN = -1;

  private final ColumnShape shape;
  private final int[] definitions;
  private final int deepestRepetition;
  private final Optional<ValueConversion> conversion;
  private final boolean keepsLevels;

  /**
   * @param definitions the table's definition level for each stored one
   * @param deepestRepetition entries that repeat below this level are dropped
   * @param conversion empty if the values stay as they are
   */
  BatchAdapter(
      ColumnShape storedShape,
      ColumnShape shape,
      int[] definitions,
      int deepestRepetition,
      Optional<ValueConversion> conversion) {
    this.shape = shape;
    this.definitions = definitions;
    this.deepestRepetition = deepestRepetition;
    this.conversion = conversion;
    this.keepsLevels =
        storedShape.equals(shape)
            && IntStream.range(0, definitions.length)
                .allMatch(level -> definitions[level] == level);
  }

  /** Whether stored batches need no change of levels or values. */
  public boolean changesNothing() {
    return keepsLevels && conversion.isEmpty();
  }

  /** False for an added field, which takes only its null levels from the stored column. */
  public boolean givesValues() {
    return definitions[definitions.length - 1] == shape.maxDefinition();
  }

  /** Returns a batch that is valid for as long as {@code stored} stays unchanged. */
  public ColumnBatch adapt(ColumnBatch stored) {
    if (changesNothing()) {
      return stored;
    }
    ColumnBatch target =
        conversion.isEmpty() ? new ColumnBatch(shape, stored.heap) : new ColumnBatch(shape);
    target.reserve(stored.entries);
    boolean repeated = stored.shape.isRepeated();
    for (int i = 0; i < stored.entries; i++) {
      int repetition = repeated ? stored.repetitions[i] : 0;
      if (repetition <= deepestRepetition) {
        int definition = definitions[stored.definitions[i]];
        if (definition == FORBIDDEN) {
          throw new SchemaMismatchException("it holds a null where the table's schema allows none");
        }
        target.addEntry(repetition, definition);
      }
    }
    if (conversion.isPresent()) {
      conversion.get().convert(stored, target);
    } else {
      System.arraycopy(stored.values, 0, target.values, 0, stored.valueCount);
      target.valueCount = stored.valueCount;
    }
    return target;
  }
}

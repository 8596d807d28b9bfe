package dev.windrow.client.key;

import dev.windrow.rewrite.batch.KeyText;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.WindrowException;
import dev.windrow.table.view.FileSlice;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * How a table's keys and paths follow from its columns, as far as a reader can rely on it.
 *
 * @param keySpellings each way in which its writers may have spelled a key
 */
public record StoredKeyScheme(PartitionPaths partitions, List<KeyText> keySpellings) {
  /**
   * Is empty if the key generator is not one of Hudi's own. The slices are asked for only if the
   * table records no generator, so that its stored rows must show it.
   */
  public static Optional<StoredKeyScheme> of(
      Table table, TableSchema schema, Supplier<List<FileSlice>> slices) {
    KeyScheme scheme;
    try {
      scheme =
          KeyGenerator.recordedIn(table.properties()).isPresent()
              ? KeyScheme.declared(table, FileSchema.of(schema.avro()))
              : KeyFormatDetector.of(table, schema, slices);
    } catch (WindrowException unknown) {
      return Optional.empty();
    }
    List<LeafColumn> fields = scheme.keys().columns();
    // Hudi's releases differ in whether a complex key of one field names it.
    List<KeyText> spellings =
        fields.size() == 1 && scheme.isAmbiguous(table)
            ? List.of(new KeyText(fields, false), new KeyText(fields, true))
            : List.of(scheme.keys().text());
    return Optional.of(new StoredKeyScheme(scheme.partitions(), spellings));
  }
}

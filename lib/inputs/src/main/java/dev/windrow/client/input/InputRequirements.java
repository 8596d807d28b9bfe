package dev.windrow.client.input;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.avro.Schema;

/**
 * What a write asks of its inputs. Columns are dotted paths.
 *
 * @param required the columns that every input must have
 * @param takesWholeRows whether an input may add columns and widen types. If not, whatever else it
 *     has is ignored.
 * @param filled the columns that the write derives where an input lacks them
 */
public record InputRequirements(
    Schema schema, List<String> required, boolean takesWholeRows, List<String> filled) {
  public InputRequirements(Schema schema, List<String> required, boolean takesWholeRows) {
    this(schema, required, takesWholeRows, List.of());
  }

  /** The same, for a write that fills these columns itself. */
  public InputRequirements filling(List<String> columns) {
    return new InputRequirements(schema, required, takesWholeRows, columns);
  }

  public static InputRequirements wholeRows(Schema table, List<String> required) {
    return new InputRequirements(table, required, true);
  }

  /** Asks only for the top-level columns of these paths. The optional ones may be absent. */
  public static InputRequirements only(Schema table, List<String> required, List<String> optional) {
    List<Schema.Field> fields = new ArrayList<>();
    for (Schema.Field field : table.getFields()) {
      Predicate<String> liesInField = path -> (path + ".").startsWith(field.name() + ".");
      if (required.stream().anyMatch(liesInField)) {
        fields.add(new Schema.Field(field, field.schema()));
      } else if (optional.stream().anyMatch(liesInField)) {
        Schema type = field.schema();
        Schema nullable =
            type.isNullable() ? type : Schema.createUnion(Schema.create(Schema.Type.NULL), type);
        fields.add(new Schema.Field(field.name(), nullable));
      }
    }
    return new InputRequirements(
        Schema.createRecord(table.getName(), null, table.getNamespace(), false, fields),
        required,
        false);
  }
}

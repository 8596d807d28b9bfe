package dev.windrow.client.input;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.record.RecordShredder;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/**
 * Fits the messages of a stream to a table one by one, and collects them in columns. A bad one
 * changes neither the batch nor the schema. Not thread-safe.
 */
public final class RowBuilder {
  private static final int MAX_REMEMBERED_SCHEMAS = 1000;

  /**
   * What a stream may do to a schema.
   *
   * @param required the key's columns, which every row must name, and of which one must have a
   *     value
   * @param fixed the columns that are never widened
   * @param maxColumns the columns that the schema may grow to; 0 if it never changes
   */
  public record Rules(List<String> required, List<String> fixed, int maxColumns) {}

  /** A schema with all that is needed to fill it, and the sentences that say how it came about. */
  private record Shape(
      Schema schema,
      List<String> changes,
      FieldNameMatcher names,
      ValueCoercer coercer,
      RecordShredder shredder,
      JsonShredder json) {}

  private final Rules rules;
  private final InputSettings settings;
  private final List<String> changes = new ArrayList<>();
  private final Set<Schema> heldWhole = Collections.newSetFromMap(new IdentityHashMap<>());
  private Shape shape;

  public RowBuilder(Schema schema, Rules rules, Settings settings) {
    this.rules = rules;
    this.settings = InputSettings.from(settings);
    this.shape = shapeOf(schema, FileSchema.of(schema), List.of());
  }

  /** The schema, which is another object after each change. A change empties the batch. */
  public Schema schema() {
    return shape.schema;
  }

  /** Returns a sentence for each change of the schema since the last call. */
  public List<String> drainChanges() {
    List<String> told = List.copyOf(changes);
    changes.clear();
    return told;
  }

  /** Finds the top-level column that a message's field goes to. */
  public Optional<Schema.Field> column(String name) {
    return shape.names.find(name);
  }

  public int rows() {
    return shape.shredder.rows();
  }

  public boolean isFull() {
    return shape.shredder.isFull();
  }

  /** Takes back the rows after the first ones. */
  public void truncate(int kept) {
    shape.shredder.truncate(kept);
  }

  public RowBatch drain() {
    return shape.shredder.drain();
  }

  /**
   * Adds a JSON object straight from its bytes. It returns false for one that is bad or that the
   * schema does not hold, and {@link #add} then gives the cause or extends the schema.
   */
  public boolean tryAddJson(byte[] message) {
    return shape.json.tryAdd(message);
  }

  /**
   * Adds a row, or throws {@link BadRowException}.
   *
   * @param neighbours gives rows nearby, whose values help to choose the type of a new column
   */
  public void add(SourceRow row, Supplier<List<SourceRow>> neighbours) {
    try {
      Schema columns = row.columns();
      GenericRecord fitted =
          columns == null ? fitUntyped(row.value(), neighbours) : fitTyped(row.value(), columns);
      shape.shredder.addRow(fitted);
    } catch (CoercionException failure) {
      throw failure.inRow();
    }
  }

  private GenericRecord fitTyped(Object row, Schema columns) {
    if (heldWhole.contains(columns)) {
      return shape.coercer.record(row);
    }
    Optional<Shape> wider = widenedFor(columns);
    GenericRecord fitted = wider.isPresent() ? adopt(wider.get(), row) : shape.coercer.record(row);
    if (heldWhole.size() == MAX_REMEMBERED_SCHEMAS) {
      heldWhole.clear();
    }
    heldWhole.add(columns);
    return fitted;
  }

  private GenericRecord fitUntyped(Object row, Supplier<List<SourceRow>> neighbours) {
    try {
      return shape.coercer.record(row);
    } catch (CoercionException misfit) {
      Shape least =
          widenedFor(SourceRow.infer(schema(), List.of(row), settings)).orElseThrow(() -> misfit);
      requireValues(least.coercer.record(row));
      Set<String> added = new HashSet<>(((TextRecord) row).names());
      added.removeIf(name -> column(name).isPresent());
      List<Object> samples = new ArrayList<>(List.of(row));
      for (SourceRow other : neighbours.get()) {
        if (other.value() instanceof TextRecord fields) {
          samples.add(only(fields, added));
        }
      }
      try {
        return adopt(widenedFor(SourceRow.infer(schema(), samples, settings)).orElse(least), row);
      } catch (CoercionException | BadRowException badNeighbour) {
        return adopt(least, row);
      }
    }
  }

  private static TextRecord only(TextRecord fields, Set<String> wanted) {
    List<String> names = fields.names().stream().filter(wanted::contains).toList();
    List<@Nullable Object> values = new ArrayList<>();
    names.forEach(name -> values.add(fields.get(name)));
    return new TextRecord(names, values, fields.line());
  }

  /** Changes to a wider schema, if the row is good under it. */
  private GenericRecord adopt(Shape wider, Object row) {
    GenericRecord fitted = wider.coercer.record(row);
    requireValues(fitted);
    shape = wider;
    changes.addAll(wider.changes);
    return fitted;
  }

  /** A row that the write is going to refuse must not leave its columns behind. */
  private void requireValues(GenericRecord row) {
    if (!rules.required.isEmpty()
        && rules.required.stream().noneMatch(path -> hasValue(row, path))) {
      throw new CoercionException("it is null, and every row needs it")
          .in(rules.required.get(0), null);
    }
  }

  private static boolean hasValue(GenericRecord row, String path) {
    Object value = row;
    for (String name : path.split("\\.", -1)) {
      value = value instanceof GenericRecord record ? record.get(name) : null;
    }
    return value != null;
  }

  private Optional<Shape> widenedFor(Schema columns) {
    if (rules.maxColumns == 0) {
      return Optional.empty();
    }
    try {
      SchemaEvolution evolution = new SchemaEvolution(schema(), rules.fixed);
      evolution.take("a record", columns);
      if (evolution.changes().isEmpty()) {
        return Optional.empty();
      }
      FileSchema file = FileSchema.of(evolution.schema());
      if (file.ownLeaves().size() > rules.maxColumns) {
        throw new BadRowException(
            "its new fields would take the table past the limit of %d columns"
                .formatted(rules.maxColumns));
      }
      return Optional.of(shapeOf(evolution.schema(), file, evolution.changes()));
    } catch (WindrowException | AvroRuntimeException unstorable) {
      throw new BadRowException(String.valueOf(unstorable.getMessage()).replaceFirst("\\.$", ""));
    }
  }

  private Shape shapeOf(Schema schema, FileSchema file, List<String> made) {
    ValueCoercer coercer =
        new ValueCoercer(
            InputRequirements.wholeRows(schema, rules.required),
            FormatChoice.ofFile(settings, false));
    RecordShredder shredder = new RecordShredder(file);
    JsonShredder json = new JsonShredder(schema, file, coercer, shredder, settings);
    return new Shape(schema, made, new FieldNameMatcher(schema), coercer, shredder, json);
  }
}

package dev.windrow.rewrite.slice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.batch.RowPacker;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.schema.SchemaNode;
import dev.windrow.table.MergeRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Fills the top-level columns of a packed row that stand for "unchanged" from another version. */
final class GapFiller {
  private static final int MOST_SHARED = 127;
  private static final int LEAST_SHARED = -128;

  /**
   * The cells of one top-level column in a packed row.
   *
   * @param gap what its first cell is in a gap; empty for a column that has no gaps
   */
  @SuppressWarnings("ArrayRecordComponent")
  private record Field(int from, int to, byte[] gap, boolean isMeta) {}

  private final RowPacker packer;
  private final List<Field> fields = new ArrayList<>();
  private final boolean lateRowsGiveMeta;

  /** The columns are those that the packer packs, and hold whole top-level fields. */
  GapFiller(FileSchema schema, List<LeafColumn> columns, RowPacker packer, MergeRules rules) {
    this.packer = packer;
    this.lateRowsGiveMeta = rules.isPartialUpdatePayload();
    if (rules.filling().isEmpty()) {
      return;
    }
    Map<Integer, SchemaNode> byFirstLeaf = new HashMap<>();
    schema.root().children().forEach(field -> byFirstLeaf.put(field.firstLeaf(), field));
    for (int cell = 0; cell < columns.size(); cell = fields.get(fields.size() - 1).to()) {
      SchemaNode field = requireNonNull(byFirstLeaf.get(columns.get(cell).index()));
      boolean isMeta = field.firstLeaf() < MetaColumns.NAMES.size();
      byte[] gap = isMeta ? LogRecord.NOTHING : gapOf(schema, field, rules.filling().get());
      fields.add(new Field(cell, cell + field.endLeaf() - field.firstLeaf(), gap, isMeta));
    }
  }

  /** Sets the cells that a row would take from an earlier version, and says if there are any. */
  boolean findGaps(byte[] row, BitSet cells) {
    if (fields.isEmpty()) {
      return false;
    }
    int[] starts = packer.cellStarts(row);
    boolean hasGaps = false;
    for (Field field : fields) {
      if (isGap(field, row, starts)) {
        cells.set(field.from(), field.to());
        hasGaps = true;
      }
    }
    return hasGaps;
  }

  /** Fills a winner from a loser, which is late if it was written after the winner. */
  byte[] fill(byte[] winner, byte[] loser, boolean isLate) {
    int[] starts = packer.cellStarts(loser);
    return fill(
        winner,
        (filled, cell) -> filled.add(loser, starts[cell], starts[cell + 1] - starts[cell]),
        isLate);
  }

  /** The same for a loser whose cells are appended one by one. */
  byte[] fill(byte[] winner, ObjIntConsumer<Bytes> loser, boolean isLate) {
    int[] starts = packer.cellStarts(winner);
    Bytes filled = new Bytes();
    filled.reserve(2L * winner.length);
    for (Field field : fields) {
      if (field.isMeta() ? isLate && lateRowsGiveMeta : isGap(field, winner, starts)) {
        for (int cell = field.from(); cell < field.to(); cell++) {
          loser.accept(filled, cell);
        }
      } else {
        filled.add(winner, starts[field.from()], starts[field.to()] - starts[field.from()]);
      }
    }
    return filled.toArray();
  }

  private static boolean isGap(Field field, byte[] row, int[] starts) {
    return Arrays.equals(
        row, starts[field.from()], starts[field.from() + 1], field.gap(), 0, field.gap().length);
  }

  private byte[] gapOf(FileSchema schema, SchemaNode field, MergeRules.Filling filling) {
    LeafColumn leaf = schema.leaf(field.firstLeaf());
    List<ColumnBatch> columns = RowBatch.emptyColumns(schema);
    ColumnBatch gap = columns.get(leaf.index());
    Object value = gapValue(schema.root().avro().getField(field.name()), filling);
    boolean isNull = JsonProperties.NULL_VALUE.equals(value);
    gap.addEntry(0, isNull ? 0 : leaf.shape().maxDefinition());
    boolean exists =
        isNull
            ? field.optional()
            : value != null
                && field.kind() == SchemaNode.Kind.VALUE
                && leaf.decimal() == null
                && ScalarValues.add(value, leaf, gap);
    return exists ? packer.pack(new RowBatch(schema, columns, 1), 0, leaf) : LogRecord.NOTHING;
  }

  /** Avro's null, another value, or Java's null if Hudi takes no value of the column for a gap. */
  private static @Nullable Object gapValue(Schema.Field field, MergeRules.Filling filling) {
    Object usual = Objects.requireNonNullElse(field.defaultVal(), JsonProperties.NULL_VALUE);
    return switch (filling.gap()) {
      case NULL -> JsonProperties.NULL_VALUE;
      case PLACEHOLDER -> filling.placeholder().getBytes(UTF_8);
      case DEFAULT ->
          usual instanceof String text && field.schema().getType() == Schema.Type.STRING
              ? text.getBytes(UTF_8)
              : usual instanceof byte[] ? null : usual;
      case SHARED_DEFAULT -> isShared(usual) ? usual : null;
    };
  }

  /** Whether Java has one object for all occurrences of this value. */
  private static boolean isShared(Object value) {
    if (value instanceof Integer || value instanceof Long) {
      long number = ((Number) value).longValue();
      return number >= LEAST_SHARED && number <= MOST_SHARED;
    }
    return value instanceof Boolean || JsonProperties.NULL_VALUE.equals(value);
  }
}

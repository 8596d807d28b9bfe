package dev.windrow.rewrite.slice;

import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.batch.IndexedColumn;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.convert.CalendarRebase;
import dev.windrow.rewrite.convert.ColumnOrigin;
import dev.windrow.rewrite.convert.Provenance;
import dev.windrow.rewrite.convert.SchemaMatcher;
import dev.windrow.rewrite.convert.SchemaMismatchException;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.read.ParquetInput;
import dev.windrow.rewrite.record.AvroShredder;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.log.AvroBlock;
import dev.windrow.table.log.LogBlock;
import dev.windrow.table.storage.FileSource;
import dev.windrow.table.storage.RandomInput;
import dev.windrow.table.timeline.InstantTime;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.parquet.schema.MessageType;

/** Reads Avro and Parquet log blocks as batches of the table's rows. Not thread-safe. */
final class DataBlockReader {
  private static final long PIECE_BYTES = 8L << 20;
  private static final Set<String> REMOVING_OPERATIONS = Set.of("D", "-U");

  /**
   * Some rows of a block.
   *
   * @param removes matches the rows that {@code _hoodie_operation} marks as deleted or outdated
   */
  record Rows(RowBatch batch, IntPredicate removes) {}

  private record DecoderKey(String schema, boolean isPartial, Provenance provenance) {}

  private final FileSchema schema;
  private final Map<String, Optional<String>> partitionValues;
  private final Function<InstantTime, Provenance> provenanceOf;
  private final Map<DecoderKey, Function<ByteBuffer, Rows>> decoders = new HashMap<>();

  DataBlockReader(FileSchema schema, FileShape shape) {
    this.schema = schema;
    this.partitionValues = shape.droppedPartitionValues();
    this.provenanceOf = shape::provenanceOf;
  }

  /** Splits a block into pieces, in order. Any thread may then decode a piece. */
  void forEachPiece(LogBlock block, Consumer<Supplier<Rows>> action) {
    switch (block.type()) {
      case AVRO_DATA -> {
        Function<ByteBuffer, Rows> decoder =
            decoders.computeIfAbsent(
                new DecoderKey(block.schemaText(), block.isPartial(), provenance(block)),
                first -> guarded(block, () -> decoder(block)));
        AvroBlock.forEachPiece(
            block, piece -> action.accept(() -> guarded(block, () -> decoder.apply(piece))));
      }
      case PARQUET_DATA -> forEachParquetPiece(block, action);
      case COMMAND, DELETE, CORRUPT, HFILE_DATA, CDC_DATA ->
          throw block.unreadable(
              "its type is %s, and Windrow reads rows from Avro and Parquet blocks"
                  .formatted(block.type()));
    }
  }

  private Function<ByteBuffer, Rows> decoder(LogBlock block) {
    AvroShredder shredder = shredder(block);
    MessageType stored = shredder.schema().parquet();
    BlockSchemaAdapter shape =
        new BlockSchemaAdapter(schema, stored, block.isPartial(), provenance(block).mapping());
    CalendarRebase calendar = CalendarRebase.of(Map.of());
    List<ColumnOrigin> origins =
        SchemaMatcher.match(shape.target(), stored, calendar, partitionValues, provenance(block));
    return piece -> {
      RowBatch batch = shredder.shred(piece);
      return new Rows(shape.convert(batch, origins), removes(batch));
    };
  }

  private Provenance provenance(LogBlock block) {
    return provenanceOf.apply(block.instant());
  }

  private static AvroShredder shredder(LogBlock block) {
    try {
      return new AvroShredder(
          new Schema.Parser(NameValidator.NO_VALIDATION)
              .setValidateDefaults(false)
              .parse(block.schemaText()));
    } catch (RuntimeException malformed) { // Avro throws many kinds on bad text.
      throw new MalformedException("its header has no usable schema", malformed);
    }
  }

  private void forEachParquetPiece(LogBlock block, Consumer<Supplier<Rows>> action) {
    FileSource content =
        new FileSource() {
          @Override
          public RandomInput open(String path) {
            return block.openContent();
          }

          @Override
          public String locationOf(String path) {
            return block.location();
          }
        };
    ParquetInput file = new ParquetInput.Opener(content).open("");
    BlockSchemaAdapter shape =
        new BlockSchemaAdapter(
            schema, file.schema(), block.isPartial(), provenance(block).mapping());
    Function<FileSchema, InputRows> rowsAs =
        target ->
            new InputRows(
                content, List.of(file), target, partitionValues, path -> provenance(block));
    InputRows input = rowsAs.apply(shape.target());
    InputRows operations =
        file.schema().containsField(MetaColumns.OPERATION)
            ? rowsAs.apply(FileSchema.withOperationColumn(shape.target().root().avro()))
            : null;
    for (RowRange range : input.ranges(shape.target().leaves(), PIECE_BYTES)) {
      action.accept(
          () -> {
            int rows = Math.toIntExact(range.count());
            RowBatch batch = shape.assemble(rows, leaf -> input.load(leaf, range, () -> {}));
            return new Rows(batch, operations == null ? row -> false : removes(operations, range));
          });
    }
  }

  private static IntPredicate removes(InputRows operations, RowRange range) {
    LeafColumn operation = operations.schema().leaf(MetaColumns.NAMES.size());
    return removes(new IndexedColumn(operations.load(operation, range, () -> {})));
  }

  private static IntPredicate removes(RowBatch stored) {
    return stored
        .schema()
        .scalar(MetaColumns.OPERATION)
        .filter(field -> field.avro().getType() == Schema.Type.STRING)
        .map(field -> removes(stored.indexed(field.firstLeaf())))
        .orElse(row -> false);
  }

  private static IntPredicate removes(IndexedColumn operations) {
    return row -> REMOVING_OPERATIONS.contains(operations.text(row));
  }

  private static <T> T guarded(LogBlock block, Supplier<T> step) {
    try {
      return step.get();
    } catch (MalformedException | SchemaMismatchException fault) {
      throw new WindrowException(
          "Cannot read %s: %s.".formatted(block.location(), fault.getMessage()), fault);
    }
  }
}

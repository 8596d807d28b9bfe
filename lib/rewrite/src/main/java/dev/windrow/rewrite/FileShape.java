package dev.windrow.rewrite;

import dev.windrow.rewrite.convert.Provenance;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.read.ParquetInput;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.table.PartitionValues;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.schema.ColumnIds;
import dev.windrow.table.schema.ColumnMapping;
import dev.windrow.table.storage.FileSource;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.view.BaseFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.avro.Schema;

/**
 * The columns that a table's base files must have.
 *
 * @param tableSchema the table's Avro schema, without the five meta columns
 * @param populatesMetaFields false for a table whose files have no keys, filter or key range
 * @param droppedPartitionValues for a table that drops its partition columns, their unescaped
 *     values in the partition's path, empty for null; these win over what a file stores
 * @param supersedes accepts the commits whose files may hold columns that have since been dropped.
 *     Any other file is refused if it has a column that the schema lacks.
 * @param ids present under schema-on-read, where a stored column is found by its id
 */
public record FileShape(
    Schema tableSchema,
    boolean populatesMetaFields,
    Map<String, Optional<String>> droppedPartitionValues,
    Predicate<InstantTime> supersedes,
    Optional<ColumnIds> ids) {
  /** The shape of the files in one partition of a table. */
  public static FileShape of(Table table, TableSchema schema, String partition) {
    return new FileShape(
        schema.avro(),
        table.properties().populatesMetaFields(),
        PartitionValues.dropped(table, partition),
        schema.supersedes(),
        schema.ids());
  }

  /** A shape whose columns are found by name. */
  public FileShape(
      Schema tableSchema,
      boolean populatesMetaFields,
      Map<String, Optional<String>> droppedPartitionValues,
      Predicate<InstantTime> supersedes) {
    this(tableSchema, populatesMetaFields, droppedPartitionValues, supersedes, Optional.empty());
  }

  /** A shape that refuses every file with a column that the schema lacks. */
  public FileShape(
      Schema tableSchema,
      boolean populatesMetaFields,
      Map<String, Optional<String>> droppedPartitionValues) {
    this(tableSchema, populatesMetaFields, droppedPartitionValues, write -> false);
  }

  public FileShape {
    droppedPartitionValues = Map.copyOf(droppedPartitionValues);
  }

  /** What is known of the columns that one write stored. */
  public Provenance provenanceOf(InstantTime write) {
    return new Provenance(
        supersedes.test(write),
        ids.map(known -> known.mappingOf(write)).orElse(ColumnMapping.BY_NAME));
  }

  InputRows rowsOf(FileSource storage, List<ParquetInput> files, FileSchema schema) {
    return new InputRows(
        storage,
        files,
        schema,
        droppedPartitionValues,
        path ->
            BaseFile.parse(RelativePaths.name(path), 0)
                .map(BaseFile::instant)
                .map(this::provenanceOf)
                .orElse(Provenance.UNKNOWN));
  }

  /**
   * Ignores {@code supersedes} and {@code ids}, which only reflect the timeline that the schema
   * came from.
   */
  @Override
  public boolean equals(Object other) {
    return other instanceof FileShape that
        && tableSchema.equals(that.tableSchema)
        && populatesMetaFields == that.populatesMetaFields
        && droppedPartitionValues.equals(that.droppedPartitionValues);
  }

  @Override
  public int hashCode() {
    return tableSchema.hashCode();
  }
}

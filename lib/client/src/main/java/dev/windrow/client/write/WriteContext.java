package dev.windrow.client.write;

import static java.util.stream.Collectors.toSet;

import dev.windrow.client.Operation;
import dev.windrow.client.WriteConflictException;
import dev.windrow.client.input.InputBatch;
import dev.windrow.client.key.KeyScheme;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.sort.PairSorter;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.MergeRules;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.WindrowException;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.Partitions;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;

/**
 * What the steps of one write share.
 *
 * @param formerSchema the table's schema when the write began
 * @param schema the schema of the files it writes
 */
record WriteContext(
    Table table,
    Operation operation,
    TableSchema formerSchema,
    TableSchema schema,
    KeyScheme scheme,
    RewriteSettings engine,
    RewriteThreads workers,
    CommitAnnex annex) {

  PairSorter newSorter() {
    return new PairSorter(engine.shareOfMemory(), engine.spillFolder());
  }

  FileSchema fileSchema() {
    return FileSchema.of(schema.avro());
  }

  FileShape shape(String partition) {
    return FileShape.of(table, schema, partition);
  }

  long maxFileBytes() {
    return table.settings().get(ClientSettings.MAX_FILE_BYTES);
  }

  WindrowException refusal(String reason) {
    return KeyScheme.refusal(table, reason);
  }

  WriteConflictException conflict(String reason) {
    return new WriteConflictException(
        "Cannot commit to %s: %s. Nothing was written. Try again."
            .formatted(table.location(), reason));
  }

  /** Returns the schema to commit, which never drops what another commit has added. */
  TableSchema schemaToCommit(Timeline timeline) {
    TableSchema current = TableSchema.current(table, timeline);
    if (!versionOf(current).equals(versionOf(formerSchema))) {
      throw conflict("another commit altered the columns meanwhile");
    }
    if (current.avro().equals(formerSchema.avro()) || current.avro().equals(schema.avro())) {
      return schema;
    }
    if (schema.avro().equals(formerSchema.avro())) {
      // A restore or a rollback can take back columns in which this write's files have values.
      boolean hasShrunk =
          covers(schema.avro(), current.avro()) && !covers(current.avro(), schema.avro());
      return hasShrunk ? schema : current;
    }
    throw conflict("another commit changed the schema meanwhile, and so does this one");
  }

  /** Whether a schema has every column of another, with the same type or a wider one. */
  static boolean covers(Schema schema, Schema stored) {
    return schema.equals(stored)
        || (columnsOf(schema).containsAll(columnsOf(stored))
            && SchemaCompatibility.checkReaderWriterCompatibility(schema, stored).getType()
                == SchemaCompatibility.SchemaCompatibilityType.COMPATIBLE);
  }

  private static Set<String> columnsOf(Schema schema) {
    return FileSchema.of(schema).ownLeaves().stream().map(LeafColumn::name).collect(toSet());
  }

  private static Optional<Long> versionOf(TableSchema schema) {
    return schema.ids().map(ids -> ids.version().id());
  }

  Action action() {
    if (operation.overwrites()) {
      return Action.REPLACE_COMMIT;
    }
    return writesLogs() ? Action.DELTA_COMMIT : Action.COMMIT;
  }

  /**
   * Groups the rows that stream into new files by partition. As in Hudi, an overwrite leaves out
   * those marked as deleted.
   */
  Map<String, int[]> splitNewRows(InputBatch input) {
    IntPredicate isLeftOut =
        operation.overwrites()
            ? input.rows().markedAsDeleted(MergeRules.deleteMarkerOf(table))
            : row -> false;
    return scheme.partitions().split(input, isLeftOut.negate());
  }

  /**
   * Refuses nested partitions before any is made, since one that was left empty would be in the way
   * of the corrected write. Paths of one depth cannot nest, and cost no request.
   */
  void requireNoNesting(Collection<String> partitions) {
    if (partitions.stream().map(path -> path.split("/", -1).length).distinct().count() > 1) {
      Partitions.requireCreatable(table.storage(), partitions);
    }
  }

  boolean writesLogs() {
    return table.properties().isMergeOnRead();
  }
}

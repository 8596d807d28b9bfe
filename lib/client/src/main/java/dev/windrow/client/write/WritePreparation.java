package dev.windrow.client.write;

import dev.windrow.client.Operation;
import dev.windrow.client.input.InputRequirements;
import dev.windrow.client.key.Derivation;
import dev.windrow.client.key.KeyFormatDetector;
import dev.windrow.client.key.KeyScheme;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.MergeRules;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSchema;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/**
 * What a write learns from the table before it reads its rows.
 *
 * @param rules empty if the write combines no rows and looks for no keys
 */
record WritePreparation(
    Table table, Operation operation, WriteSnapshot snapshot, Optional<MergeRules> rules) {

  /** Refuses a table that this operation cannot be done on. */
  static WritePreparation of(Table table, Operation asked) {
    boolean looksForKeys = asked == Operation.UPSERT || asked == Operation.DELETE;
    TableOperation kind =
        switch (asked) {
          case UPSERT, DELETE -> TableOperation.UPSERT;
          case INSERT, BULK_INSERT -> TableOperation.INSERT;
          case INSERT_OVERWRITE, INSERT_OVERWRITE_TABLE -> TableOperation.OVERWRITE;
        };
    WriteSnapshot snapshot = WriteSnapshot.forWrite(table, kind);
    boolean needsKeys = looksForKeys || snapshot.bucketIndex().isPresent();
    boolean generatesKeys = table.properties().keyFields().isEmpty();
    if (generatesKeys && needsKeys) {
      throw KeyScheme.refusal(
          table,
          looksForKeys
              ? "it has no key column, so no %s can find a row. Insert into it, or create a table with a key"
                  .formatted(asked.name().toLowerCase(Locale.ROOT))
              : "it has a bucket index but no key column");
    }
    // A generated key has the commit's time in it, and only a bulk insert takes that time first.
    return new WritePreparation(
        table,
        generatesKeys && !asked.overwrites() ? Operation.BULK_INSERT : asked,
        snapshot,
        needsKeys ? Optional.of(MergeRules.of(table)) : Optional.empty());
  }

  /** Detects how the stored rows spell their keys, which can take a listing of the whole table. */
  KeyScheme detectScheme() {
    return KeyFormatDetector.of(table, snapshot.schema(), snapshot::allSlices);
  }

  /** Whether the rows go straight to new files. */
  boolean streams() {
    return (operation == Operation.BULK_INSERT || operation.overwrites()) && rules.isEmpty();
  }

  /** The context of a write whose rows have these columns. */
  WriteContext context(
      Schema columns, KeyScheme detected, RewriteThreads workers, CommitAnnex annex) {
    TableSchema schema = snapshot.schema().evolvedTo(columns);
    if (schema.ids().isPresent() && !schema.equals(snapshot.schema())) {
      throw KeyScheme.refusal(
          table,
          "the rows would change its columns, which under schema-on-read only Hudi can give ids."
              + " Use ALTER TABLE first");
    }
    return new WriteContext(
        table,
        operation,
        snapshot.schema(),
        schema,
        detected.over(table, FileSchema.of(schema.avro())),
        RewriteSettings.from(table.settings()),
        workers,
        annex);
  }

  InputRequirements requirements() {
    Schema schema = snapshot.schema().avro();
    List<String> keys = table.properties().keyFields();
    List<String> partitions = Derivation.partitionSourcesOf(table);
    if (operation == Operation.DELETE) {
      return InputRequirements.only(
          schema,
          keys,
          Stream.concat(partitions.stream(), table.properties().partitionFields().stream())
              .toList());
    }
    List<String> ordering =
        rules.filter(MergeRules::byEventTime).map(MergeRules::orderingFields).orElse(List.of());
    return InputRequirements.wholeRows(
            schema, Stream.of(keys, partitions, ordering).flatMap(List::stream).distinct().toList())
        .filling(
            table.properties().partitionFields().stream()
                .filter(field -> !partitions.contains(field))
                .toList());
  }
}

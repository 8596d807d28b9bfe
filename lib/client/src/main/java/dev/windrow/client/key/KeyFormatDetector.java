package dev.windrow.client.key;

import dev.windrow.client.key.TimestampText.Style;
import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/**
 * Detects the format of a table's keys from its stored rows. Hudi's releases differ, and a key in
 * the wrong format would be added beside the row it was to replace.
 */
public final class KeyFormatDetector {
  private KeyFormatDetector() {}

  /** Returns the scheme that reproduces the keys and partitions of the oldest and newest file. */
  public static KeyScheme of(Table table, TableSchema schema, Supplier<List<FileSlice>> slices) {
    KeyScheme declared = KeyScheme.declared(table, FileSchema.of(schema.avro()));
    boolean storesKeys = table.properties().populatesMetaFields();
    if (!(storesKeys ? declared.isAmbiguous(table) : declared.hasTimestamps())) {
      return declared;
    }
    KeyScheme likeliest =
        slices.get().stream()
            .flatMap(slice -> declared.partitions().styleOf(slice.group().partition()).stream())
            .findFirst()
            .map(declared::withPartitions)
            .orElse(declared);
    if (!storesKeys) {
      return likeliest;
    }
    List<KeyScheme> candidates = new ArrayList<>();
    for (Style timestamps :
        List.of(declared.keys().timestamps().style(), Style.NUMBER, Style.MILLISECONDS)) {
      candidates.add(likeliest.withKeys(declared.keys().namesFields(), timestamps));
      if (declared.keys().fields().size() == 1) {
        candidates.add(likeliest.withKeys(!declared.keys().namesFields(), timestamps));
      }
    }
    Comparator<FileSlice> byAge = Comparator.comparing(FileSlice::baseInstant);
    for (Comparator<FileSlice> order : List.of(byAge, byAge.reversed())) {
      slices.get().stream()
          .filter(slice -> slice.baseFile().isPresent())
          .sorted(order)
          .map(
              slice ->
                  new BaseFileReader(
                      table.storage(),
                      slice.asInput().basePath(),
                      FileShape.of(table, schema, slice.group().partition())))
          .filter(file -> file.rows() > 0)
          .findFirst()
          .ifPresent(
              file -> {
                narrow(table, candidates, rowOf(file, 0));
                narrow(table, candidates, rowOf(file, file.rows() - 1));
              });
    }
    return candidates.get(0);
  }

  private static RowBatch rowOf(BaseFileReader file, long row) {
    try (RewriteThreads workers = new RewriteThreads(1)) {
      return file.load(new RowRange(row, row + 1), file.schema().leaves(), workers);
    }
  }

  private static void narrow(Table table, List<KeyScheme> candidates, RowBatch row) {
    KeyScheme first = candidates.get(0);
    String key = row.indexed(MetaColumns.RECORD_KEY).text(0);
    String partition = row.indexed(MetaColumns.PARTITION_PATH).text(0);
    candidates.removeIf(
        scheme ->
            !keyOf(scheme, row).equals(key) || !scheme.partitions().of(row, 0).equals(partition));
    if (candidates.isEmpty()) {
      throw KeyScheme.refusal(
          table,
          "%s stores the key '%s' in partition '%s' where Windrow would write '%s' in '%s', so its key generator is unknown or has changed%s"
              .formatted(
                  row.indexed(MetaColumns.FILE_NAME).text(0),
                  key,
                  partition,
                  keyOf(first, row),
                  first.partitions().of(row, 0),
                  first.hasTimestamps()
                      ? ". Its writers may spell timestamps in more than one way, or in another zone than %s, which %s sets"
                          .formatted(
                              first.keys().timestamps().zone(), TableSettings.WRITER_ZONE.key())
                      : ""));
    }
  }

  /** A generated key cannot be made again, so any stored one will do. */
  private static String keyOf(KeyScheme scheme, RowBatch row) {
    return scheme.keys().areGenerated()
        ? row.indexed(MetaColumns.RECORD_KEY).text(0)
        : scheme.keys().of(row, 0);
  }
}

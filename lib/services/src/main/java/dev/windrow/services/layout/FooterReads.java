package dev.windrow.services.layout;

import dev.windrow.rewrite.BaseFileStatistics;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.view.FileSlice;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads the statistics of some columns from many base files at once. */
final class FooterReads {
  private final Table table;
  private final TableSchema schema;
  private final FileSchema files;
  private final List<LeafColumn> columns;

  /** Refuses a column that could not be sorted by. */
  FooterReads(Table table, TableSchema schema, List<String> columns) {
    this.table = table;
    this.schema = schema;
    this.files = FileSchema.of(schema.avro());
    this.columns = columns.stream().map(files::sortColumn).distinct().toList();
  }

  /** The slice must have a base file. */
  BaseFileStatistics open(FileSlice slice) {
    return new BaseFileStatistics(
        table.storage(),
        slice.asInput().basePath(),
        FileShape.of(table, schema, slice.group().partition()),
        files,
        columns);
  }

  /** Applies a reading to the slices that have a base file, and keeps its results by file id. */
  <T> Map<String, T> fromEach(List<FileSlice> slices, Function<FileSlice, Optional<T>> reading) {
    List<FileSlice> based = slices.stream().filter(slice -> slice.baseFile().isPresent()).toList();
    Iterator<Optional<T>> results =
        ParallelRequests.to(table.storage()).map(based, reading).iterator();
    Map<String, T> byFileId = new LinkedHashMap<>();
    based.forEach(
        slice -> results.next().ifPresent(result -> byFileId.put(slice.group().fileId(), result)));
    return byFileId;
  }
}

package dev.windrow.client.read;

import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.batch.IndexedColumn;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.record.RecordAssembler;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.Leaf;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.work.Workers;
import dev.windrow.table.Table;
import dev.windrow.table.view.FileSlice;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;

/** Reads the rows of a plan, one batch of the wanted columns at a time. */
public record SliceScanner(ReadPlan plan) {

  public void forEach(Consumer<? super GenericRecord> action) {
    Table table = plan.table();
    FileSchema schema = FileSchema.of(plan.schema().avro());
    List<Leaf> columns =
        schema.leavesOf(
            schema.root().children().stream()
                .filter(field -> plan.rowType().getField(field.name()) != null)
                .toList());
    try (Workers workers = new Workers(RewriteSettings.from(table.settings()).threads())) {
      for (FileSlice slice : plan.selection().slices()) {
        BaseFileReader file =
            new BaseFileReader(
                table.storage(),
                slice.asInput().basePath(),
                FileShape.of(table, plan.schema(), slice.group().partition()));
        for (RowRange range :
            file.ranges(
                Stream.concat(Stream.of(schema.leaf(MetaColumns.COMMIT_TIME)), columns.stream())
                    .toList())) {
          int[] rows = wantedRows(file, range, workers);
          if (rows.length > 0) {
            RecordAssembler records =
                new RecordAssembler(
                    file.load(range, columns, workers).select(rows), plan.rowType());
            Arrays.stream(rows).forEach(row -> action.accept(records.next()));
          }
        }
      }
    }
  }

  private int[] wantedRows(BaseFileReader file, RowRange range, Workers workers) {
    IntStream all = IntStream.range(0, Math.toIntExact(range.count()));
    Optional<Predicate<String>> isWanted = plan.selection().commitTimes();
    if (isWanted.isEmpty()) {
      return all.toArray();
    }
    IndexedColumn times =
        file.load(range, List.of(file.schema().leaf(MetaColumns.COMMIT_TIME)), workers)
            .indexed(MetaColumns.COMMIT_TIME);
    return all.filter(row -> isWanted.get().test(times.text(row))).toArray();
  }
}

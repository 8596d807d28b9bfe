package dev.windrow.client;

import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.InputFile;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.WindrowException;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.util.function.Consumer;
import org.apache.avro.generic.GenericRecord;

/** Reads the rows that a table has now. */
public final class Snapshot {
  private Snapshot() {}

  /** Each row has Hudi's five meta columns, then the table's. */
  public static void forEachRow(Table table, Consumer<GenericRecord> action) {
    Timeline timeline = table.readTimeline();
    TableSchema schema = TableSchema.current(table, timeline);
    for (FileSlice slice : new FileSystemView(table, timeline).latestSlices()) {
      if (slice.hasLogFiles()) {
        throw new WindrowException(
            "Cannot read %s: file group %s has log files, which Windrow does not merge."
                .formatted(table.location(), slice.group()));
      }
      BaseFileReader.forEachRow(
          table.storage(),
          new InputFile(slice.asInput().basePath(), slice.baseBytes()),
          FileShape.of(table, schema, slice.group().partition()),
          action);
    }
  }
}

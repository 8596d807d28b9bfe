package dev.windrow.rewrite;

import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.write.KeyIndex;
import dev.windrow.rewrite.write.ParquetOutput;
import dev.windrow.rewrite.write.WriteOptions;
import dev.windrow.table.failure.TransientException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Writes the output files of a job one after the other: all of them, or none. */
record OutputWriter(
    RewriteJob job,
    FileSchema schema,
    WriteOptions options,
    Optional<KeyIndex> joinedKeys,
    Map<String, String> footerEntries) {

  List<WrittenFile> writeAll(OutputSizer sizer, RowGroupWriter rowGroups) {
    List<WrittenFile> written = new ArrayList<>();
    Set<String> taken = new HashSet<>(job.inputs().stream().map(InputFile::path).toList());
    try {
      while (sizer.startFile()) {
        OutputFile file = job.outputs().apply(written.size());
        if (!taken.add(file.path())) {
          throw new IllegalArgumentException(
              "The output %s would overwrite a file of its own job.".formatted(file.path()));
        }
        written.add(write(file, sizer, rowGroups));
      }
      return List.copyOf(written);
    } catch (RuntimeException | Error failure) {
      try {
        written.forEach(file -> job.storage().delete(file.file().path()));
      } catch (TransientException leftBehind) {
        failure.addSuppressed(leftBehind);
      }
      throw failure;
    }
  }

  private WrittenFile write(OutputFile file, OutputSizer sizer, RowGroupWriter rowGroups) {
    long started = System.nanoTime();
    long rows = 0;
    try (ParquetOutput output =
        new ParquetOutput(job.storage(), file.path(), file.target(), schema, options, joinedKeys)) {
      for (Optional<RowRange> next = sizer.nextRowGroup();
          next.isPresent();
          next = sizer.nextRowGroup()) {
        long before = output.dataBytes();
        rowGroups.write(next.get(), output, file.fileName());
        sizer.wrote(next.get(), output.dataBytes() - before);
        rows += next.get().count();
      }
      Map<String, String> footer = new HashMap<>(footerEntries);
      rowGroups.sampler().drainTo(footer, file.fileName());
      long bytes = output.finish(footer);
      return new WrittenFile(file, rows, bytes, (System.nanoTime() - started) / 1_000_000);
    }
  }
}

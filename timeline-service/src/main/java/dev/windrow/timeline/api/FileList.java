package dev.windrow.timeline.api;

import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's live file slices at one moment, in the order of their partitions. */
record FileList(List<Slice> slices, Census census) {
  /**
   * One slice.
   *
   * @param baseFile null if it has only logs
   * @param bytes of the base file and the logs
   */
  record Slice(
      String partition, String fileId, @Nullable String baseFile, int logFiles, long bytes) {}

  /**
   * Some of the slices.
   *
   * @param census of all that were asked for, on this page or not
   */
  record Page(Census census, List<Slice> files) {}

  private static FileList of(Stream<Slice> slices) {
    List<Slice> sorted =
        slices.sorted(Comparator.comparing(Slice::partition).thenComparing(Slice::fileId)).toList();
    return new FileList(sorted, Census.of(sorted));
  }

  static FileList ofSlices(List<FileSlice> slices) {
    return of(
        slices.stream()
            .map(
                slice ->
                    new Slice(
                        slice.group().partition(),
                        slice.group().fileId(),
                        slice.baseFile().map(BaseFile::name).orElse(null),
                        slice.logFiles().size(),
                        slice.baseBytes() + slice.logBytes())));
  }

  FileList in(String partition) {
    return of(slices.stream().filter(slice -> slice.partition().equals(partition)));
  }

  Page page(Window window) {
    return new Page(census, window.of(slices));
  }
}

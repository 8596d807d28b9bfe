package dev.windrow.services.clustering;

import dev.windrow.services.layout.KeyRange;
import dev.windrow.table.view.FileSlice;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One file, or the files of one group, with the range that encloses their keys.
 *
 * @param isPlanned whether they are rewritten in any case
 */
record RangedFiles(List<FileSlice> slices, KeyRange range, long bytes, boolean isPlanned) {
  /** Empty if none of the slices has a range. */
  static Optional<RangedFiles> of(
      List<FileSlice> slices, Map<String, KeyRange> ranges, boolean isPlanned) {
    long bytes = slices.stream().mapToLong(slice -> slice.baseBytes() + slice.logBytes()).sum();
    return slices.stream()
        .flatMap(slice -> Stream.ofNullable(ranges.get(slice.group().fileId())))
        .reduce(KeyRange::plus)
        .map(range -> new RangedFiles(slices, range, bytes, isPlanned));
  }

  /** Each slice that has a range, on its own. */
  static List<RangedFiles> each(List<FileSlice> slices, Map<String, KeyRange> ranges) {
    return slices.stream().flatMap(slice -> of(List.of(slice), ranges, false).stream()).toList();
  }

  static RangedFiles join(List<RangedFiles> parts) {
    return new RangedFiles(
        parts.stream().flatMap(part -> part.slices.stream()).toList(),
        parts.stream().map(RangedFiles::range).reduce(KeyRange::plus).orElseThrow(),
        parts.stream().mapToLong(RangedFiles::bytes).sum(),
        true);
  }
}

package dev.windrow.services.layout;

import dev.windrow.rewrite.RowOrder;
import dev.windrow.rewrite.range.SortSample;
import dev.windrow.table.view.FileSlice;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How the files of one partition overlap on a key.
 *
 * @param averageDepth the mean, over its rows, of the number of files whose range holds the row's
 *     key
 * @param overlappingFiles the files that share some of their range with another
 * @param depths the average depth in each of some equal shares of the rows, in the order of the key
 */
public record PartitionLayout(
    String partition,
    int files,
    long rows,
    long bytes,
    double averageDepth,
    int maxDepth,
    int overlappingFiles,
    List<Double> depths,
    List<FileSpan> spans) {
  private static final int SHARES = 32;
  private static final int SAMPLED_ROWS = 8192;
  private static final int LEAST_ROWS_OF_A_FILE = 64;
  private static final int SAMPLED_ROW_GROUPS = 8;

  /**
   * A file's range on each axis, as the shares of the partition's rows before its start and its
   * end.
   */
  public record FileSpan(String file, long bytes, List<Double> from, List<Double> to) {}

  private record Measured(FileSlice slice, KeyRange range, RowSample sample) {}

  /** Reads the footers, and the key's columns where a footer has no sample of them. */
  static PartitionLayout of(
      String partition, List<FileSlice> slices, RowOrder order, FooterReads footers) {
    int rowsOfEach = Math.max(LEAST_ROWS_OF_A_FILE, SAMPLED_ROWS / Math.max(1, slices.size()));
    List<Measured> files =
        footers
            .fromEach(
                slices,
                slice ->
                    Optional.of(footers.open(slice))
                        .filter(file -> file.rows() > 0)
                        .map(
                            file ->
                                new Measured(
                                    slice,
                                    KeyRange.of(file, order.isLinear()),
                                    FooterKeys.keysOf(
                                        file.rows(),
                                        file.sortSample()
                                            .map(SortSample::rows)
                                            .orElseGet(
                                                () ->
                                                    file.sampleRows(
                                                        rowsOfEach, SAMPLED_ROW_GROUPS)),
                                        order))))
            .values()
            .stream()
            .sorted(Comparator.comparing(Measured::range, KeyRange.byStart(0)))
            .toList();
    KeySample sample = new KeySample(files.stream().map(Measured::sample).toList());
    int[] depths = sample.depths(files.stream().map(Measured::range).toList());
    return new PartitionLayout(
        partition,
        files.size(),
        files.stream().mapToLong(file -> file.sample().fileRows()).sum(),
        files.stream().mapToLong(file -> file.slice().baseBytes()).sum(),
        meanOf(depths, 0, depths.length),
        IntStream.of(depths).max().orElse(0),
        (int)
            files.stream()
                .filter(
                    file -> sample.within(file.range()).stream().anyMatch(key -> depths[key] > 1))
                .count(),
        IntStream.range(0, SHARES)
            .mapToObj(
                share ->
                    meanOf(
                        depths,
                        share * depths.length / SHARES,
                        (share + 1) * depths.length / SHARES))
            .toList(),
        files.stream().map(file -> spanOf(file, sample)).toList());
  }

  /** The same without its files, of which a table can have too many to keep. */
  PartitionLayout withoutSpans() {
    return new PartitionLayout(
        partition, files, rows, bytes, averageDepth, maxDepth, overlappingFiles, depths, List.of());
  }

  private static FileSpan spanOf(Measured file, KeySample sample) {
    KeyRange range = file.range();
    return new FileSpan(
        file.slice().asInput().baseFile(),
        file.slice().baseBytes(),
        IntStream.range(0, range.axes())
            .mapToObj(axis -> (double) sample.startOf(range, axis) / sample.size())
            .toList(),
        IntStream.range(0, range.axes())
            .mapToObj(axis -> (double) sample.endOf(range, axis) / sample.size())
            .toList());
  }

  private static double meanOf(int[] depths, int from, int to) {
    return Arrays.stream(depths, from, to).average().orElse(0);
  }
}

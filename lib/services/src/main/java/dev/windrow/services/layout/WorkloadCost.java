package dev.windrow.services.layout;

import dev.windrow.client.filter.Workload;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.schema.LeafColumn;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Adds up, for each filter of a workload, the bytes that statistics leave a reader of one layout.
 */
final class WorkloadCost {
  private final Workload workload;
  private final List<LeafColumn> columns;
  private final Tally files;
  private final Tally rowGroups;

  private static final class Tally {
    final double[] read;
    double all;

    Tally(int filters) {
      read = new double[filters];
    }

    double shareOf(int filter) {
      return all == 0 ? 0 : read[filter] / all;
    }
  }

  /** Ranges are given in the order of these columns. */
  WorkloadCost(Workload workload, List<LeafColumn> columns) {
    this.workload = workload;
    this.columns = columns;
    this.files = new Tally(workload.entries().size());
    this.rowGroups = new Tally(workload.entries().size());
  }

  void addFile(double bytes, List<ColumnRange> ranges) {
    add(files, bytes, ranges);
  }

  void addRowGroup(double bytes, List<ColumnRange> ranges) {
    add(rowGroups, bytes, ranges);
  }

  ReadShare of(int filter) {
    return new ReadShare(files.shareOf(filter), rowGroups.shareOf(filter));
  }

  ReadShare mean() {
    int count = workload.entries().size();
    return new ReadShare(
        IntStream.range(0, count).mapToDouble(files::shareOf).sum() / count,
        IntStream.range(0, count).mapToDouble(rowGroups::shareOf).sum() / count);
  }

  private void add(Tally tally, double bytes, List<ColumnRange> ranges) {
    tally.all += bytes;
    for (int filter = 0; filter < tally.read.length; filter++) {
      if (workload
          .entries()
          .get(filter)
          .filter()
          .mayMatch(leaf -> ranges.get(columns.indexOf(leaf)))) {
        tally.read[filter] += bytes;
      }
    }
  }
}

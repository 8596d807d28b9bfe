package dev.windrow.services.layout;

import dev.windrow.client.filter.Workload;
import dev.windrow.rewrite.BaseFileStatistics;
import dev.windrow.rewrite.Layout;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the sort key under which a workload reads least, by clustering a sample of each partition.
 */
final class KeyAdvisor {
  private static final int MOST_KEY_COLUMNS = 6;
  private static final int MOST_CURVE_COLUMNS = 4;
  private static final int SAMPLED_ROW_GROUPS = 4;

  /** A block's ranges come out too narrow by about two parts in this many. */
  private static final int ROWS_PER_BLOCK = 128;

  private static final int LEAST_ROWS = 1024;
  private static final int MOST_ROWS = 32_768;

  /**
   * A key of more columns is advised only if it reads less than this share of a simpler one's
   * bytes.
   */
  private static final double CLEAR_GAIN = 0.95;

  private record Candidate(List<Integer> key, Layout layout, WorkloadCost cost) {
    double score() {
      return (cost.mean().files() + cost.mean().rowGroups()) / Math.pow(CLEAR_GAIN, key.size());
    }
  }

  private record Sampled(
      long bytes,
      List<ColumnRange> ranges,
      List<BaseFileStatistics.RowGroupRanges> rowGroups,
      RowSample sample) {}

  private final Workload workload;
  private final List<LeafColumn> columns;
  private final FooterReads footers;
  private final long fileBytes;
  private final long rowGroupBytes;
  private final WorkloadCost today;

  /**
   * The columns that have more than one value within some partition. No other is worth sorting by.
   */
  private final BitSet varying = new BitSet();

  private final List<Candidate> candidates = new ArrayList<>();

  KeyAdvisor(Table table, TableSchema schema, Workload workload, long fileBytes) {
    this.workload = workload;
    this.columns = workload.columns();
    this.footers = new FooterReads(table, schema, columns.stream().map(LeafColumn::name).toList());
    this.fileBytes = fileBytes;
    this.rowGroupBytes = RewriteSettings.from(table.settings()).largestRowGroupBytes();
    this.today = new WorkloadCost(workload, columns);
    addCandidates();
  }

  /** Each column alone, each pair in either order, and a curve through each set of two to four. */
  private void addCandidates() {
    int count = Math.min(MOST_KEY_COLUMNS, columns.size());
    for (long set = 1; set < 1L << count; set++) {
      List<Integer> key = BitSet.valueOf(new long[] {set}).stream().boxed().toList();
      if (key.size() <= 2) {
        addCandidate(key, Layout.LINEAR);
      }
      if (key.size() == 2) {
        addCandidate(List.of(key.get(1), key.get(0)), Layout.LINEAR);
      }
      if (key.size() >= 2 && key.size() <= MOST_CURVE_COLUMNS) {
        addCandidate(key, Layout.HILBERT);
      }
    }
  }

  private void addCandidate(List<Integer> key, Layout layout) {
    candidates.add(new Candidate(key, layout, new WorkloadCost(workload, columns)));
  }

  void addPartition(List<FileSlice> slices) {
    long bytes = slices.stream().mapToLong(FileSlice::baseBytes).sum();
    long blocks = bytes / Math.min(fileBytes, rowGroupBytes) + 1;
    int wanted = (int) Math.min(MOST_ROWS, Math.max(LEAST_ROWS, blocks * ROWS_PER_BLOCK));
    Collection<Sampled> files =
        footers
            .fromEach(
                slices,
                slice -> sample(slice, (int) (wanted * slice.baseBytes() / Math.max(1, bytes)) + 1))
            .values();
    for (Sampled file : files) {
      today.addFile((double) file.bytes(), file.ranges());
      file.rowGroups().forEach(group -> today.addRowGroup((double) group.bytes(), group.ranges()));
    }
    if (!files.isEmpty() && !candidates.isEmpty()) {
      predict(files, bytes, wanted);
    }
  }

  KeyAdvice advice() {
    List<Candidate> ranked =
        candidates.stream()
            .filter(candidate -> candidate.key().stream().allMatch(varying::get))
            .sorted(Comparator.comparingDouble(Candidate::score))
            .toList();
    WorkloadCost best = ranked.isEmpty() ? today : ranked.get(0).cost();
    return new KeyAdvice(
        today.mean(),
        ranked.stream()
            .map(
                each ->
                    new KeyAdvice.Key(
                        each.key().stream().map(columns::get).map(LeafColumn::name).toList(),
                        each.layout(),
                        each.cost().mean()))
            .toList(),
        IntStream.range(0, workload.entries().size())
            .mapToObj(
                filter ->
                    new KeyAdvice.FilterShare(
                        workload.entries().get(filter).line(),
                        workload.entries().get(filter).text(),
                        today.of(filter),
                        best.of(filter)))
            .toList());
  }

  private Optional<Sampled> sample(FileSlice slice, int rows) {
    return Optional.of(footers.open(slice))
        .filter(file -> file.rows() > 0)
        .map(
            file ->
                new Sampled(
                    slice.baseBytes(),
                    file.ranges(),
                    file.rowGroups(),
                    new RowSample(file.rows(), file.sampleRows(rows, SAMPLED_ROW_GROUPS))));
  }

  private void predict(Collection<Sampled> files, long bytes, int rows) {
    double dataBytes =
        (double)
            files.stream()
                .flatMap(file -> file.rowGroups().stream())
                .mapToLong(BaseFileStatistics.RowGroupRanges::bytes)
                .sum();
    SimulatedLayout simulation =
        new SimulatedLayout(
            RowSample.pool(
                files.stream().map(Sampled::sample).toList(),
                rows,
                Comparator.comparing(row -> row[0], Arrays::compareUnsigned)),
            IntStream.range(0, columns.size())
                .mapToObj(
                    column ->
                        files.stream()
                            .map(file -> file.ranges().get(column))
                            .reduce(ColumnRange.EMPTY, ColumnRange::plus))
                .toList());
    IntStream.range(0, columns.size()).filter(simulation::varies).forEach(varying::set);
    int outputs = Math.toIntExact((bytes - 1) / fileBytes + 1);
    candidates.parallelStream()
        .forEach(
            candidate -> {
              for (int[] file : simulation.files(candidate.key(), candidate.layout(), outputs)) {
                simulation
                    .blocks(file, 1)
                    .forEach(
                        block ->
                            candidate.cost().addFile(block.share() * dataBytes, block.ranges()));
                simulation
                    .blocks(file, (double) rowGroupBytes / dataBytes)
                    .forEach(
                        block ->
                            candidate
                                .cost()
                                .addRowGroup(block.share() * dataBytes, block.ranges()));
              }
            });
  }
}

package dev.windrow.services.clustering;

import static java.util.stream.Collectors.toMap;

import dev.windrow.rewrite.RowOrder;
import dev.windrow.rewrite.sort.CurveLayout;
import dev.windrow.services.layout.FileKeys;
import dev.windrow.services.layout.KeyRange;
import dev.windrow.services.layout.RowSample;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.WriteTokens;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A partition whose files are lists of keys in memory, and which carries out its own plans. */
final class ModelPartition implements FileKeys {
  static final int ROW_BYTES = 100;

  @SuppressWarnings("ArrayRecordComponent")
  private record File(FileSlice slice, List<int[]> rows, int[] low, int[] high) {
    boolean holds(int[] row) {
      return IntStream.range(0, row.length)
          .allMatch(axis -> low[axis] <= row[axis] && row[axis] <= high[axis]);
    }
  }

  private final Map<String, File> files = new LinkedHashMap<>();
  private int nextId;
  long writtenRows;
  long rewrittenRows;
  int footersRead;
  int filesSampled;

  /** A writer's file, whose rows have one number for each axis. */
  FileSlice write(List<int[]> rows) {
    writtenRows += rows.size();
    return add(rows, "0-0-0", nextId);
  }

  List<FileSlice> slices() {
    return files.values().stream().map(File::slice).toList();
  }

  PartitionPlanner.Result plan(Map<String, String> settings) {
    return new PartitionPlanner(
            ClusteringPolicy.from(Settings.of(settings)), slice -> Optional.empty(), this)
        .plan("p", slices());
  }

  /** Makes one plan and carries it out. */
  PartitionPlanner.Result cluster(Map<String, String> settings) {
    PartitionPlanner.Result plan = plan(settings);
    RowOrder order = SortOrders.configured(Settings.of(settings));
    for (ClusteringGroup group : plan.groups()) {
      List<int[]> rows =
          group.inputs().stream()
              .flatMap(input -> files.remove(input.group().fileId()).rows().stream())
              .sorted(Arrays::compare)
              .toList();
      rewrittenRows += rows.size();
      int instant = nextId;
      for (List<int[]> output : split(rows, group.outputFiles(), order)) {
        add(output, WriteTokens.of(0, order.columns(), order.layout().name()), instant);
      }
    }
    return plan;
  }

  /** The depth, counted for every seventh row. */
  double depth() {
    return files.values().stream()
        .flatMap(
            file ->
                IntStream.range(0, file.rows().size())
                    .filter(row -> row % 7 == 3)
                    .mapToObj(file.rows()::get))
        .mapToLong(row -> files.values().stream().filter(file -> file.holds(row)).count())
        .average()
        .orElseThrow();
  }

  @Override
  public Map<String, KeyRange> ranges(List<FileSlice> slices) {
    footersRead += slices.size();
    return known(slices, file -> new KeyRange(keyOf(file.low()), keyOf(file.high())));
  }

  @Override
  public Map<String, RowSample> samples(List<FileSlice> slices) {
    filesSampled += slices.size();
    return known(
        slices,
        file ->
            new RowSample(
                file.rows().size(),
                IntStream.range(0, 64)
                    .mapToObj(
                        turn -> keyOf(file.rows().get((2 * turn + 1) * file.rows().size() / 128)))
                    .toList()));
  }

  private <T> Map<String, T> known(List<FileSlice> slices, Function<File, T> reading) {
    return slices.stream()
        .map(slice -> slice.group().fileId())
        .filter(files::containsKey)
        .collect(toMap(id -> id, id -> reading.apply(files.get(id))));
  }

  private static List<List<int[]>> split(List<int[]> rows, int count, RowOrder order) {
    if (!order.isLinear()) {
      List<int[]> columns =
          IntStream.range(0, 2)
              .mapToObj(axis -> rows.stream().mapToInt(row -> row[axis]).toArray())
              .toList();
      return CurveLayout.files(columns, count).stream()
          .map(file -> IntStream.of(file).mapToObj(rows::get).toList())
          .toList();
    }
    List<List<int[]>> outputs = new ArrayList<>();
    for (int from = 0, to; from < rows.size(); from = to) {
      to = from + Math.max(1, (rows.size() - from) / Math.max(1, count - outputs.size()));
      while (to < rows.size() && rows.get(to)[0] == rows.get(to - 1)[0]) {
        to++;
      }
      outputs.add(rows.subList(from, to));
    }
    return outputs;
  }

  private FileSlice add(List<int[]> rows, String token, int instant) {
    String id = "f" + nextId++;
    InstantTime time = new InstantTime(Integer.toString(instant + 1));
    FileSlice slice =
        new FileSlice(
            new FileGroupId("p", id),
            time,
            Optional.of(new BaseFile(id, token, time, (long) rows.size() * ROW_BYTES)),
            List.of(),
            Optional.empty(),
            Optional.empty());
    List<IntSummaryStatistics> axes =
        IntStream.range(0, rows.get(0).length)
            .mapToObj(axis -> rows.stream().mapToInt(row -> row[axis]).summaryStatistics())
            .toList();
    files.put(
        id,
        new File(
            slice,
            rows,
            axes.stream().mapToInt(IntSummaryStatistics::getMin).toArray(),
            axes.stream().mapToInt(IntSummaryStatistics::getMax).toArray()));
    return slice;
  }

  private static byte[][] keyOf(int[] row) {
    return IntStream.of(row)
        .mapToObj(value -> ByteBuffer.allocate(Integer.BYTES).putInt(value).array())
        .toArray(byte[][]::new);
  }
}

package dev.windrow.services.clustering;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.windrow.planner.PlanStrategy;
import dev.windrow.services.plan.Skip;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.LogFile;
import dev.windrow.table.view.WriteTokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionPlannerTest {
  private static final long MIB = 1 << 20;
  private static final String PREFIX = "hoodie.clustering.plan.strategy.";
  private static final Map<String, String> SORTED = Map.of(PREFIX + "sort.columns", "id");
  private static final InstantTime TIME = new InstantTime("1");

  /** A faulty plug-in. */
  public static final class Doubling implements PlanStrategy {
    public Doubling() {}

    @Override
    public String name() {
      return "doubling";
    }

    @Override
    public List<List<FileSlice>> group(List<FileSlice> candidates, long maxGroupBytes) {
      return List.of(candidates, candidates);
    }
  }

  private int nextId;

  private FileSlice slice(long bytes, String token, LogFile... logs) {
    String id = "f" + nextId++;
    return new FileSlice(
        new FileGroupId("p", id),
        TIME,
        Optional.of(new BaseFile(id, token, TIME, bytes)),
        List.of(logs),
        Optional.empty(),
        Optional.empty());
  }

  private List<FileSlice> slices(long... mebibytes) {
    return LongStream.of(mebibytes).mapToObj(size -> slice(size * MIB, "0-0-0")).toList();
  }

  private static PartitionPlanner.Result plan(
      List<FileSlice> slices, Map<String, String> settings) {
    return new PartitionPlanner(
            ClusteringPolicy.from(Settings.of(settings)),
            slice -> Optional.empty(),
            new ModelPartition())
        .plan("p", slices);
  }

  @Test
  void packsLargestFirstAndLeavesFilesAtTheLimit() {
    PartitionPlanner.Result result =
        plan(slices(50, 300, 200, 100, 150, 40), Map.of(PREFIX + "max.bytes.per.group", "350MiB"));

    assertThat(result.groups()).map(group -> group.bytes() / MIB).containsExactly(350L, 190L);
    assertThat(result.skips())
        .containsExactly(new Skip("p", "1 file: at or above the small-file limit"));
  }

  @Test
  void sizesAboveFourGibibytesDoNotOverflow() {
    long[] sizes = LongStream.generate(() -> 256).limit(41).toArray();

    assertThat(plan(slices(sizes), Map.of(PREFIX + "max.bytes.per.group", "20GiB")).groups())
        .extracting(ClusteringGroup::bytes, ClusteringGroup::outputFiles)
        .containsExactly(tuple(41 * 256 * MIB, 11));
  }

  @Test
  void loneFileIsRewrittenOnlyToSortItAndOnlyOnceForOneOrder() {
    List<FileSlice> sorted = List.of(slice(1, WriteTokens.of(0, List.of("id"), "LINEAR")));

    assertThat(plan(slices(1), Map.of()).groups()).isEmpty();
    assertThat(plan(slices(1), SORTED).groups()).hasSize(1);
    assertThat(plan(sorted, SORTED).skips())
        .containsExactly(new Skip("p", "1 file: already sorted by id"));
    assertThat(plan(sorted, Map.of(PREFIX + "sort.columns", "id,ts")).groups()).hasSize(1);
    assertThat(
            plan(
                    slices(1),
                    Map.of(
                        PREFIX + "sort.columns",
                        "id",
                        PREFIX + "single.group.clustering.enabled",
                        "false"))
                .groups())
        .isEmpty();
  }

  @Test
  void aClaimedSliceWaitsWithAReasonAndOneWithLogsDoesNot() {
    List<FileSlice> all = new ArrayList<>(slices(1, 1, 1));
    all.add(slice(1, "0-0-0", new LogFile("log", "f3", TIME, 1, 1)));
    PartitionPlanner planner =
        new PartitionPlanner(
            ClusteringPolicy.from(Settings.DEFAULTS),
            slice -> Optional.of("pending compaction 5").filter(claim -> slice.equals(all.get(0))),
            new ModelPartition());

    PartitionPlanner.Result result = planner.plan("p", all);

    assertThat(result.groups().get(0).inputs())
        .containsExactly(all.get(1).asInput(), all.get(2).asInput(), all.get(3).asInput());
    assertThat(result.skips())
        .map(Skip::reason)
        .containsExactly("1 file: claimed by pending compaction 5");
    assertThat(result.leftUndone()).isTrue();
  }

  @Test
  void pluginThatWouldDoubleRowsIsStopped() {
    assertThatThrownBy(
            () -> plan(slices(1, 1), Map.of("windrow.clustering.plan.strategy", "doubling")))
        .hasMessageContainingAll("'doubling'", "twice");
    assertThatThrownBy(() -> plan(slices(1), Map.of("windrow.clustering.plan.strategy", "none")))
        .hasMessageContaining("doubling, largest-first");
  }

  @Property(tries = 300, seed = "7")
  void planningItsOwnOutputsComesToAnEnd(
      @ForAll @Size(max = 60) List<@LongRange(min = 1, max = 1500) Long> sizes,
      @ForAll @LongRange(min = 1, max = 1000) long smallLimit,
      @ForAll @LongRange(min = 1, max = 5000) long groupBytes,
      @ForAll boolean isSorted) {
    List<String> order = isSorted ? List.of("id") : List.of();
    Map<String, String> settings =
        Map.of(
            PREFIX + "small.file.limit",
            "" + smallLimit,
            PREFIX + "target.file.max.bytes",
            "1000",
            PREFIX + "max.bytes.per.group",
            "" + groupBytes,
            PREFIX + "sort.columns",
            String.join(",", order));
    List<FileSlice> live =
        sizes.stream().map(bytes -> slice(bytes, "0-0-0")).collect(toCollection(ArrayList::new));

    for (int round = 0; round < 8; round++) {
      for (ClusteringGroup group : plan(live, settings).groups()) {
        assertThat(group.inputs().size() == 1 || group.bytes() <= groupBytes).isTrue();
        live.removeIf(slice -> group.inputs().contains(slice.asInput()));
        for (int output = 0; output < group.outputFiles(); output++) {
          live.add(slice(group.bytes() / group.outputFiles(), WriteTokens.of(0, order, "LINEAR")));
        }
      }
    }

    assertThat(plan(live, settings).groups()).isEmpty();
  }

  @Test
  void largeFileWaitsForFilesOfLikeSize() {
    PartitionPlanner.Result result = plan(slices(200, 50, 4, 3, 3), Map.of());

    assertThat(result.groups()).map(group -> group.bytes() / MIB).containsExactly(10L);
    assertThat(result.skips())
        .containsExactly(new Skip("p", "2 files: waiting for files of like size"));
    assertThat(
            plan(slices(200, 50, 4, 3, 3), Map.of("windrow.clustering.size.ratio.percent", "0"))
                .groups())
        .map(group -> group.bytes() / MIB)
        .containsExactly(260L);
  }

  @Test
  void largeFileIsStillSortedOnce() {
    List<FileSlice> all = new ArrayList<>(slices(50, 1));
    all.add(slice(200 * MIB, WriteTokens.of(0, List.of("id"), "LINEAR")));

    assertThat(plan(all, SORTED).groups()).map(group -> group.bytes() / MIB).containsExactly(51L);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void smallCommitsAreRewrittenFewerThanTenTimesAndLeaveFewFiles(int commitsPerPlan) {
    Random random = new Random(7);
    PartitionPlanner planner =
        new PartitionPlanner(
            ClusteringPolicy.from(Settings.DEFAULTS),
            slice -> Optional.empty(),
            new ModelPartition());
    List<FileSlice> live = new ArrayList<>();
    long written = 0;
    long rewritten = 0;
    for (int commit = 1; commit <= 2000; commit++) {
      long bytes = 5_000L + random.nextInt(10_000);
      written += bytes;
      live.add(slice(bytes, "0-0-0"));
      if (commit % commitsPerPlan == 0) {
        for (ClusteringGroup group : planner.plan("p", live).groups()) {
          live.removeIf(slice -> group.inputs().contains(slice.asInput()));
          live.add(slice(group.bytes(), "0-0-0"));
          rewritten += group.bytes();
        }
        assertThat(live).hasSizeLessThan(12);
      }
    }
    assertThat(rewritten).isBetween(written, 10 * written);
  }
}

package dev.windrow.services.clustering;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.rewrite.Layout;
import dev.windrow.services.plan.Skip;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class DepthPlanningTest {
  private static final String PREFIX = "hoodie.clustering.plan.strategy.";
  private static final String DEPTH = ClusteringSettings.MAX_DEPTH.key();
  private static final int FILE_ROWS = 200;
  private static final int KEYS = 50_000;

  private final Random random = new Random(1);
  private final ModelPartition partition = new ModelPartition();
  private final Map<String, String> settings =
      new HashMap<>(
          Map.of(
              PREFIX + "sort.columns", "x",
              PREFIX + "target.file.max.bytes", "" + FILE_ROWS * ModelPartition.ROW_BYTES,
              PREFIX + "small.file.limit", "" + FILE_ROWS * ModelPartition.ROW_BYTES * 3 / 10));
  private int axes = 1;

  @ParameterizedTest
  @CsvSource({"LINEAR,1,2.5,6.5", "LINEAR,2,2,9.5", "LINEAR,2,4,4", "HILBERT,1,2.5,7"})
  void fiftyRoundsStayWithinTheDepth(
      Layout layout, int filesOfARound, double depth, double mostRewrites) {
    use(layout);
    settings.put(DEPTH, "" + depth);

    for (int round = 0; round < 50; round++) {
      writeSmallFiles(filesOfARound);
      assertThat(partition.cluster(settings).continues()).isFalse();
      assertThat(partition.depth()).as("round %d", round).isLessThanOrEqualTo(depth);
    }

    assertThat(partition.plan(settings).groups()).isEmpty();
    assertThat((double) partition.rewrittenRows / partition.writtenRows)
        .isBetween(2.0, mostRewrites);
  }

  @Test
  void noFooterIsReadWhileThereAreFewRuns() {
    for (int round = 0; round < 2; round++) {
      writeSmallFiles(4);
      partition.cluster(settings);
    }

    assertThat(partition.rewrittenRows).isEqualTo(partition.writtenRows);
    assertThat(partition.footersRead).isZero();
  }

  @Test
  void filesThatFollowOneAnotherAreNeitherSampledNorRewritten() {
    IntStream.range(0, 40).forEach(file -> partition.write(rows(FILE_ROWS, file * 100, 110)));

    assertThat(partition.plan(settings).groups()).isEmpty();
    assertThat(partition.filesSampled).isZero();
  }

  @Test
  void onlyTheStretchThatIsDeepIsRewritten() {
    IntStream.range(0, 10).forEach(file -> partition.write(rows(FILE_ROWS, file * 100, 100)));
    List<FileSlice> deep =
        Stream.generate(() -> partition.write(rows(FILE_ROWS, 5000, 1000))).limit(6).toList();

    assertThat(partition.cluster(settings).groups())
        .flatMap(ClusteringGroup::inputs)
        .isNotEmpty()
        .isSubsetOf(deep.stream().map(FileSlice::asInput).toList());
    assertThat(partition.depth()).isLessThanOrEqualTo(2.5);
  }

  @Test
  void aDepthOfZeroNeverLooks() {
    IntStream.range(0, 6).forEach(file -> partition.write(rows(FILE_ROWS, 0, KEYS)));
    settings.put(DEPTH, "0");

    assertThat(partition.plan(settings).groups()).isEmpty();
    assertThat(partition.footersRead).isZero();
  }

  @Test
  void aFileThatAWriterHasClaimedStaysOutAndIsLeftUndone() {
    List<FileSlice> files =
        Stream.generate(() -> partition.write(rows(FILE_ROWS, 0, KEYS))).limit(6).toList();

    PartitionPlanner.Result plan =
        new PartitionPlanner(
                ClusteringPolicy.from(Settings.of(settings)),
                slice -> Optional.of("a write").filter(who -> slice.equals(files.get(0))),
                partition)
            .plan("p", files);

    assertThat(plan.groups())
        .flatMap(ClusteringGroup::inputs)
        .isNotEmpty()
        .doesNotContain(files.get(0).asInput());
    assertThat(plan.skips()).contains(new Skip("p", "1 file: claimed by a write"));
    assertThat(plan.leftUndone()).isTrue();
  }

  @Test
  void groupsOfSmallFilesGetDisjointRanges() {
    List<Integer> starts = new ArrayList<>(IntStream.range(0, 40).boxed().toList());
    Collections.shuffle(starts, random);
    starts.forEach(start -> partition.write(rows(40 + random.nextInt(10), start * 100, 100)));
    settings.put(PREFIX + "max.bytes.per.group", "" + 2 * FILE_ROWS * ModelPartition.ROW_BYTES);

    assertThat(partition.cluster(settings).groups()).hasSizeGreaterThan(3);
    assertThat(partition.depth()).isEqualTo(1);
  }

  @Test
  void groupsKeepToALimitThatIsSetAndFurtherPlansFinishTheWork() {
    IntStream.range(0, 32).forEach(file -> partition.write(rows(FILE_ROWS, 0, KEYS)));
    long limit = 4L * FILE_ROWS * ModelPartition.ROW_BYTES;
    settings.put(PREFIX + "max.bytes.per.group", "" + limit);

    int plans = 0;
    for (boolean continues = true; continues; plans++) {
      PartitionPlanner.Result plan = partition.cluster(settings);
      assertThat(plan.groups()).allMatch(group -> group.bytes() <= limit);
      continues = plan.continues();
    }

    assertThat(plans).isBetween(2, 5);
    assertThat(partition.depth()).isLessThanOrEqualTo(2.5);
  }

  @Test
  void theFullOrderLeavesFilesThatAreInPlace() {
    settings.put(DEPTH, "1");
    partition.write(rows(10 * FILE_ROWS, 0, 10_000));
    partition.cluster(settings);
    partition.write(rows(10, 4_400, 100));

    assertThat(partition.cluster(settings).groups())
        .map(group -> group.inputs().size())
        .containsExactly(2);
    assertThat(partition.depth()).isEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"LINEAR", "HILBERT"})
  void planningComesToAnEndOnAnyPartition(Layout layout) {
    use(layout);
    for (int seed = 0; seed < Integer.getInteger("windrow.depth.seeds", 60); seed++) {
      random.setSeed(seed);
      ModelPartition any = new ModelPartition();
      int fileBytes = FILE_ROWS * ModelPartition.ROW_BYTES;
      String depth = List.of("1", "1.1", "1.5", "2.5").get(seed % 4);
      settings.put(DEPTH, depth);
      settings.put(PREFIX + "small.file.limit", "" + random.nextInt(1, fileBytes + 1));
      settings.put(PREFIX + "max.bytes.per.group", "" + random.nextInt(fileBytes, 8 * fileBytes));
      int keys = random.nextBoolean() ? 12 : KEYS;
      for (int files = random.nextInt(1, 25); files > 0; files--) {
        any.write(
            rows(random.nextInt(4, 2 * FILE_ROWS), random.nextInt(keys), random.nextInt(1, keys)));
      }

      int plans = 0;
      while (!any.cluster(settings).groups().isEmpty()) {
        assertThat(++plans).as("plans of seed %d", seed).isLessThan(20);
      }

      if (depth.equals("1")) {
        assertThat(any.depth()).as("seed %d", seed).isLessThanOrEqualTo(1.05);
      }
    }
  }

  private void use(Layout layout) {
    axes = layout == Layout.LINEAR ? 1 : 2;
    settings.put(PREFIX + "sort.columns", axes == 1 ? "x" : "x,y");
    settings.put(ClusteringSettings.LAYOUT.key(), layout.name());
  }

  private void writeSmallFiles(int fullFiles) {
    IntStream.range(0, 5 * fullFiles)
        .forEach(file -> partition.write(rows(FILE_ROWS / 5, 0, KEYS)));
  }

  private List<int[]> rows(int count, int first, int width) {
    return Stream.generate(() -> random.ints(axes, first, first + width).toArray())
        .limit(count)
        .toList();
  }
}

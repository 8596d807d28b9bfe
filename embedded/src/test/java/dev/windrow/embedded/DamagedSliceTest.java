package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.events.PlanMessage;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.staging.Quarantine;
import dev.windrow.table.TableVersion;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.Scores;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A damaged slice costs only itself, and loses neither its base rows nor its logs. */
class DamagedSliceTest {
  private static final int SLICES = 40;

  @TempDir Path folder;
  private Scores scores;
  private TestTable table;
  private FileSlice victim;

  private void fill(TableVersion version, int slices) {
    scores =
        new ServedScores(
            folder, version, Scores.PLAIN.orderBy("ts"), ClientSettings.TableType.MERGE_ON_READ);
    table = scores.table;
    scores.write(Operation.BULK_INSERT, rows(slices, "%d c%02d 1 x", "1%03d c%02d 1 x"));
    scores.upsert(rows(slices, "%d c%02d 2 y"));
    victim = table.slices().get(0);
  }

  private static String[] rows(int slices, String... formats) {
    return IntStream.range(0, slices)
        .boxed()
        .flatMap(slice -> Stream.of(formats).map(format -> format.formatted(slice, slice)))
        .toArray(String[]::new);
  }

  /** The footer stays whole, so that only an executor meets the damage. Gives the whole bytes. */
  private byte[] damagePages() throws IOException {
    Path file = folder.resolve(victim.asInput().basePath());
    byte[] whole = Files.readAllBytes(file);
    byte[] damaged = whole.clone();
    Arrays.fill(damaged, 4, 200, (byte) 0xff);
    Files.write(file, damaged);
    return whole;
  }

  private List<FileGroupId> uncompacted() {
    return table.slices().stream().filter(FileSlice::hasLogFiles).map(FileSlice::group).toList();
  }

  private void mendAndCompact(byte[] whole, List<String> rows) throws IOException {
    Path file = Files.write(folder.resolve(table.slices().get(0).asInput().basePath()), whole);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    assertThat(scores.read()).containsExactlyInAnyOrderElementsOf(rows);
    Compactions.compact(table);
    assertThat(uncompacted()).isEmpty();
    assertThat(scores.read()).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(table.strayFiles()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"SIX", "NINE"})
  void otherSlicesAreCompactedNowAndLater(TableVersion version) throws IOException {
    fill(version, SLICES);
    List<String> rows = new ArrayList<>(scores.read());
    byte[] whole = damagePages();

    PlanEnded ended = Compactions.compact(table).endings().get(0);

    assertThat(ended.groups()).isEqualTo(new PlanMessage.GroupCounts(SLICES - 1, 1, 1, 0));
    assertThat(ended.summary()).contains(victim.asInput().baseFile(), "Restore that file");
    assertThat(uncompacted()).containsExactly(victim.group());
    assertThat(table.slices().get(0)).isEqualTo(victim);

    scores.upsert("1 c01 3 z");
    rows.replaceAll(row -> row.equals("1 c01 2 y") ? "1 c01 3 z" : row);
    table.clock().pass(Duration.ofDays(2));
    TableServiceRunner.Report later = Compactions.compact(table);
    assertThat(later.endings()).singleElement().matches(plan -> !plan.hasFailure());
    assertThat(later.proposal().skips().get(0).reason())
        .contains("until the damaged file is restored");
    mendAndCompact(whole, rows);
  }

  @ParameterizedTest
  @EnumSource(names = {"SIX", "NINE"})
  void logThatAWriterAddsWhileThePlanIsPendingHidesNoBaseFile(TableVersion version)
      throws IOException {
    fill(version, 3);
    Compactions.plan(table, new Compaction());
    scores.upsert("0 c00 3 attached");
    List<String> rows = scores.read();
    byte[] whole = damagePages();

    List<PlanEnded> endings = Compactions.compact(table).endings();

    assertThat(endings)
        .singleElement()
        .matches(plan -> plan.groups().committed() == 2 && plan.groups().failed() == 1);
    assertThat(uncompacted()).containsExactly(victim.group());
    assertThat(endings.get(0).reason()).contains(table.slices().get(0).asInput().baseFile());
    assertThat(Quarantine.on(table.open())).hasSize(1);
    mendAndCompact(whole, rows);
  }

  @Test
  void planOfNothingButDamageIsTriedThreeTimesAndThenEnds() throws IOException {
    fill(TableVersion.NINE, 1);
    List<String> rows = scores.read();
    byte[] whole = damagePages();

    for (int run = 1; run <= 3; run++) {
      assertThat(Compactions.compact(table).endings())
          .singleElement()
          .matches(PlanEnded::hasFailure);
      assertThat(table.timeline().pendingOwnPlans()).hasSize(run < 3 ? 1 : 0);
    }

    assertThat(new Compaction().newTrigger().evaluate(table.open(), table.timeline()).isDue())
        .isTrue();
    mendAndCompact(whole, rows);
  }

  @Test
  void damagedLogIsNamedAndLeftOutOfThePlan() throws IOException {
    fill(TableVersion.EIGHT, 3);
    String log = victim.asInput().logPaths().get(0);
    Files.write(folder.resolve(log), new byte[] {1, 2, 3});

    TableServiceRunner.Report report = Compactions.compact(table);

    assertThat(report.damage()).singleElement().asString().contains(log);
    assertThat(report.endings()).singleElement().matches(plan -> plan.groups().committed() == 2);
    assertThat(uncompacted()).containsExactly(victim.group());
  }
}

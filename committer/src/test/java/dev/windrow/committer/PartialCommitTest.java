package dev.windrow.committer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.PlanMessage;
import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.PlanMessage.GroupCounts;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.events.ResultMessage;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.plan.PlanLimit;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Rollback;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.SentMessages;
import dev.windrow.testkit.StoppedClock;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A clustering commits the groups that it can, and drops the rest with their files. */
class PartialCommitTest {
  @TempDir Path root;

  private TestTable threeGroups(TableVersion version) {
    return new TestTable(root, version).commits(2, "a", "b", "c");
  }

  private static FileSlice firstOf(TestTable table, String partition) {
    return table.slices().stream()
        .filter(slice -> slice.group().partition().equals(partition))
        .findFirst()
        .orElseThrow();
  }

  private static List<String> partitionsOfFiles(TestTable table) {
    return table.slices().stream().map(slice -> slice.group().partition().substring(5)).toList();
  }

  private static PlanEnded end(TestTable table, InstantTime plan) {
    assertThat(Plans.committer(table).advance(plan)).isInstanceOf(PlanStatus.Ended.class);
    return Plans.committer(table).clearUp(new SentMessages()).get(0);
  }

  @ParameterizedTest
  @CsvSource({"SIX, false", "SIX, true", "NINE, false", "NINE, true"})
  void updateOfOneGroupCostsOnlyThatGroup(TableVersion version, boolean isAfterItsMove) {
    TestTable table = threeGroups(version);
    List<String> rows = table.rows();
    InstantTime plan = Plans.scheduleAndStage(table);
    if (isAfterItsMove) {
      Plans.commitUntilMoved(table, plan);
    }
    FileSlice input = firstOf(table, "city=a");
    table.finishUpdate(input, table.beginUpdate(input));

    PlanEnded ended = end(table, plan);

    assertThat(ended.ending()).isEqualTo(Ending.COMPLETED);
    assertThat(ended.summary())
        .contains("4 files became 2", "2 of 3 groups committed, 1 dropped", input.group().fileId());
    assertThat(ended.groups().wastedBytes()).isGreaterThan(1_000);
    assertThat(ended.hasFailure()).isFalse();
    assertThat(partitionsOfFiles(table)).containsExactly("a", "a", "b", "c");
    Plans.assertAtRest(table, rows);
  }

  @Test
  void droppedGroupStaysDroppedWhenItsWriterRollsBack() {
    TestTable table = threeGroups(TableVersion.NINE);
    List<String> rows = table.rows();
    InstantTime plan = Plans.scheduleAndStage(table);
    Plans.commitUntilMoved(table, plan);
    InstantTime update = table.beginUpdate(firstOf(table, "city=a"));
    Plans.commitUntilMoved(table, plan);
    try (Transaction transaction = Transaction.begin(table.open(), Duration.ZERO)) {
      Rollback.run(transaction, update);
    }

    assertThat(end(table, plan).groups().committed()).isEqualTo(2);
    Plans.assertAtRest(table, rows);
  }

  @Test
  void deadlineCommitsTheGroupsThatAreDone() {
    TestTable table = threeGroups(TableVersion.NINE);
    List<String> rows = table.rows();
    InstantTime plan = Plans.schedule(table);
    Plans.stage(table, plan, group -> group != 1);
    assertThat(Plans.committer(table).advance(plan)).isInstanceOf(PlanStatus.Rewriting.class);

    table.clock().pass(Duration.ofMinutes(121));
    PlanEnded ended = end(table, plan);

    assertThat(ended.groups()).isEqualTo(new GroupCounts(2, 1, 0, 0));
    assertThat(ended.reason()).contains("windrow.plan.deadline");
    assertThat(partitionsOfFiles(table)).containsExactly("a", "b", "b", "c");
    Plans.assertAtRest(table, rows);
    PlanLimit next = PlanLimit.of(new Clustering(), table.open(), table.timeline());
    assertThat(next.groups()).as("half of what the whole deadline was enough for").isEqualTo(1);
  }

  @Test
  void executorThatEndsAfterItsPlanGetsThatAnnouncedNoSecondTime() {
    TestTable table = threeGroups(TableVersion.NINE);
    InstantTime plan = Plans.scheduleAndStage(table);
    end(table, plan);
    new Staging(table.open().storage(), plan).attempt(1, "late").start();

    assertThat(Plans.committer(table).clearUp(new SentMessages())).isEmpty();
    assertThat(table.strayFiles()).isEmpty();
  }

  @Test
  void planThatFailsBesideAWriterCompletesWithNoGroups() {
    TestTable table = threeGroups(TableVersion.NINE);
    InstantTime plan = Plans.schedule(table);
    table.commit("d");
    table.clock().pass(Duration.ofMinutes(121));

    assertThat(end(table, plan).ending()).isEqualTo(Ending.FAILED);
    assertThat(table.timeline().isCompleted(plan)).isTrue();
    assertThat(table.slices()).hasSize(7);
  }

  @Test
  void resultsCostNoRequestUntilTheLastAndAreCountedInTheMeters() {
    TestTable table = threeGroups(TableVersion.NINE);
    InstantTime plan = Plans.schedule(table);
    List<String> requests = new ArrayList<>();
    SimpleMeterRegistry meters = new SimpleMeterRegistry();
    // With the clock stopped no timer falls due, so only messages lead to visits.
    Tables real = table.tables();
    Tables counted =
        new Tables(
            real.settings(),
            location -> {
              requests.add(location);
              return real.storageAt().apply(location);
            },
            new StoppedClock(table.clock().now()),
            real.metadataTable());
    CommitterService service = new CommitterService(counted, new SentMessages(), meters);
    service.handle(new PlanMessage.TableWatched(table.location(), 0));
    service.runDueWork();
    Plans.stage(table, plan, group -> true);
    FileSlice input = firstOf(table, "city=c");
    table.finishUpdate(input, table.beginUpdate(input));

    for (int group = 0; group < 3; group++) {
      requests.clear();
      service.handle(
          new ResultMessage.GroupFinished(
              table.location(), plan, group, "a", "e", 1, 1, 1, List.of()));
      service.runDueWork();
      assertThat(requests.isEmpty()).as("after result %d", group).isEqualTo(group < 2);
    }

    assertThat(table.timeline().isCompleted(plan)).isTrue();
    assertThat(meters.counter(CommitterService.GROUPS_METER, "result", "committed").count())
        .isEqualTo(2);
    assertThat(meters.counter(CommitterService.GROUPS_METER, "result", "dropped").count())
        .isEqualTo(1);
    assertThat(meters.counter(CommitterService.WASTE_METER).count()).isGreaterThan(1_000);
  }
}

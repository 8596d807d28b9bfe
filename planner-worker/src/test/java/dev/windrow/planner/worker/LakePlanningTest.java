package dev.windrow.planner.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.Message;
import dev.windrow.events.PlanMessage;
import dev.windrow.events.RewriteTask;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.testkit.SentMessages;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Planning for several real tables that share one planner's limits. */
class LakePlanningTest {
  private final SentMessages sent = new SentMessages();
  @TempDir Path lake;

  private TestTable due(String name, String... cities) {
    return new TestTable(lake.resolve(name), TableVersion.NINE).commits(4, cities);
  }

  private PlannerService prompted(Tables tables, TestTable... all) {
    PlannerService planner = new PlannerService(tables, sent, new SimpleMeterRegistry());
    for (TestTable table : all) {
      planner.handle(new PlanMessage.TableWatched(table.location(), 0));
      planner.runDueWork();
    }
    return planner;
  }

  private List<String> planned() {
    return sent.of(PlanMessage.PlanScheduled.class).stream()
        .map(plan -> RelativePaths.name(plan.table()))
        .toList();
  }

  @Test
  void neediestWaitingTableIsPlannedOnceTheRunningPlanNeedsNoExecutor() {
    TestTable first = due("first", "a").set("windrow.lake.max.plans", "1");
    TestTable poor = due("poor", "a");
    List<String> untouched = poor.files();
    PlannerService planner = prompted(first.tables(), first, poor, due("rich", "a", "b", "c"));
    first.clock().pass(Duration.ofSeconds(6));
    planner.runDueWork();
    assertThat(planned()).containsExactly("first");
    assertThat(planner.hasDueWork()).isFalse();

    new Staging(first.open().storage(), sent.of(PlanMessage.PlanScheduled.class).get(0).plan())
        .rest("It failed.", 1);
    first.clock().pass(Duration.ofSeconds(6));
    assertThat(planner.hasDueWork()).isTrue();
    planner.runDueWork();
    planner.runDueWork();

    assertThat(planned()).containsExactly("first", "rich");
    assertThat(poor.files()).isEqualTo(untouched);
  }

  @Test
  void plansOfAnEarlierPlannerCountAndAnOperatorsRequestGoesAtOnce() {
    TestTable first = due("first", "a").set("windrow.lake.max.plans", "1");
    prompted(first.tables(), first);
    TestTable asked = due("asked", "a");
    new OperatorRequests(asked.open().storage()).requestClustering(asked.clock().now());

    prompted(first.tables(), first, due("waiting", "a"), asked);

    assertThat(planned()).containsExactly("first", "asked");
  }

  @Test
  void planIsCutToTheLimitOnBytes() {
    TestTable table = due("huge", "a", "b", "c").set("windrow.lake.max.bytes", "1KiB");

    prompted(table.tables(), table);

    assertThat(sent.of(RewriteTask.class)).hasSize(1);
  }

  @Test
  void messageAboutAnObservedTableLeadsToNoWrite() {
    TestTable table =
        due("found", "a")
            .set("windrow.lake.roots", lake.toString())
            .set("windrow.services", "cluster,clean,archive");
    List<String> writes = new ArrayList<>();

    prompted(table.tables((verb, path, hasLanded) -> writes.add(path)).serving(List.of()), table);

    assertThat(writes).isEmpty();
    assertThat(sent.of(Message.class)).isEmpty();
  }
}

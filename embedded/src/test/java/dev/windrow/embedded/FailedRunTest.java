package dev.windrow.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.committer.Committer;
import dev.windrow.committer.PlanStatus;
import dev.windrow.events.PlanMessage;
import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.executor.worker.TaskExecutor;
import dev.windrow.planner.worker.PlannerService;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.staging.FailedGroups;
import dev.windrow.services.staging.Quarantine;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.storage.StorageException;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.HookedStorage;
import dev.windrow.testkit.SentMessages;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rewrites that fail although their files are whole. */
class FailedRunTest {
  enum Fault {
    FULL_DISK("No space left on device"),
    BAD_SETTING("too large for a footer"),
    NO_MEMORY("JAVA_OPTS=-Xmx"),
    NO_STACK("JAVA_OPTS=-Xss"),
    MISSING_LIBRARY("NoClassDefFoundError");

    private final String words;

    Fault(String words) {
      this.words = words;
    }

    HookedStorage.Hook atOutputs() {
      return (verb, path, hasLanded) -> {
        if (path.endsWith(".staged")) {
          switch (this) {
            case FULL_DISK -> throw new StorageException("write", path, new IOException(words));
            case BAD_SETTING -> throw new SettingException("The filter is " + words + ".");
            case NO_MEMORY -> throw new OutOfMemoryError("Java heap space");
            case NO_STACK -> throw new StackOverflowError();
            case MISSING_LIBRARY -> throw new NoClassDefFoundError("org/example/Codec");
          }
        }
      };
    }
  }

  @TempDir Path root;

  private static List<PlanEnded> cluster(TestTable table, Tables tables) {
    return new TableServiceRunner(tables.open(table.location())).run(new Clustering()).endings();
  }

  @ParameterizedTest
  @EnumSource
  void nextRunClustersEveryFile(Fault fault) {
    TestTable table = new TestTable(root, TableVersion.NINE).commits(2, "a", "b");
    List<String> rows = table.rows();

    assertThat(cluster(table, table.tables(fault.atOutputs())))
        .singleElement()
        .matches(plan -> plan.ending() == Ending.FAILED && plan.reason().contains(fault.words));

    assertThat(Quarantine.on(table.open())).isEmpty();
    assertThat(cluster(table, table.tables())).allMatch(plan -> plan.ending() == Ending.COMPLETED);
    assertThat(table.slices()).hasSize(2);
    Steps.assertAtRest(table, rows);
  }

  @ParameterizedTest
  @EnumSource(names = {"FULL_DISK", "NO_STACK"})
  void nextRunCompactsEverySlice(Fault fault) {
    TestTable table = Compactions.withLogs(root, TableVersion.NINE).table;
    List<String> rows = table.rows();

    assertThat(
            new TableServiceRunner(table.tables(fault.atOutputs()).open(table.location()))
                .run(new Compaction())
                .endings())
        .singleElement()
        .matches(plan -> plan.ending() == Ending.FAILED && plan.reason().contains(fault.words));

    Compactions.compact(table);
    assertThat(table.slices()).noneMatch(FileSlice::hasLogFiles);
    Steps.assertAtRest(table, rows);
  }

  @Test
  void strategyThatAnExecutorLacksSetsNothingAside() {
    String strategy = "windrow.clustering.execution.strategy";
    TestTable table = new TestTable(root, TableVersion.NINE).commits(2, "a").set(strategy, "mine");

    Steps.committer(table).advance(Steps.planAndExecute(table));

    assertThat(table.timeline().pendingWrites()).isEmpty();
    assertThat(Quarantine.on(table.open())).isEmpty();
    Steps.cluster(table.set(strategy, "columnar"));
    assertThat(table.slices()).hasSize(1);
  }

  @Test
  void storedNoteOfFormatOnePutsItsFilesLast() {
    TestTable table = new TestTable(root, TableVersion.NINE).commits(2, "a", "b");
    List<String> paths = table.slices().stream().map(slice -> slice.asInput().basePath()).toList();
    table
        .open()
        .storage()
        .createIfAbsent(
            Staging.ROOT + "/failed-groups/7.json",
            "{\"format\": 1, \"plan\": \"7\", \"paths\": [\"%s\", \"%s\"]}"
                .formatted(paths.get(0), paths.get(1))
                .getBytes(UTF_8));

    assertThat(Steps.plan(table).plan().groups())
        .singleElement()
        .matches(group -> group.partition().equals("city=b"));
  }

  @Test
  void noteGoesOnceWritersHaveReplacedAllItsFiles() {
    TestTable table = new TestTable(root, TableVersion.NINE).commits(2, "a");
    cluster(table, table.tables(Fault.FULL_DISK.atOutputs()));

    for (FileSlice slice : table.slices()) {
      Steps.committer(table).sweep();
      assertThat(FailedGroups.on(table.open().storage())).hasSize(1);
      table.finishUpdate(slice, table.beginUpdate(slice));
    }

    Steps.committer(table).sweep();
    assertThat(table.strayFiles()).isEmpty();
  }

  @Test
  void groupsThatAlwaysFailHoldUpNoOtherInACommand() {
    TestTable table = new TestTable(root, TableVersion.NINE).commits(2, "a", "b", "c");
    Tables poisoned = failingIn(table, "city=a", "city=b");

    Stream.of(1, 2, 3)
        .forEach(run -> assertThat(cluster(table, poisoned)).last().matches(PlanEnded::hasFailure));

    assertThat(filesByPartition(table)).isEqualTo(Map.of("city=a", 2, "city=b", 2, "city=c", 1));
    cluster(table, table.tables());
    assertThat(table.slices()).hasSize(3);
  }

  @Test
  @Tag("slow")
  void servicesRetryAFailingGroupEverMoreRarelyAndServeTheRestMeanwhile() {
    TestTable table = new TestTable(root, TableVersion.NINE).commits(4, "a");
    PlannerService planner =
        new PlannerService(table.tables(), new SentMessages(), new SimpleMeterRegistry());
    Tables poisoned = failingIn(table, "city=a");

    serve(table, planner, poisoned, 60);
    assertThat(table.timeline().rollbacks()).hasSizeBetween(7, 10);

    table.commits(4, "b");
    serve(table, planner, poisoned, 2);
    assertThat(filesByPartition(table)).isEqualTo(Map.of("city=a", 4, "city=b", 1));

    table.clock().pass(Duration.ofMinutes(20));
    serve(table, planner, table.tables(), 2);
    assertThat(table.slices()).hasSize(2);
  }

  private static void serve(TestTable table, PlannerService planner, Tables executors, int looks) {
    TaskExecutor executor =
        new TaskExecutor(executors, new SentMessages(), new SimpleMeterRegistry());
    Committer committer = Steps.committer(table);
    for (int look = 0; look < looks; look++) {
      planner.handle(new PlanMessage.TableWatched(table.location(), 0));
      planner.runDueWork();
      for (TimelineInstant plan : table.timeline().pendingOwnPlans()) {
        InstantTime time = plan.time();
        while (committer.advance(time) instanceof PlanStatus.Rewriting rewriting) {
          rewriting.unattended().forEach(group -> executor.handle(group.task()));
        }
        committer.clearUp(new SentMessages());
        planner.handle(new PlanMessage.TableWatched(table.location(), 0));
        planner.runDueWork();
      }
      table.clock().pass(Duration.ofSeconds(10));
    }
  }

  private static Map<String, Integer> filesByPartition(TestTable table) {
    return table.slices().stream()
        .collect(toMap(slice -> slice.group().partition(), slice -> 1, Integer::sum));
  }

  /** Tables on which the rewrite of any group in these partitions runs out of memory. */
  private static Tables failingIn(TestTable table, String... partitions) {
    return table.tables(
        (verb, path, hasLanded) -> {
          if (path.endsWith(".staged")) {
            List<String> folders = List.of(path.split("/", -1));
            Plan plan = table.timeline().pendingPlan(new InstantTime(folders.get(2))).orElseThrow();
            if (List.of(partitions)
                .contains(plan.groups().get(Integer.parseInt(folders.get(4))).partition())) {
              throw new OutOfMemoryError("Java heap space");
            }
          }
        });
  }
}

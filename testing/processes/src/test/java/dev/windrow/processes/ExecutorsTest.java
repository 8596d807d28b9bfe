package dev.windrow.processes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.events.PlanMessage;
import dev.windrow.events.Topic;
import dev.windrow.processes.ScriptedRewrite.Cue;
import dev.windrow.server.ServiceHost;
import dev.windrow.server.ServiceRole;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Executors as processes, with the other three services in this JVM. */
class ExecutorsTest {
  @TempDir Path folder;

  private static ServiceHost otherServices(Deployment deployment, Sample... samples) {
    return ServiceHost.start(
        EnumSet.complementOf(EnumSet.of(ServiceRole.EXECUTOR)),
        Tables.onRealStorage(deployment.settings(), new HudiMetadataTable()),
        Stream.of(samples).map(sample -> sample.table().location()).toList(),
        SharedBroker.address(),
        message -> {});
  }

  private static Running executor(Deployment deployment) throws IOException {
    return deployment.start("executor", "--kafka", SharedBroker.address());
  }

  @Test
  void taskThatOutlastsManyPollIntervalsIsDoneOnceThoughAnExecutorJoins() throws Exception {
    try (Deployment deployment =
            new Deployment(folder, "long").set("windrow.kafka.max.poll.interval.ms", "2000");
        Topics topics = new Topics(SharedBroker.address(), deployment)) {
      Sample sample = deployment.sample("t").cue(Cue.SLOW).makeDue();
      try (ServiceHost others = otherServices(deployment, sample)) {
        executor(deployment);
        sample.awaitAttempt();

        executor(deployment);
        topics.awaitMembers("executor", 2);
        Thread.sleep(6000);
        topics.awaitMembers("executor", 2);
        sample.release(Cue.SLOW);

        sample.awaitClustered();
        assertThat(sample.attempts()).isOne();
      }
    }
  }

  @Test
  void planWaitsForItsFailedTaskAndAReplayOfEveryMessageChangesNothing() throws Exception {
    try (Deployment deployment = new Deployment(folder, "replay");
        Topics topics = new Topics(SharedBroker.address(), deployment)) {
      Sample sample = new Sample(folder.resolve("t"), TableVersion.SIX, "a", "b", "c", "d", "e");
      sample.cue(Cue.FAILING_ONCE).makeDue();
      try (ServiceHost others = otherServices(deployment, sample)) {
        executor(deployment);
        sample.awaitClustered();
        List<String> files = sample.table().files();

        for (Topic topic : List.of(Topic.PLANS, Topic.TASKS, Topic.RESULTS)) {
          topics.produce(topic, topics.values(topic));
        }
        topics.awaitConsumed("executor", Topic.TASKS);
        topics.awaitConsumed("committer", Topic.RESULTS);

        sample.awaitClustered();
        assertThat(sample.attempts()).isEqualTo(6);
        assertThat(sample.table().files()).isEqualTo(files);
      }
    }
  }

  @Test
  void executorStoppedInMidTaskExitsCleanlyAndAnotherDoesTheTask() throws Exception {
    try (Deployment deployment =
        new Deployment(folder, "stopped").set("windrow.task.max.attempts", "1")) {
      Sample sample = deployment.sample("t").cue(Cue.SLOW).makeDue();
      try (ServiceHost others = otherServices(deployment, sample)) {
        Running first = executor(deployment);
        sample.awaitAttempt();

        first.assertStopsCleanly();
        sample.release(Cue.SLOW);
        executor(deployment);

        sample.awaitClustered();
      }
    }
  }

  @Test
  void taskThatKillsItsExecutorsIsGivenUpAndOtherWorkIsServed() throws Exception {
    try (Deployment deployment =
            new Deployment(folder, "fatal")
                .set("windrow.task.max.attempts", "2")
                .set("windrow.topic.partitions", "1");
        Topics topics = new Topics(SharedBroker.address(), deployment)) {
      Sample fatal = deployment.sample("fatal").cue(Cue.FATAL).makeDue();
      Sample behind = deployment.sample("behind");
      List<String> rows = fatal.table().rows();
      try (ServiceHost others = otherServices(deployment, fatal, behind)) {
        executor(deployment).assertExitsWith(137);
        // A second plan of that table would kill the survivor too.
        new OperatorRequests(fatal.table().open().storage()).pause(Instant.now());
        behind.makeDue();
        executor(deployment).assertExitsWith(137);

        Running survivor = executor(deployment);

        behind.awaitClustered();
        Waiting.untilAsserted(
            () ->
                assertThat(topics.read(Topic.PLANS, PlanMessage.PlanEnded.class))
                    .anyMatch(
                        ended ->
                            ended.ending() == PlanMessage.Ending.FAILED
                                && ended.reason().contains("died")));
        survivor.assertStopsCleanly();
      }
      assertThat(fatal.attempts()).isEqualTo(2);
      assertThat(fatal.table().timeline().pendingWrites()).isEmpty();
      assertThat(fatal.table().rows()).containsExactlyInAnyOrderElementsOf(rows);
    }
  }
}

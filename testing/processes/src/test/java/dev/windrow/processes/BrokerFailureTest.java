package dev.windrow.processes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.PlanMessage;
import dev.windrow.events.Topic;
import dev.windrow.processes.ScriptedRewrite.Cue;
import dev.windrow.table.TableVersion;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.common.TopicPartitionInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokerFailureTest {
  @TempDir Path folder;

  @Test
  void servicesOutliveABrokerThatIsKilledAndStartedAgain() throws Exception {
    try (Deployment deployment =
        new Deployment(folder, "restart").unset("windrow.kafka.session.timeout.ms")) {
      Path data = folder.resolve("events");
      Running broker = deployment.start("broker", "--port", 0, "--data-dir", data);
      Sample busy = deployment.sample("busy").cue(Cue.SLOW).makeDue();
      Sample later = deployment.sample("later");
      String port =
          broker.awaitLog("listening on").log().replaceAll("(?s).*127.0.0.1:(\\d+).*", "$1");
      String address = "127.0.0.1:" + port;
      Running services = deployment.set("windrow.broker.wait", "5s").run(address, busy, later);
      try (Topics topics = new Topics(address, deployment)) {
        busy.awaitAttempt();
        topics.awaitConsumed("committer", Topic.PLANS);

        broker.kill();
        busy.release(Cue.SLOW);
        later.makeDue();
        Waiting.until("the plan completes without Kafka", () -> busy.table().slices().size() == 1);
        services.awaitLog("did not answer");
        broker = deployment.start("broker", "--port", port, "--data-dir", data);
        for (Sample sample : List.of(busy, later)) {
          sample.awaitClustered();
          topics.awaitPublished(sample);
          Waiting.untilAsserted(
              () ->
                  assertThat(topics.read(Topic.PLANS, PlanMessage.PlanEnded.class))
                      .anyMatch(
                          ended ->
                              ended.table().equals(sample.table().location())
                                  && ended.ending() == PlanMessage.Ending.COMPLETED));
        }
      }
      broker.assertStopsCleanly();
      services.assertStopsCleanly();
    }
  }

  @Test
  @Tag("thorough")
  void runResumesAfterItIsKilledTogetherWithItsBroker() throws Exception {
    try (Deployment deployment =
        new Deployment(folder, "embedded").unset("windrow.kafka.session.timeout.ms")) {
      Sample sample = deployment.sample("t").cue(Cue.SLOW).makeDue();
      List<Object> flags =
          List.of("--table", sample.root(), "--data-dir", folder.resolve("events"));
      Running first = deployment.start("run", flags);
      sample.awaitAttempt();
      first.kill();
      sample.release(Cue.SLOW);

      long killed = System.nanoTime();
      Running second = deployment.start("run", flags);

      sample.awaitClustered();
      System.out.printf("The run resumed in %.1f s.%n", (System.nanoTime() - killed) / 1e9);
      second.assertStopsCleanly();
    }
  }

  @Test
  @Tag("thorough")
  void planOutlivesTheLeaderOfItsTasksAmongThreeBrokers() throws Exception {
    try (ReplicatedBrokers brokers = new ReplicatedBrokers(folder.resolve("brokers"));
        Deployment deployment =
            new Deployment(folder, "replicated")
                .unset("windrow.kafka.session.timeout.ms")
                .set("windrow.topic.partitions", "1")
                .set("windrow.topic.replication.factor", "3");
        Topics topics = new Topics(brokers.address(), deployment)) {
      Sample busy =
          new Sample(folder.resolve("busy"), TableVersion.NINE, "a", "b", "c", "d")
              .cue(Cue.SLOW)
              .makeDue();
      Sample later = deployment.sample("later");
      Running services = deployment.run(brokers.address(), busy, later);
      busy.awaitAttempt();
      String tasks = topics.name(Topic.TASKS);
      TopicPartitionInfo partition =
          topics
              .admin()
              .describeTopics(List.of(tasks))
              .allTopicNames()
              .get()
              .get(tasks)
              .partitions()
              .get(0);
      assertThat(partition.replicas()).hasSize(3);

      brokers.kill(partition.leader().id());
      busy.release(Cue.SLOW);
      later.makeDue();

      for (Sample sample : List.of(busy, later)) {
        sample.awaitClustered();
        topics.awaitPublished(sample);
      }
      assertThat(busy.attempts()).as("no group was rewritten twice").isEqualTo(4);
      services.assertStopsCleanly();
    }
  }
}

package dev.windrow.processes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.events.TimelineMessage;
import dev.windrow.events.Topic;
import dev.windrow.events.kafka.KafkaCluster;
import dev.windrow.processes.ScriptedRewrite.Cue;
import dev.windrow.table.settings.Settings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopicsTest {
  @TempDir Path folder;

  @Test
  void topicsErasedUnderRunningServicesComeBackAndTheAuditLogAdmitsItsLoss() throws Exception {
    try (Deployment deployment = new Deployment(folder, "erased");
        Topics topics = new Topics(SharedBroker.address(), deployment)) {
      Sample sample = deployment.sample("t").cue(Cue.SLOW).makeDue();
      Sample later = deployment.sample("later");
      Running services = deployment.run(SharedBroker.address(), sample, later);
      sample.awaitAttempt();
      topics.awaitPublished(sample);

      // Paused, so that the audit log is surely made again as a broker would make it on demand.
      services.signal("STOP");
      topics.admin().deleteTopics(topics.names()).all().get();
      topics
          .admin()
          .createTopics(List.of(new NewTopic(topics.name(Topic.TIMELINE), 1, (short) 1)))
          .all()
          .get();
      services.signal("CONT");
      services.awaitLog("Restored the topics");
      sample.release(Cue.SLOW);

      for (Sample each : List.of(sample, later.makeDue())) {
        each.awaitClustered();
        topics.awaitPublished(each);
      }
      assertAsWindrowMakesThem(topics);
      assertThat(gaps(topics)).hasSize(2).allMatch(gap -> gap.contains("was deleted"));

      Map<TopicPartition, RecordsToDelete> everything = new HashMap<>();
      for (int part = 0; part < 3; part++) {
        everything.put(
            new TopicPartition(topics.name(Topic.TIMELINE), part),
            RecordsToDelete.beforeOffset(-1));
      }
      topics.admin().deleteRecords(everything).all().get();

      topics.awaitPublished(sample);
      assertThat(gaps(topics)).isNotEmpty().allMatch(gap -> gap.contains("has lost its first"));
      services.assertStopsCleanly();
    }
  }

  @Test
  void pendingPlanIsFinishedAfterEveryProcessTopicAndOffsetIsLost() throws Exception {
    try (Deployment deployment = new Deployment(folder, "lost");
        Topics topics = new Topics(SharedBroker.address(), deployment)) {
      Sample sample = deployment.sample("t").cue(Cue.SLOW).makeDue();
      Running first = deployment.run(SharedBroker.address(), sample);
      sample.awaitAttempt();
      topics.awaitMembers("committer", 1);
      first.kill();
      sample.release(Cue.SLOW);
      for (String service : List.of("planner", "executor", "committer")) {
        topics.awaitMembers(service, 0);
        topics.admin().deleteConsumerGroups(List.of(topics.group(service))).all().get();
      }
      topics.admin().deleteTopics(topics.names()).all().get();

      deployment
          .start("run", "--until-idle", "--kafka", SharedBroker.address(), "--table", sample.root())
          .assertExitsWith(0);

      sample.awaitClustered();
      assertAsWindrowMakesThem(topics);
      assertThat(topics.published(sample)).isEqualTo(sample.timelineNames());
    }
  }

  @Test
  void auditLogThatWouldLoseEventsIsRefusedWithTheRemedy() throws Exception {
    try (Deployment deployment = new Deployment(folder, "unsafe");
        Topics topics = new Topics(SharedBroker.address(), deployment)) {
      Map<String, String> unsafe =
          Map.of(
              "retention.bytes", "1000000",
              "cleanup.policy", "compact,delete",
              "max.message.bytes", "100000",
              "unclean.leader.election.enable", "true");
      topics
          .admin()
          .createTopics(
              List.of(new NewTopic(topics.name(Topic.TIMELINE), 1, (short) 1).configs(unsafe)))
          .all()
          .get();

      String log =
          deployment.start("planner", "--kafka", SharedBroker.address()).assertExitsWith(1);

      assertThat(log.lines())
          .singleElement()
          .asString()
          .contains("retention.ms=604800000 deletes old events")
          .endsWith(
              "--alter --topic unsafe.timeline --add-config retention.ms=-1,retention.bytes=-1,"
                  + "cleanup.policy=delete,max.message.bytes=1048588,unclean.leader.election.enable=false");
    }
  }

  @Test
  void replicationFactorIsAskedOfTheBroker() {
    Settings settings =
        Settings.of(
            Map.of("windrow.topic.prefix", "replicas.", "windrow.topic.replication.factor", "4"));

    assertThatThrownBy(() -> KafkaCluster.connect(SharedBroker.address(), settings))
        .hasMessageContaining("Lower windrow.topic.replication.factor");
  }

  private static List<String> gaps(Topics topics) {
    return topics.read(Topic.TIMELINE, TimelineMessage.TimelineGap.class).stream()
        .map(TimelineMessage.TimelineGap::reason)
        .toList();
  }

  private static void assertAsWindrowMakesThem(Topics topics) throws Exception {
    for (Topic topic : Topic.values()) {
      assertThat(topics.partitions(topic)).as(topic.name()).isEqualTo(3);
    }
    assertThat(List.of("retention.ms", "retention.bytes", "cleanup.policy"))
        .map(topics.auditLogSettings()::get)
        .map(ConfigEntry::value)
        .containsExactly("-1", "-1", "delete");
  }
}

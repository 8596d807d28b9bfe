package dev.windrow.processes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.MessageCodec;
import dev.windrow.events.PlanMessage;
import dev.windrow.events.Topic;
import dev.windrow.timeline.WatchedLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LakeTest {
  private static final String LOCK =
      "hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.FileSystemBasedLockProvider";

  @TempDir Path folder;

  private Deployment deployment(String name) throws IOException {
    return new Deployment(folder, name).set("windrow.lake.scan.interval", "500ms");
  }

  @Test
  void lakeIsObservedUntilItsFileNamesTheLockAndFollowsNewAndDroppedTables() throws Exception {
    try (Deployment deployment = deployment("lake");
        Topics topics = new Topics(SharedBroker.address(), deployment)) {
      Sample orders = deployment.sample("lake/sales/orders").makeDue();
      Sample logs = deployment.sample("lake/logs").makeDue();
      Sample scratch = deployment.sample("lake/sales/tmp").makeDue();
      List<String> before = List.copyOf(orders.table().files());
      List<List<String>> others = List.of(logs.table().files(), scratch.table().files());
      Path own = Files.createFile(folder.resolve("own.properties"));
      Running run =
          deployment.start(
              "run",
              "--kafka",
              SharedBroker.address(),
              "--lake",
              folder.resolve("lake"),
              "--exclude",
              "tmp",
              "--config",
              own);
      run.awaitLog("Found 2 tables");
      // A worker refuses by itself, whoever names the table to it.
      topics.produce(
          Topic.PLANS,
          Stream.of(orders, logs, scratch)
              .map(
                  sample ->
                      MessageCodec.encode(
                          new PlanMessage.TableWatched(sample.table().location(), 0)))
              .toList());
      topics.awaitConsumed("planner", Topic.PLANS);
      topics.awaitConsumed("committer", Topic.PLANS);
      assertThat(orders.table().files()).isEqualTo(before);

      Files.writeString(own, "windrow.table.sales/*." + LOCK);
      orders.awaitClustered();
      Sample later = deployment.sample("lake/sales/later").makeDue();
      later.awaitClustered();
      topics.awaitPublished(later);
      Files.move(orders.root(), folder.resolve("dropped"));
      run.awaitLog("Let go of file:" + orders.root());

      run.assertStopsCleanly();
      assertThat(List.of(logs.table().files(), scratch.table().files())).isEqualTo(others);
      assertThat(topics.published(logs)).isEmpty();
      assertThat(orders.root()).doesNotExist();
    }
  }

  @Test
  void twoTimelineServicesShareALakeAndEachTakesOverFromTheOther() throws Exception {
    try (Deployment deployment =
            deployment("shared").set("hoodie.write.lock.provider", LOCK.split("=", -1)[1]);
        Topics topics = new Topics(SharedBroker.address(), deployment)) {
      List<Sample> samples =
          IntStream.range(0, 6).mapToObj(index -> deployment.sample("lake/t" + index)).toList();
      Object[] command = {
        "timeline-service", "--kafka", SharedBroker.address(), "--lake", folder.resolve("lake")
      };
      Running first = deployment.start(command);
      Running second = deployment.start(command);
      Waiting.until("the lake's group exists", () -> lakeGroup(topics).isPresent());
      String group = lakeGroup(topics).orElseThrow();
      topics.awaitMembers(group, 2);
      commitAndAwait(samples, topics);

      first.signal("STOP");
      commitAndAwait(samples, topics);
      first.signal("CONT");
      topics.awaitMembers(group, 2);
      commitAndAwait(samples, topics);
      second.kill();
      commitAndAwait(samples, topics);

      first.assertStopsCleanly();
      for (Sample sample : samples) {
        assertThat(topics.published(sample))
            .containsExactlyInAnyOrderElementsOf(sample.timelineNames());
      }
    }
  }

  private static void commitAndAwait(List<Sample> samples, Topics topics) {
    samples.forEach(sample -> sample.table().commit("a"));
    samples.forEach(topics::awaitPublished);
  }

  private static Optional<String> lakeGroup(Topics topics) throws Exception {
    return topics.admin().listGroups().all().get().stream()
        .map(GroupListing::groupId)
        .filter(group -> group.startsWith(topics.group(WatchedLake.GROUP_PREFIX)))
        .map(group -> group.substring(topics.group("").length()))
        .findFirst();
  }
}

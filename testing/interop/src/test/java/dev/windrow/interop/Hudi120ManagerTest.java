package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stock writer with Hudi's table service manager enabled, beside a running Windrow. */
class Hudi120ManagerTest {
  private static final String ACTIONS = "hoodie.table.service.manager.actions=";

  /** What the writers and Windrow both get, as in docs/tables.md. */
  private static final List<String> SHARED =
      List.of(
          "hoodie.table.service.manager.enabled=true",
          "hoodie.write.concurrency.mode=optimistic_concurrency_control",
          "hoodie.clean.failed.writes.policy=LAZY",
          "hoodie.write.lock.conflict.resolution.strategy=org.apache.hudi.client.transaction.PreferWriterConflictResolutionStrategy",
          "hoodie.clustering.updates.strategy=org.apache.hudi.client.clustering.update.strategy.SparkAllowUpdateStrategy",
          "hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.FileSystemBasedLockProvider",
          "hoodie.write.lock.wait_time_ms_between_retry=100",
          "hoodie.write.lock.client.wait_time_ms_between_retry=100",
          "hoodie.write.lock.client.num_retries=600",
          "hoodie.clean.commits.retained=1");

  private static final String[] CLUSTER_NOW = {
    "hoodie.clustering.inline=true", "hoodie.clustering.inline.max.commits=1"
  };

  @TempDir Path folder;

  @Test
  void windrowRunsWhatIsHandedOverAndLeavesTheRestToTheWriter() throws Exception {
    int port = Ports.free(1).get(0);
    HudiTable handing = create("handing", "mor", "clustering,clean");
    HudiTable keeping = create("keeping", "cow", "clean");
    Process windrow = startWindrow(port, handing, keeping);
    try {
      Rides.addBatches(handing, 0, 1);
      Rides.addBatches(keeping, 0, 1);
      await()
          .atMost(Duration.ofMinutes(2))
          .ignoreExceptions()
          .until(() -> meters(port).contains("windrow_"));

      Rides.upsert(handing, 1, 2, "hoodie.compact.inline.max.delta.commits=1");
      assertRunByWindrow(handing, "commit");
      handing.bulkInsert(
          Rides.rows(2, "range(100, 200, 1, 1)")
              + " where id % 7 = 0 union all "
              + Rides.rows(1, "range(100, 200, 1, 1)")
              + " where id % 7 > 0",
          CLUSTER_NOW);
      assertRunByWindrow(handing, "replacecommit");
      Rides.assertEachKeyOnce(handing, 2, 2);

      List<String> uncleaned = handing.files().baseFiles();
      Rides.upsert(handing, 2, 3, "hoodie.clean.automatic=true");
      awaitNothingPending(handing);
      assertThat(handing.files().completed("clean")).hasSize(1);
      assertThat(handing.files().baseFiles()).hasSizeLessThan(uncleaned.size());
      Rides.assertEachKeyOnce(handing, 2, 3);

      keeping.bulkInsert(Rides.rows(1, "range(100, 200, 1, 1)"), CLUSTER_NOW);
      assertThat(keeping.files().completed("replacecommit")).hasSize(1);
      assertThat(keeping.files().completed("rollback")).isEmpty();
      assertThat(keeping.folder().resolve(".hoodie/.windrow")).doesNotExist();
      Rides.assertEachKeyOnce(keeping, 2, 1);

      assertThat(meters(port))
          .containsPattern("windrow_planner_plans_total.* 2\\.0")
          .containsPattern("windrow_committer_cleaned_files_total.* [1-9]");

      // This is why the docs keep compaction out of the list. No request leaves the writer.
      assertThatThrownBy(
              () ->
                  Rides.upsert(
                      handing,
                      1,
                      5,
                      ACTIONS + "compaction",
                      "hoodie.table.service.manager.deploy.extra.params=none"))
          .hasMessageContaining("There's no default value for this config");
    } finally {
      windrow.destroyForcibly().waitFor();
    }
  }

  private HudiTable create(String name, String type, String actions) throws Exception {
    List<String> settings = new ArrayList<>(SHARED);
    settings.addAll(
        List.of(
            ACTIONS + actions,
            "hoodie.compact.inline=false",
            "hoodie.compact.schedule.inline=" + type.equals("mor"),
            "hoodie.compact.inline.max.delta.commits=1000",
            "hoodie.clean.automatic=false"));
    return Rides.create(
        Hudi.shared(HudiRelease.V1_2_0),
        folder.resolve(name),
        type,
        settings.toArray(String[]::new));
  }

  /** Windrow's own triggers never fire, so every plan is one of Hudi's. */
  private Process startWindrow(int port, HudiTable handing, HudiTable keeping) throws IOException {
    List<String> settings = new ArrayList<>(SHARED);
    settings.addAll(
        List.of(
            ACTIONS + "clustering,clean",
            "windrow.table.%s.%sclean"
                .formatted(keeping.files().property("hoodie.table.name"), ACTIONS),
            "windrow.timeline.poll.interval=100ms",
            "windrow.http.port=" + port,
            "windrow.topic.partitions=1",
            "hoodie.compact.schedule.inline=true",
            "hoodie.compact.inline.max.delta.commits=1000",
            "hoodie.clustering.async.max.commits=1000"));
    Path file = Files.write(folder.resolve("windrow.properties"), settings);
    ProcessBuilder command =
        new ProcessBuilder(
            Project.root().resolve("windrow").toString(),
            "run",
            "--table=" + handing.folder(),
            "--table=" + keeping.folder(),
            "--data-dir=" + folder.resolve("broker"),
            "--config=" + file);
    command
        .environment()
        .putAll(Map.of("WINDROW_NO_BUILD", "1", "JAVA_OPTS", "-XX:TieredStopAtLevel=1"));
    return command
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("windrow.log").toFile())
        .start();
  }

  /** Checks that an action completed once, from a plan of Hudi's, by a commit of Windrow's. */
  private void assertRunByWindrow(HudiTable table, String action) throws IOException {
    awaitNothingPending(table);
    assertThat(table.files().completed(action)).hasSize(1);
    Timeline timeline =
        Tables.onRealStorage(Settings.DEFAULTS, new HudiMetadataTable())
            .open(table.folder().toString())
            .readTimeline();
    TimelineInstant instant =
        timeline
            .write(new InstantTime(TableFiles.timeOf(table.files().completed(action).get(0))))
            .orElseThrow();

    assertThat(timeline.bytes(instant.file(State.REQUESTED).orElseThrow()).orElseThrow())
        .asString()
        .doesNotContain("windrow.format");
    assertThat(timeline.metadata(instant).extra()).containsKey("windrow.format");
  }

  private void awaitNothingPending(HudiTable table) {
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(
            () ->
                assertThat(table.files().pending())
                    .as(Files.readString(folder.resolve("windrow.log")))
                    .isEmpty());
  }

  private static String meters(int port) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:%d/metrics".formatted(port))).build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();
  }
}

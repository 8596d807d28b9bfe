package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.services.clustering.BucketResize;
import dev.windrow.table.timeline.InstantTime;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Buckets split and merge beside Hudi's writers, and by Hudi's own plans. */
abstract class ResizeContract extends StreamingTables {
  /** A live run has at least so many writes, and as many resizes. */
  private static final int WRITES = Integer.getInteger("windrow.live.resizes", 3);

  private static final int MOST_WRITES = 120;

  ResizeContract(HudiRelease release) {
    super(release);
  }

  /**
   * Hudi logs the update to the old bucket and to a new one, which is then dropped with its group.
   */
  @Test
  void planOfHudisCommitsAroundADualWrite() throws Exception {
    SharedTable table = table("MERGE_ON_READ", Payload.PLAIN, 1, both(RINGS, List.of(SPLIT)));
    table.hudiUpserts(
        changes.next(),
        "hoodie.clustering.schedule.inline=true",
        "hoodie.clustering.inline.max.commits=1",
        "hoodie.clustering.async.max.commits=1");
    InstantTime plan = new InstantTime(table.hudi.files().pending().iterator().next());
    int keys = table.readByWindrow().size();
    ObjectNode update =
        new ChangeStream(Payload.PLAIN).next().get(0).put("id", "key-new").put("ts", 9);
    table.hudiUpserts(
        List.of(update),
        "hoodie.clustering.updates.strategy=org.apache.hudi.client.clustering.update.strategy.SparkConsistentBucketDuplicateUpdateStrategy");
    List<String> rows = table.assertBothRead();
    assertThat(rows).hasSize(keys + 1);

    TableServiceRunner runner = new TableServiceRunner(table.open());
    assertThatThrownBy(() -> runner.cancel(plan, false))
        .hasMessageContaining("logged rows to its new buckets");
    assertThat(runner.run(new BucketResize()).endings())
        .singleElement()
        .satisfies(
            ended ->
                assertThat(List.of(ended.groups().committed(), ended.groups().dropped()))
                    .containsExactly(5, 1));

    table.assertHudiStillReads(rows);
    table.clean();
    table.assertBothUpsertAlike(changes.next(), folder.resolve("twin"));
  }

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void noWriteFailsOrIsLostWhileBucketsSplitAndMerge() throws Exception {
    SharedTable first = table("MERGE_ON_READ", Payload.PLAIN, 1, RINGS);
    try (LocalZooKeeper zooKeeper = new LocalZooKeeper(folder.resolve("zookeeper"))) {
      String[] lock =
          zooKeeper.lockSettings("ZookeeperBasedLockProvider").entrySet().stream()
              .map(setting -> "--set=" + setting)
              .toArray(String[]::new);
      List<String> advice = Advice.lines(first.hudi.folder(), lock);
      SharedTable table = first.with(advice);
      Map<String, Long> acknowledged = new TreeMap<>();
      List<ObjectNode> rows = new ChangeStream(Payload.PLAIN).next();
      rows.forEach(row -> acknowledged.put(row.get("id").asText(), row.get("ts").asLong()));
      AtomicBoolean isOver = new AtomicBoolean();
      AtomicInteger resizes = new AtomicInteger();
      FutureTask<Void> resizing =
          new FutureTask<>(() -> resizeUntil(isOver, table, advice, resizes), null);
      new Thread(resizing, "resizing").start();
      int writes = 0;
      try {
        for (;
            (writes < WRITES || resizes.get() < WRITES)
                && writes < MOST_WRITES
                && !resizing.isDone();
            writes++) {
          ObjectNode update = rows.get(writes).put("ts", 10 + writes);
          List<ObjectNode> batch = List.of(update, update.deepCopy().put("id", "new-" + writes));
          table.hudiUpserts(batch);
          batch.forEach(row -> acknowledged.put(row.get("id").asText(), row.get("ts").asLong()));
        }
      } finally {
        isOver.set(true);
        resizing.get();
      }
      assertThat(writes).as("writes before enough resizes").isLessThan(MOST_WRITES);
      System.out.printf(
          "Hudi %s: %d resizes beside %d writes%n", release.number(), resizes.get(), writes);

      // A row in the wrong bucket shows when its key is written again.
      List<ObjectNode> again = rows.stream().map(row -> row.put("ts", 100)).toList();
      assertReads(table, acknowledged);
      table.hudiUpserts(again);
      again.forEach(row -> acknowledged.put(row.get("id").asText(), 100L));
      assertReads(table, acknowledged);
    }
  }

  /** Splits and merges in turn, and counts the plans that committed a group. */
  private static void resizeUntil(
      AtomicBoolean isOver, SharedTable table, List<String> advice, AtomicInteger resizes) {
    while (!isOver.get()) {
      List<String> aim = List.of(resizes.get() % 2 == 0 ? SPLIT : MERGE);
      if (new TableServiceRunner(table.open(both(advice, aim).toArray(String[]::new)))
          .run(new BucketResize()).endings().stream()
              .anyMatch(plan -> plan.groups().committed() > 0)) {
        resizes.incrementAndGet();
      }
    }
  }

  private static void assertReads(SharedTable table, Map<String, Long> acknowledged)
      throws IOException {
    for (String listing : Snapshot.BOTH_LISTINGS) {
      assertThat(table.hudi.query("select id, ts from $table", listing))
          .as(listing)
          .map(row -> Map.entry(row.get("id").asText(), row.get("ts").asLong()))
          .containsExactlyInAnyOrderElementsOf(acknowledged.entrySet());
    }
  }
}

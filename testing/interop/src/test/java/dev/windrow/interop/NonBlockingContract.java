package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Writers that check no conflicts, and whose commits overlap each other and a compaction. */
abstract class NonBlockingContract extends StreamingTables {
  private static final List<String> NON_BLOCKING =
      both(
          BUCKETS,
          List.of(
              "hoodie.write.concurrency.mode=NON_BLOCKING_CONCURRENCY_CONTROL",
              "hoodie.clean.failed.writes.policy=LAZY",
              "hoodie.table.type=MERGE_ON_READ",
              "hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.InProcessLockProvider"));

  NonBlockingContract(HudiRelease release) {
    super(release);
  }

  /** Takes back the completion of Hudi's last write, and returns a step that completes it anew. */
  private static Callable<Path> suspendLastWrite(SharedTable table) throws IOException {
    List<String> writes = table.hudi.files().completed("deltacommit");
    Path completed = table.hudi.files().timelineFolder().resolve(writes.get(writes.size() - 1));
    byte[] content = Files.readAllBytes(completed);
    InstantTime time = new InstantTime(TableFiles.timeOf(completed.getFileName().toString()));
    Files.delete(completed);
    return () -> {
      try (Transaction transaction = Transaction.begin(table.open(), Duration.ofMinutes(1))) {
        InstantFile late =
            InstantFile.completed(
                time, Action.DELTA_COMMIT, Optional.of(transaction.newInstantTime()));
        return Files.write(completed.resolveSibling(late.name()), content);
      }
    };
  }

  @Test
  void writeThatOutlastsAnotherAndACompactionJoinsTheNewSlice() throws Exception {
    SharedTable table = table("MERGE_ON_READ", Payload.PLAIN, 2, NON_BLOCKING);
    Callable<Path> slowWrite = suspendLastWrite(table);
    table.hudiUpserts(changes.next());
    List<String> before = table.assertBothRead();

    table.run(new Compaction());
    slowWrite.call();
    table.clean();

    List<String> after = table.assertBothRead();
    assertThat(after).isNotEqualTo(before);
    table.run(new Compaction());
    table.clean();
    table.assertHudiStillReads(after);
    table.assertBothUpsertAlike(changes.next(), folder.resolve("twin"));
  }

  @Tag("thorough")
  @Test
  void bucketWhoseFirstLogIsPendingKeepsTheRowsOfBothWrites() throws Exception {
    SharedTable table = table("MERGE_ON_READ", Payload.PLAIN, 0, NON_BLOCKING);
    List<ObjectNode> rows = changes.next();
    table.hudiUpserts(
        rows.stream().filter(row -> row.get("city").asText().equals("oslo")).toList());
    List<ObjectNode> lima =
        rows.stream().filter(row -> row.get("city").asText().equals("lima")).toList();
    table.hudiUpserts(lima.subList(0, 30));
    Callable<Path> slowWrite = suspendLastWrite(table);
    table.hudiUpserts(lima.subList(30, lima.size()));
    assertThat(table.assertBothRead()).hasSize(rows.size() - 30);

    table.run(new Compaction());
    slowWrite.call();
    table.clean();

    assertThat(table.assertBothRead()).hasSize(rows.size());
  }

  @Tag("thorough")
  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void twoLiveWritersLoseNoRowBesideCompactionAndCleaning() throws Exception {
    try (LocalZooKeeper zooKeeper = new LocalZooKeeper(folder.resolve("zookeeper"));
        Hudi second = Hudi.withHadoop(release, Map.of())) {
      List<String> lock =
          zooKeeper.lockSettings("ZookeeperBasedLockProvider").entrySet().stream()
              .map(Object::toString)
              .toList();
      SharedTable first = table("MERGE_ON_READ", Payload.PLAIN, 1, both(NON_BLOCKING, lock));
      ObjectNode model = changes.next().get(0).put("_hoodie_is_deleted", false);
      int rows = first.readByWindrow().size();
      List<FutureTask<Void>> writers = new ArrayList<>();
      for (SharedTable table : List.of(first, first.in(second))) {
        String name = "writer" + writers.size();
        writers.add(
            new FutureTask<>(
                () -> {
                  for (int write = 0; write < 5; write++) {
                    String prefix = name + "-" + write + "-";
                    table.hudiUpserts(
                        IntStream.range(0, 10)
                            .mapToObj(row -> model.deepCopy().put("id", prefix + row))
                            .toList());
                  }
                  return null;
                }));
        new Thread(writers.get(writers.size() - 1), name).start();
      }
      String[] settings =
          both(lock, List.of("hoodie.clean.commits.retained=1")).toArray(String[]::new);
      while (!writers.stream().allMatch(FutureTask::isDone)) {
        new TableServiceRunner(first.open(settings)).run(new Compaction());
        new TableServiceRunner(first.open(settings)).clean();
        Thread.sleep(2_000);
      }
      for (FutureTask<Void> writer : writers) {
        writer.get();
      }
      assertThat(first.hudi.files().completed("commit")).hasSizeGreaterThan(1);
      first.assertHudiStillReads(first.assertBothRead());
      assertThat(first.readByWindrow()).hasSize(rows + 100);
    }
  }
}

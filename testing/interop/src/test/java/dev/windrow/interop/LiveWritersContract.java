package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Hudi inserts and upserts without a pause, set up only by {@code doctor}'s lines, while Windrow
 * sorts after every commit and is killed. It goes on until each has happened, and for {@code
 * -Dwindrow.live.seconds} at least. {@code -Dwindrow.live.lock} is {@code zookeeper} or {@code
 * file}.
 */
abstract class LiveWritersContract {
  private static final int SECONDS = Integer.getInteger("windrow.live.seconds", 0);

  /** How often the run must show each thing that it is there to test. */
  private static final int AT_LEAST = Math.max(1, SECONDS / 100);

  private static final List<String> WINDROWS_SETTINGS =
      List.of(
          "windrow.lease=5s",
          "hoodie.clustering.async.max.commits=1",
          "hoodie.clustering.plan.strategy.sort.columns=rider",
          "hoodie.compact.inline.max.delta.commits=2");

  private static final int WRITES_BETWEEN_READS = 25;
  private static final Duration OVERTIME = Duration.ofMinutes(10);

  private final HudiRelease release;

  @TempDir Path folder;

  LiveWritersContract(HudiRelease release) {
    this.release = release;
  }

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void noWriteToACopyOnWriteTableFailsOrIsLost() throws Exception {
    race("cow");
  }

  @Test
  @Tag("thorough")
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void noWriteToAMergeOnReadTableFailsOrIsLost() throws Exception {
    race("mor");
  }

  private void race(String type) throws Exception {
    long seed = Long.getLong("windrow.live.seed", System.nanoTime());
    System.out.println("Seed " + seed);
    Hudi hudi = Hudi.shared(release);
    Path root = Rides.create(hudi, folder.resolve("rides"), type).folder();
    try (LocalZooKeeper zooKeeper = new LocalZooKeeper(folder.resolve("zookeeper"))) {
      List<String> settings = Advice.lines(root, lockFlags(zooKeeper));
      Path file =
          Files.write(
              folder.resolve("writer.properties"),
              Stream.concat(settings.stream(), WINDROWS_SETTINGS.stream()).toList());
      LiveWriter writer =
          new LiveWriter(new HudiTable(hudi, root, settings.toArray(String[]::new)), seed);
      writer.writeOnce();
      Killer killer = new Killer(new TableFiles(root), file, seed);

      race(writer, killer);
      writer.assertHudiReadsWhatItAcknowledged();
      // The first run may only end a plan whose groups the last writes have updated.
      WindrowCli.run("cluster", root, "--config", file);
      WindrowCli.succeed("cluster", root, "--config", file);

      assertThat(new TableFiles(root).pending()).isEmpty();
      writer.assertHudiReadsWhatItAcknowledged();
      System.out.printf("Hudi %s, %s: %s; %s%n", release.number(), type, writer, killer);
    }
  }

  private static void race(LiveWriter writer, Killer killer) throws Exception {
    Instant end = Instant.now().plusSeconds(SECONDS);
    FutureTask<Void> killing = new FutureTask<>(killer);
    new Thread(killing, "killer").start();
    try {
      while (!killing.isDone() && (Instant.now().isBefore(end) || !isEnough(writer, killer))) {
        assertThat(Instant.now()).as("%s; %s", writer, killer).isBefore(end.plus(OVERTIME));
        writer.writeOnce();
        if (writer.commits() % WRITES_BETWEEN_READS == 0) {
          writer.assertHudiReadsWhatItAcknowledged();
        }
      }
    } finally {
      killer.stop();
      killing.get();
    }
    assertThat(isEnough(writer, killer)).as("%s; %s", writer, killer).isTrue();
  }

  private static boolean isEnough(LiveWriter writer, Killer killer) {
    return IntStream.of(writer.upserts(), killer.clusterings(), killer.killsInPlans())
        .allMatch(count -> count >= AT_LEAST);
  }

  private static String[] lockFlags(LocalZooKeeper zooKeeper) {
    return zooKeeper.lockSettings("ZookeeperBasedLockProvider").entrySet().stream()
        .filter(setting -> !System.getProperty("windrow.live.lock", "zookeeper").equals("file"))
        .map(setting -> "--set=" + setting.getKey() + "=" + setting.getValue())
        .toArray(String[]::new);
  }
}

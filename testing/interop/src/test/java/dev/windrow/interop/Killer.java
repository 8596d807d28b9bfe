package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.CommitNotes;
import dev.windrow.table.timeline.InstantFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Starts Windrow again and again beside a writer, and kills it at random points of its plans. */
final class Killer implements Callable<Void> {
  /** A process is killed within its first plan, or after it has had time for several. */
  private static final List<Integer> LONGEST_REPRIEVES_MILLIS = List.of(4_000, 40_000);

  /** The limit for a process that finds nothing to plan. */
  private static final int LONGEST_LIFE_SECONDS = 45;

  private final TableFiles table;
  private final Path settings;
  private final Random random;
  private final Map<String, CommitNotes> clusterings = new ConcurrentHashMap<>();
  private final AtomicInteger kills = new AtomicInteger();
  private final AtomicInteger killsInPlans = new AtomicInteger();
  private volatile boolean stopping;
  private int lives;

  Killer(TableFiles table, Path settings, long seed) {
    this.table = table;
    this.settings = settings;
    this.random = new Random(seed);
  }

  @Override
  public Void call() throws IOException, InterruptedException {
    while (!stopping) {
      live();
    }
    return null;
  }

  /** One process of the services, or now and then a command. */
  private void live() throws IOException, InterruptedException {
    boolean isService = random.nextInt(4) > 0;
    long reprieve =
        TimeUnit.MILLISECONDS.toNanos(random.nextInt(LONGEST_REPRIEVES_MILLIS.get(lives++ % 2)));
    Set<String> before = planFiles();
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(LONGEST_LIFE_SECONDS);
    long[] deadline = {end};
    BooleanSupplier isTime =
        () -> {
          if (deadline[0] == end && !planFiles().equals(before)) {
            deadline[0] = System.nanoTime() + reprieve;
          }
          return stopping || System.nanoTime() > deadline[0];
        };
    CommandResult outcome =
        isService
            ? WindrowCli.runUnless(
                isTime,
                "run",
                "--table",
                table.folder(),
                "--config",
                settings,
                "--data-dir",
                settings.resolveSibling("events"))
            : WindrowCli.runUnless(isTime, "cluster", table.folder(), "--config", settings);
    System.out.printf(
        "%s %s: status %d%n%s",
        Instant.now(), isService ? "run" : "cluster", outcome.status(), outcome.errors());
    if (outcome.wasKilled() && !stopping) {
      kills.incrementAndGet();
      killsInPlans.addAndGet(hasPendingPlan() ? 1 : 0);
    }
    assertThat(outcome.errors()).doesNotContain("a fault in Windrow");
    noteEndings();
  }

  private void noteEndings() throws IOException {
    for (String name : table.completed("replacecommit")) {
      if (!clusterings.containsKey(name)) {
        try {
          byte[] bytes = Files.readAllBytes(table.timelineFolder().resolve(name));
          CommitMetadata commit = CommitCodec.decode(InstantFile.parse(name).orElseThrow(), bytes);
          clusterings.put(name, CommitNotes.of(commit).orElseThrow());
        } catch (NoSuchFileException archived) {
          return;
        }
      }
    }
  }

  private boolean hasPendingPlan() throws IOException {
    Set<String> pending = table.pending();
    return planFiles().stream().map(TableFiles::timeOf).anyMatch(pending::contains);
  }

  private Set<String> planFiles() {
    try {
      return table.timeline().stream()
          .filter(name -> name.contains(".replacecommit") || name.contains(".clustering"))
          .collect(Collectors.toSet());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  void stop() {
    stopping = true;
  }

  /** Those that replaced files. */
  int clusterings() {
    return (int) clusterings.values().stream().filter(done -> done.committedGroups() > 0).count();
  }

  int killsInPlans() {
    return killsInPlans.get();
  }

  @Override
  public String toString() {
    return "%d clusterings and %d with no groups, %d groups committed, %d dropped, %d kills, %d of them with a plan pending"
        .formatted(
            clusterings(),
            clusterings.size() - clusterings(),
            clusterings.values().stream().mapToInt(CommitNotes::committedGroups).sum(),
            clusterings.values().stream().mapToInt(CommitNotes::droppedGroups).sum(),
            kills.get(),
            killsInPlans());
  }
}

package dev.windrow.simulation;

import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;

/**
 * Checks that Windrow fails no writer. It may roll back only a write that has long been silent,
 * whatever its clock says. Nor may its commit leave an earlier write pending without a heartbeat
 * file, because Hudi's default writer could never roll that back. And a writer with the settings of
 * {@code doctor} must pass Hudi's checks against every instant of Windrow's.
 */
final class WriterCheck implements Disk.Observer {
  private final World world;
  private final Map<InstantTime, Long> requestedAt = new HashMap<>();

  private final Set<InstantTime> windrowsPlans = new HashSet<>();
  private final List<Completion> completions = new ArrayList<>();
  private final IdentityHashMap<Disk.Content, Long> draftedAt = new IdentityHashMap<>();
  private InstantTime hudisLatest = new InstantTime("0");

  /**
   * A plan that Windrow completed.
   *
   * @param dated the completion time, as Hudi reads it
   * @param lastLook from when until when a write could begin unseen by the committer's last check
   */
  private record Completion(
      InstantTime plan,
      InstantTime dated,
      boolean isCompaction,
      Set<FileGroupId> groups,
      LongPredicate lastLook) {}

  WriterCheck(World world) {
    this.world = world;
  }

  @Override
  public void changed(String path, boolean exists) {
    if (exists && path.contains("/draft-")) {
      draftedAt.putIfAbsent(world.disk.content(path), world.scheduler.now());
    }
    InstantFile file = world.instantFileAt(path).orElse(null);
    if (file == null || !exists) {
      return;
    }
    boolean isRequest = file.state() == State.REQUESTED;
    if (world.author.isEmpty()) {
      hudisLatest = Collections.max(List.of(hudisLatest, file.time()));
      if (isRequest && !world.reader.allPendingPlans().containsKey(file.time())) {
        requestedAt.put(file.time(), world.scheduler.now());
      }
    } else if (isRequest && file.action() == Action.ROLLBACK) {
      world.reader.rollbacks().stream()
          .filter(rollback -> rollback.time().equals(file.time()))
          .forEach(rollback -> rollsBack(rollback.target()));
    } else if (file.state() == State.COMPLETED && file.action().writesData()) {
      completed(file.time());
      noteCompletion(file, world.disk.content(path));
    } else if (isRequest) {
      windrowsPlans.add(file.time());
    }
  }

  /** Hudi 0.15 cannot begin a write behind a pending compaction. Nor can two share a time. */
  boolean mayBegin(InstantTime write) {
    List<InstantTime> ahead =
        world.reader.pendingCompactions(Action.COMPACTION).keySet().stream()
            .filter(plan -> !world.version.hasSecondLayout() && plan.isAfter(write))
            .toList();
    // A plan's time has to be above those of the other writers, however close they are.
    InstantTime margin =
        InstantTime.of(write.toDateTime().orElseThrow().minus(Duration.ofMillis(50)));
    world.scheduler.require(
        ahead.stream().noneMatch(windrowsPlans::contains)
            || hudisLatest.isAfter(margin)
            || world.weather.stepsClockBack()
            || world.clockOffsetMillis != 0,
        "A write could not begin behind a compaction.",
        write);
    return ahead.isEmpty() && world.reader.filesOf(write).isEmpty();
  }

  /** Applies Hudi's PreferWriterConflictResolutionStrategy to a write that is about to commit. */
  boolean refuses(InstantTime write, FileGroupId group, Set<InstantTime> plansAtStart) {
    List<Completion> conflicts =
        completions.stream()
            .filter(done -> done.dated().isAfter(write) || plansAtStart.contains(done.plan()))
            .filter(done -> done.groups().contains(group))
            .filter(done -> !done.isCompaction() || done.plan().isAfter(write))
            .toList();
    long requested = requestedAt.get(write);
    boolean seemedDead = world.scheduler.now() - requested >= World.STALLED_MILLIS;
    // In the calm a busy process lets nobody else run, which can hold a request up past the margin.
    boolean outlastedMargin =
        world.requestLagMillis > 0
            && write
                .toDateTime()
                .orElseThrow()
                .toInstant(ZoneOffset.UTC)
                .isBefore(World.START.plusMillis(requested - world.requestLagMillis));
    for (Completion done : conflicts) {
      world.scheduler.require(
          done.lastLook().test(requested)
              || seemedDead
              || outlastedMargin
              || world.clockOffsetMillis != 0,
          "A writer failed because of a plan.",
          write + " and " + done.plan());
    }
    return !conflicts.isEmpty();
  }

  private void noteCompletion(InstantFile file, Disk.Content content) {
    CommitMetadata commit = world.reader.metadata(file);
    Set<FileGroupId> groups = new HashSet<>(commit.replaced());
    commit.writeStats().forEach(stat -> groups.add(stat.group()));
    InstantTime modified =
        InstantTime.of(
            LocalDateTime.ofInstant(Instant.ofEpochMilli(content.modified), ZoneOffset.UTC));
    long from = draftedAt.getOrDefault(content, 0L);
    long to = world.scheduler.now();
    completions.add(
        new Completion(
            file.time(),
            file.completion().orElse(modified),
            world.reader.isCompaction(file.time()),
            groups,
            at -> at >= from && at <= to));
  }

  private void rollsBack(InstantTime write) {
    world.scheduler.require(
        !requestedAt.containsKey(write)
            || world.scheduler.now() - requestedAt.get(write) >= World.STALLED_MILLIS,
        "A running write was rolled back.",
        write);
  }

  private void completed(InstantTime commit) {
    Set<InstantTime> plans = world.reader.allPendingPlans().keySet();
    for (InstantFile write : world.reader.pending()) {
      if (write.action().writesData()
          && write.time().isBefore(commit)
          && !plans.contains(write.time())) {
        world.note("table", "PASSES A PENDING WRITE", write);
        world.scheduler.require(
            world.disk.exists(".hoodie/.heartbeat/" + write.time()),
            "A commit passed a pending write that has no heartbeat.",
            write);
      }
    }
  }
}

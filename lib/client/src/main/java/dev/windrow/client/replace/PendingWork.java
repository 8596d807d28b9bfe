package dev.windrow.client.replace;

import static java.util.stream.Collectors.toSet;

import dev.windrow.table.Table;
import dev.windrow.table.maintenance.FailedWriteCleaner;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.ReplaceRequest;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.transaction.StalledWriteDetector;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The pending instants of a timeline, by the partitions that they work in. */
final class PendingWork {
  private final List<InstantTime> failedWrites;
  private final List<InstantTime> ownDrops = new ArrayList<>();
  private final Set<InstantTime> liveWrites = new HashSet<>();
  private final Set<InstantTime> hudisPlans = new HashSet<>();
  private final Map<String, List<InstantTime>> clusterings = new HashMap<>();
  private final Map<String, String> obstacles = new HashMap<>();
  private Optional<String> obstacleEverywhere = Optional.empty();

  PendingWork(Table table, Timeline timeline, Optional<InstantTime> own) {
    failedWrites =
        FailedWriteCleaner.on(table, timeline).stream().map(TimelineInstant::time).toList();
    for (TimelineInstant instant : timeline.pendingWrites()) {
      Optional<Plan> plan = timeline.plan(instant);
      if (plan.isPresent()) {
        addPlan(table, instant, plan.get());
      } else if (isOwnDrop(timeline, instant)) {
        ownDrops.add(instant.time());
      } else if (!own.equals(Optional.of(instant.time()))
          && !failedWrites.contains(instant.time())) {
        addWrite(table, timeline, instant);
      }
    }
  }

  List<InstantTime> failedWrites() {
    return failedWrites;
  }

  List<InstantTime> ownDrops() {
    return ownDrops;
  }

  List<InstantTime> clusteringsIn(String partition) {
    return clusterings.getOrDefault(partition, List.of());
  }

  boolean isHudis(InstantTime plan) {
    return hudisPlans.contains(plan);
  }

  /** Says why a partition with these slices cannot be replaced now, and what ends that. */
  Optional<String> obstacleIn(String partition, List<FileSlice> slices) {
    return Optional.ofNullable(obstacles.get(partition))
        .or(
            () ->
                slices.stream()
                    .flatMap(slice -> slice.unfinishedWrite().stream())
                    .filter(liveWrites::contains)
                    .findFirst()
                    .map(PendingWork::isWriting))
        .or(() -> obstacleEverywhere);
  }

  /**
   * A write that has not named a partition needs no waiting for. If it goes on to change a replaced
   * group it fails its own check, and otherwise it simply comes after the replacement. But Hudi's
   * default writer, which is known by having no heartbeat, makes no such check.
   */
  private void addWrite(Table table, Timeline timeline, TimelineInstant write) {
    liveWrites.add(write.time());
    if (write.state() == State.INFLIGHT) {
      timeline
          .metadata(write)
          .writeStats()
          .forEach(
              stat -> obstacles.putIfAbsent(stat.group().partition(), isWriting(write.time())));
    }
    if (new Heartbeat(table.storage(), write.time()).lastSignOfLife().isEmpty()) {
      obstacleEverywhere =
          Optional.of(
              "the pending write %s has no heartbeat, so it checks no conflicts and could lose rows. Let it finish, or undo it with windrow rollback"
                  .formatted(write.time()));
    }
  }

  /** Windrow's committer leaves out replaced groups. Hudi would bring their rows back. */
  private void addPlan(Table table, TimelineInstant instant, Plan plan) {
    InstantTime time = instant.time();
    boolean isHudis = plan.notes().isEmpty() || new Markers(table.storage(), time).writtenByHudi();
    boolean isClustering = plan.kind() == Plan.Kind.CLUSTERING;
    boolean blocks =
        isHudis
            && (!isClustering
                || (instant.state() == State.INFLIGHT
                    && StalledWriteDetector.describe(table, instant).isEmpty()));
    if (isHudis) {
      hudisPlans.add(time);
    }
    for (String partition :
        plan.inputs().stream().map(input -> input.group().partition()).collect(toSet())) {
      if (isClustering) {
        clusterings.computeIfAbsent(partition, first -> new ArrayList<>()).add(time);
      }
      if (blocks) {
        obstacles.putIfAbsent(
            partition,
            isClustering
                ? "a Hudi writer may be running clustering %s there. Let it finish, or stop that writer and use windrow cancel --force"
                    .formatted(time)
                : "Hudi's %s %s is pending there. Let it finish, or run it with windrow compact"
                    .formatted(plan.kind().label(), time));
      }
    }
  }

  private static boolean isOwnDrop(Timeline timeline, TimelineInstant instant) {
    return instant.action() == Action.REPLACE_COMMIT
        && instant
            .file(State.REQUESTED)
            .flatMap(file -> timeline.decode(file, ReplaceRequest::ownOperation))
            .equals(Optional.of(ReplaceRequest.DROP));
  }

  private static String isWriting(InstantTime write) {
    return "the pending write %s is changing it. Try again once that has ended".formatted(write);
  }
}

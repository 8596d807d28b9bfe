package dev.windrow.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.services.staging.DroppedGroup;
import dev.windrow.services.staging.Manifest;
import dev.windrow.services.staging.PlanOutcome;
import dev.windrow.services.staging.Staging;
import dev.windrow.services.staging.Winners;
import dev.windrow.table.codec.NoteFiles;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Holds each change by Windrow against the commit protocol. The protocol's checks back each other
 * up, so a breach shows here long before it costs a row.
 */
final class ProtocolCheck implements Disk.Observer {
  private static final String LOCK = ".hoodie/lock";
  private static final String MARKERS = ".hoodie/.temp";

  private final World world;
  private final Reader reader;
  private final HousekeepingCheck housekeeping;
  private final Set<String> doomed = new HashSet<>();
  private final Set<InstantTime> completed = new HashSet<>();
  private final Set<InstantTime> planned = new HashSet<>();
  private final Map<InstantTime, PlanOutcome> lastOutcomes = new HashMap<>();
  private final Set<InstantTime> everCommitting = new HashSet<>();
  private final Set<Actor> decidedWithoutLock = new HashSet<>();
  private Optional<Actor> lockHolder = Optional.empty();

  ProtocolCheck(World world, HousekeepingCheck housekeeping) {
    this.housekeeping = housekeeping;
    this.world = world;
    this.reader = world.reader;
  }

  /** An operator has been told that the plan is cancelled. */
  void cancelled(InstantTime plan) {
    require(!completed.contains(plan), "A cancelled plan had completed.", plan);
    require(!reader.isCompaction(plan), "A compaction was cancelled.", plan);
    doomed.add(folderOf(plan));
  }

  @Override
  public void changed(String path, boolean exists) {
    if (path.equals(LOCK)) {
      lockHolder = exists ? world.author : Optional.empty();
      lockHolder.ifPresent(decidedWithoutLock::remove);
    }
    if (world.author.isEmpty() || housekeeping.covers(path, exists)) {
      return;
    }
    try {
      require(!world.weather.lacksAtomicCreate(), "Storage that should be refused changed.", path);
      if (world.author.get().toString().startsWith("executor")) {
        require(path.contains("/attempts/"), "An executor wrote outside its attempt.", path);
      }
      Optional<InstantFile> instant = world.instantFileAt(path);
      if (instant.filter(file -> reader.isCompaction(file.time()) && !exists).isPresent()) {
        return; // The compaction check judges those.
      }
      if (instant.isPresent() && exists) {
        published(instant.get(), world.disk.content(path));
      } else if (instant.isPresent()) {
        removed(instant.get());
      } else if (exists) {
        created(path);
      } else if (path.endsWith("/manifest.json")
          && decidedWithoutLock.contains(world.author.get())) {
        require(
            !reader.pendingPlans().containsKey(planOf(path)),
            "Files are deleted on an outcome that the lock's holder may not have seen.",
            path);
      } else if (path.endsWith("/winners.json")) {
        require(
            !reader.allPendingPlans().containsKey(planOf(path)),
            "A pending plan lost its winners.",
            path);
      }
    } catch (RuntimeException unreadable) {
      world.scheduler.fail(new AssertionError("Cannot make sense of " + path, unreadable));
    }
  }

  private void created(String path) {
    String folder = RelativePaths.parent(path);
    if (path.startsWith(MARKERS)) {
      require(
          path.endsWith(".marker.CREATE") || path.endsWith(".marker.APPEND"),
          "A foreign file lies among the markers.",
          path);
    } else if (path.endsWith(".staged")) {
      require(!world.disk.exists(folder + "/manifest.json"), "The manifest was not last.", path);
    } else if (path.contains("/outcome-") && holdsLock()) {
      InstantTime plan = planOf(path);
      require(!completed.contains(plan), "A completed plan got another outcome.", path);
      noteOutcome(plan, path);
      if (!new String(world.disk.content(path).bytes, UTF_8).contains("\"COMMIT\"")) {
        doomed.add(RelativePaths.parent(path));
        require(
            !reader.pendingPlans().containsKey(plan) || !isForAWriter(lastOutcomes.get(plan)),
            "A clustering is withdrawn for a writer, who may be reading its plan.",
            path);
      }
    } else if (path.contains("/outcome-")) {
      decidedWithoutLock.add(world.author.orElseThrow());
    } else if (path.endsWith(".parquet")) {
      moved(path, Reader.instantOf(path));
    }
  }

  private void moved(String path, InstantTime plan) {
    if (!reader.allPendingPlans().containsKey(plan) || reader.hasRollbackOf(plan)) {
      return; // A late file, which the end of the run must find swept.
    }
    require(reader.has(plan, State.INFLIGHT), "A file came before the inflight file.", path);
    require(
        world.disk.exists(MARKERS + "/" + plan + "/" + path + ".marker.CREATE"),
        "A file came before its marker.",
        path);
    require(winnersOf(plan).contains(path), "A file is no winner's.", path);
  }

  private void published(InstantFile file, Disk.Content content) {
    InstantTime time = file.time();
    require(content.isWhole, "An instant file appeared before it was whole.", file);
    if (file.action() == Action.ROLLBACK) {
      for (RollbackPlan rollback : reader.rollbacks()) {
        require(
            !rollback.time().equals(time) || !completed.contains(rollback.target()),
            "A completed plan is rolled back.",
            file);
      }
      return;
    }
    switch (file.state()) {
      case REQUESTED -> requested(time);
      case INFLIGHT -> require(reader.has(time, State.REQUESTED), "Inflight with no plan.", file);
      case COMPLETED -> {
        if (!reader.isCompaction(time)) {
          world.note(
              "table", file.action() == Action.DELTA_COMMIT ? "LOGS MERGED" : "CLUSTERED", time);
        }
        require(completed.add(time), "A plan completed twice.", file);
        require(reader.has(time, State.INFLIGHT), "A plan completed without being inflight.", file);
        require(
            !doomed.contains(folderOf(time))
                && (reader.isCompaction(time) || !reader.hasRollbackOf(time)),
            "A plan completed after its rollback was decided.",
            file);
        require(
            reader.metadata(file).writeStats().stream()
                .map(WriteStat::path)
                .sorted()
                .toList()
                .equals(pathsOf(committedBy(time))),
            "A commit does not list the winners that its outcome keeps.",
            file);
        noteDrops(time);
      }
    }
  }

  private void requested(InstantTime time) {
    require(planned.add(time), "Two plans had one instant time.", time);
    Set<FileGroupId> claimed = new HashSet<>();
    for (List<ClusteringGroup.Input> inputs : reader.allPendingPlans().values()) {
      inputs.forEach(
          input -> require(claimed.add(input.group()), "A group is in two plans.", input));
    }
    if (holdsLock()) {
      List<String> live = reader.live().stream().map(Reader.Version::path).toList();
      for (ClusteringGroup.Input input : reader.allPendingPlans().get(time)) {
        require(live.contains(input.basePath()), "A plan's input is not live.", input);
      }
    }
  }

  private void removed(InstantFile file) {
    InstantTime time = file.time();
    world.note("table", "WITHDRAWN", file);
    require(!completed.contains(time), "A completed plan lost a file.", file);
    require(!world.listing.has(time), "The metadata table still has a removed plan.", file);
    require(
        file.state() != State.REQUESTED || !reader.has(time, State.INFLIGHT),
        "A plan went before its inflight file.",
        file);
    if (!world.weather.movesByCopy()) {
      require(
          reader.versions().stream().noneMatch(version -> version.instant().equals(time)),
          "A plan went before its files.",
          file);
      // A committer moves files only after an outcome of its own, and none follows a rollback's.
      require(
          !everCommitting.contains(time)
              || world.disk.below(Staging.ROOT + "/" + time).stream()
                  .noneMatch(winnersStaged(time)::contains),
          "A plan went while its files could still be moved.",
          file);
    }
  }

  private void noteOutcome(InstantTime plan, String path) {
    PlanOutcome outcome = NoteFiles.read(world.disk, path, PlanOutcome.class).orElseThrow();
    String before = RelativePaths.parent(path) + "/outcome-" + (outcome.number() - 1) + ".json";
    List<Integer> dropped = outcome.dropped().stream().map(DroppedGroup::group).toList();
    NoteFiles.read(world.disk, before, PlanOutcome.class).stream()
        .flatMap(last -> last.dropped().stream())
        .forEach(
            group ->
                require(
                    dropped.contains(group.group()), "A dropped group is taken up again.", path));
    lastOutcomes.put(plan, outcome);
    if (!outcome.rollsBack()) {
      everCommitting.add(plan);
    }
  }

  private static boolean isForAWriter(PlanOutcome rollback) {
    return rollback.reason().startsWith("A writer has updated");
  }

  private void noteDrops(InstantTime plan) {
    Staging staging = new Staging(world.disk, plan).current();
    List<DroppedGroup> dropped = lastOutcomes.get(plan).dropped();
    dropped.forEach(group -> world.note("table", "DROPPED FOR " + group.cause(), plan));
    List<Manifest> committed = committedBy(plan);
    for (Manifest winner : staging.winners().orElseThrow().winners()) {
      String staged = staging.attempt(winner.group(), winner.attempt()).stagedPath(0);
      require(
          committed.contains(winner) || !world.disk.exists(staged),
          "A dropped file can still be moved.",
          staged);
    }
    if (!dropped.isEmpty()) {
      world.note("table", committed.isEmpty() ? "EMPTY COMMIT" : "PARTIAL COMMIT", plan);
    }
    staging
        .winners()
        .orElseThrow()
        .copied()
        .forEach(group -> world.note("table", "SLICE COPIED", plan));
  }

  private List<String> winnersStaged(InstantTime plan) {
    Staging staging = new Staging(world.disk, plan);
    return staging.winners().map(Winners::winners).orElse(List.of()).stream()
        .map(manifest -> staging.attempt(manifest.group(), manifest.attempt()).stagedPath(0))
        .toList();
  }

  private List<String> winnersOf(InstantTime plan) {
    return pathsOf(
        new Staging(world.disk, plan).current().winners().map(Winners::winners).orElse(List.of()));
  }

  /** The winners that the plan's last outcome by a holder of the lock has not dropped. */
  private List<Manifest> committedBy(InstantTime plan) {
    Staging round = new Staging(world.disk, plan).current();
    return lastOutcomes.get(plan).committed(round.winners().orElseThrow().winners());
  }

  private static List<String> pathsOf(List<Manifest> manifests) {
    return manifests.stream()
        .flatMap(manifest -> manifest.files().stream())
        .map(WriteStat::path)
        .sorted()
        .toList();
  }

  private static InstantTime planOf(String stagingFile) {
    return new InstantTime(
        stagingFile.substring(Staging.ROOT.length() + 1).replaceFirst("/.*", ""));
  }

  /** Where the outcomes of a plan's present round lie. */
  private String folderOf(InstantTime plan) {
    int round = new Staging(world.disk, plan).current().round();
    return Staging.ROOT + "/" + plan + (round == 0 ? "" : "/round-" + round);
  }

  private boolean holdsLock() {
    return lockHolder.equals(world.author);
  }

  private void require(boolean holds, String violation, Object detail) {
    world.scheduler.require(holds, violation, detail);
  }
}

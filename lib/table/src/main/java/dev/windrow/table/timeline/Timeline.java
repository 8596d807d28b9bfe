package dev.windrow.table.timeline;

import static java.util.stream.Collectors.toSet;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.ClusteringCodec;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.CompactionCodec;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.metadata.RollbackCodec;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.metadata.UndoNotes;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.storage.Storage;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable listing of the active timeline, which reads files on demand. Not thread-safe. */
public final class Timeline {
  private static final LargeFileCache<CommitMetadata> LARGE_COMMITS = new LargeFileCache<>();
  private static final LargeFileCache<Optional<? extends Plan>> LARGE_PLANS =
      new LargeFileCache<>();

  private static final long LARGEST_FETCHED_AHEAD = 256 << 10;

  private final Storage storage;
  private final String folder;
  private final Function<InstantTime, Optional<PlanNotes>> adoptions;
  private final Function<InstantFile, Optional<byte[]>> archive;
  private final List<TimelineInstant> instants;
  private final NavigableMap<InstantTime, TimelineInstant> writes = new TreeMap<>();
  private final Optional<InstantTime> start;
  private final Predicate<InstantTime> isHidden;
  private final Map<InstantFile, CommitMetadata> commits = new HashMap<>();
  private final Map<InstantFile, Optional<Plan>> plans = new HashMap<>();
  private final Map<TimelineInstant, Set<FileGroupId>> compactedGroups = new HashMap<>();
  private final Map<InstantFile, Optional<UndoNotes>> undoNotes = new HashMap<>();
  private final Map<Class<?>, Object> indexes = new ConcurrentHashMap<>();
  private @Nullable List<TimelineInstant> pendingWrites;
  private @Nullable List<RollbackPlan> rollbacks;

  private Timeline(
      Storage storage,
      String folder,
      Function<InstantTime, Optional<PlanNotes>> adoptions,
      Function<InstantFile, Optional<byte[]>> archive,
      List<TimelineInstant> instants) {
    this.archive = archive;
    this.isHidden = time -> false;
    this.adoptions = adoptions;
    this.storage = storage;
    this.folder = folder;
    this.instants = instants;
    instants.stream()
        .filter(instant -> instant.action().writesData())
        .forEach(instant -> writes.put(instant.time(), instant));
    Set<InstantTime> savepoints =
        with(Action.SAVEPOINT).stream().map(TimelineInstant::time).collect(toSet());
    // Archival may pass a savepoint, so a saved commit does not show where the archive ends.
    List<InstantTime> completed = completedWrites().stream().map(TimelineInstant::time).toList();
    this.start =
        completed.stream()
            .filter(time -> !savepoints.contains(time))
            .findFirst()
            .or(() -> completed.stream().reduce((first, second) -> second));
  }

  private Timeline(Timeline whole, Predicate<InstantTime> isHidden) {
    this.isHidden = whole.isHidden.or(isHidden);
    this.adoptions = whole.adoptions;
    this.archive = whole.archive;
    this.storage = whole.storage;
    this.folder = whole.folder;
    this.start = whole.start;
    this.instants =
        whole.instants.stream().filter(instant -> !isHidden.test(instant.time())).toList();
    writes.putAll(whole.writes);
    writes.keySet().removeIf(isHidden);
    commits.putAll(whole.commits);
  }

  /** The timeline as a reader of the past sees it: without these instants, archived ones too. */
  public Timeline without(Predicate<InstantTime> isLater) {
    return new Timeline(this, isLater);
  }

  /** Lists a timeline. {@code adoptions} gives Windrow's notes on an adopted plan of Hudi's. */
  public static Timeline read(
      Storage storage, String folder, Function<InstantTime, Optional<PlanNotes>> adoptions) {
    return read(storage, folder, adoptions, file -> Optional.empty());
  }

  /** Also reads from {@code archive} any file that has been archived since the listing. */
  public static Timeline read(
      Storage storage,
      String folder,
      Function<InstantTime, Optional<PlanNotes>> adoptions,
      Function<InstantFile, Optional<byte[]>> archive) {
    return new Timeline(storage, folder, adoptions, archive, TimelineListing.of(storage, folder));
  }

  /** Every instant, oldest first. */
  public List<TimelineInstant> instants() {
    return instants;
  }

  /** Every file, oldest instant first. Two snapshots with equal entries are the same timeline. */
  public List<TimelineEntry> entries() {
    return instants.stream().flatMap(instant -> instant.entries().stream()).toList();
  }

  public List<TimelineInstant> with(Action action) {
    return instants.stream().filter(instant -> instant.action() == action).toList();
  }

  /** Looks up the instant at this time that writes data files, in whatever state. */
  public Optional<TimelineInstant> write(InstantTime time) {
    return Optional.ofNullable(writes.get(time));
  }

  public boolean isPending(InstantTime time) {
    return write(time).filter(instant -> !instant.isCompleted()).isPresent();
  }

  public boolean isCompleted(InstantTime time) {
    return write(time).filter(TimelineInstant::isCompleted).isPresent();
  }

  /** Completed instants that wrote data files, services included, oldest first. */
  public List<TimelineInstant> completedWrites() {
    return writes.values().stream().filter(TimelineInstant::isCompleted).toList();
  }

  /** Pending instants that write data files, services included, oldest first. */
  public List<TimelineInstant> pendingWrites() {
    if (pendingWrites == null) {
      pendingWrites = writes.values().stream().filter(instant -> !instant.isCompleted()).toList();
    }
    return pendingWrites;
  }

  /** Pending instants that change rows: commits, deltacommits, overwrites and partition drops. */
  public List<TimelineInstant> pendingChanges() {
    return pendingWrites().stream().filter(this::changesRows).toList();
  }

  /** Completed instants that changed rows, oldest first. */
  public List<TimelineInstant> completedChanges() {
    return completedWrites().stream().filter(this::changesRows).toList();
  }

  private boolean changesRows(TimelineInstant write) {
    return !isCompaction(write) && !isClustering(write);
  }

  /**
   * A pending restore, index build, or Windrow's rollback of a completed write. Nothing else may
   * change the table until it has completed.
   */
  public Optional<TimelineInstant> pendingMaintenance() {
    return instants.stream()
        .filter(instant -> !instant.isCompleted())
        .filter(
            instant ->
                instant.action() == Action.RESTORE
                    || instant.action() == Action.INDEXING
                    || (instant.action() == Action.ROLLBACK && undoNotes(instant).isPresent()))
        .findFirst();
  }

  /** A pending restore, or Windrow's pending rollback of a completed write. */
  public Optional<TimelineInstant> pendingUndo() {
    return pendingMaintenance().filter(instant -> instant.action() != Action.INDEXING);
  }

  /** Present if Windrow planned this restore, or this rollback of a completed write. */
  public Optional<UndoNotes> undoNotes(TimelineInstant undo) {
    return undo.file(State.REQUESTED)
        .flatMap(
            file -> undoNotes.computeIfAbsent(file, first -> bytes(file).flatMap(UndoNotes::in)));
  }

  /** Whether readers see files of this instant: it is completed, or has been archived. */
  public boolean isCommitted(InstantTime time) {
    TimelineInstant write = writes.get(time);
    return write == null ? isBeforeStart(time) && !isHidden.test(time) : write.isCompleted();
  }

  /** Whether this time is before the active timeline's start, where archived instants lie. */
  public boolean isBeforeStart(InstantTime time) {
    return start.filter(time::isBefore).isPresent();
  }

  /** The greatest requested or completion time. */
  public Optional<InstantTime> latestTime() {
    return instants.stream()
        .flatMap(instant -> Stream.of(instant.time(), instant.completionOrder()))
        .max(Comparator.naturalOrder());
  }

  /** The first time from a reading of the clock on that is above every time on the timeline. */
  public InstantTime firstTimeFrom(LocalDateTime clock) {
    return latestTime()
        .filter(latest -> !InstantTime.of(clock).isAfter(latest))
        .map(latest -> InstantTime.of(latest.toDateTime().orElse(clock).plus(Duration.ofMillis(1))))
        .orElseGet(() -> InstantTime.of(clock));
  }

  public boolean isClustering(TimelineInstant instant) {
    if (instant.action() != Action.REPLACE_COMMIT) {
      return instant.action() == Action.CLUSTERING;
    }
    return instant.isCompleted()
        ? metadata(instant).operation().equals(CommitMetadata.CLUSTER)
        : clusteringPlan(instant).isPresent();
  }

  public static boolean isCompaction(TimelineInstant instant) {
    Action first = instant.entries().get(0).file().action();
    return first == Action.COMPACTION || first == Action.LOG_COMPACTION;
  }

  /** What a completed write did, or what an inflight commit or deltacommit says it will touch. */
  public CommitMetadata metadata(TimelineInstant write) {
    return commits.computeIfAbsent(
        write.file(),
        file -> decode(LARGE_COMMITS, write, file, bytes -> CommitCodec.decode(file, bytes)));
  }

  /** Fetches these instants' latest files side by side, for a caller that will read them all. */
  public void fetchAhead(List<TimelineInstant> wanted) {
    if (storage.supports(Capability.COSTLY_REQUESTS)) {
      ParallelRequests.to(storage)
          .forEach(
              wanted.stream()
                  .map(instant -> instant.entries().get(instant.entries().size() - 1))
                  .filter(
                      entry ->
                          entry.bytes() < LARGEST_FETCHED_AHEAD
                              && !commits.containsKey(entry.file()))
                  .map(entry -> pathOf(entry.file()))
                  .toList(),
              storage::readListed);
    }
  }

  /** The plan of a clustering, compaction or log compaction, in any state. */
  public Optional<Plan> plan(TimelineInstant instant) {
    if (instant.action().completesAs() != Action.REPLACE_COMMIT && !isCompaction(instant)) {
      return Optional.empty();
    }
    return instant
        .file(State.REQUESTED)
        .flatMap(requested -> plans.computeIfAbsent(requested, file -> readPlan(instant, file)));
  }

  /** The plan of a clustering in any state. Overwrites and all other instants have none. */
  public Optional<ClusteringPlan> clusteringPlan(TimelineInstant instant) {
    return isCompaction(instant) ? Optional.empty() : plan(instant).map(ClusteringPlan.class::cast);
  }

  /**
   * What a completed plan replaced, without the new buckets that a resize only lists to hide them.
   */
  public Set<FileGroupId> replacedInputs(InstantTime plan) {
    TimelineInstant completed = write(plan).orElseThrow();
    Set<FileGroupId> replaced = new HashSet<>(metadata(completed).replaced());
    clusteringPlan(completed).ifPresent(known -> known.newBuckets().forEach(replaced::remove));
    return replaced;
  }

  private Optional<Plan> readPlan(TimelineInstant instant, InstantFile requested) {
    Optional<? extends Plan> stored =
        decode(
            LARGE_PLANS,
            instant,
            requested,
            bytes ->
                switch (requested.action()) {
                  case COMPACTION -> CompactionCodec.decode(Plan.Kind.COMPACTION, bytes);
                  case LOG_COMPACTION -> CompactionCodec.decode(Plan.Kind.LOG_COMPACTION, bytes);
                  default -> ClusteringCodec.decode(bytes);
                });
    return stored.map(
        plan ->
            plan.isOwnedByWindrow() || instant.isCompleted()
                ? plan
                : plan.with(adoptions.apply(instant.time())));
  }

  /** The plan at this time, as long as it is pending. */
  public Optional<Plan> pendingPlan(InstantTime time) {
    return write(time).filter(instant -> !instant.isCompleted()).flatMap(this::plan);
  }

  /** The pending plans of any kind that Windrow made or adopted, oldest first. */
  public List<TimelineInstant> pendingOwnPlans() {
    return pendingWrites().stream()
        .filter(instant -> plan(instant).flatMap(Plan::notes).isPresent())
        .toList();
  }

  /** The file groups in a pending compaction's plan. */
  public Set<FileGroupId> compactedGroups(TimelineInstant compaction) {
    return compactedGroups.computeIfAbsent(
        compaction,
        first ->
            plan(compaction).stream()
                .flatMap(plan -> plan.inputs().stream())
                .map(ClusteringGroup.Input::group)
                .collect(toUnmodifiableSet()));
  }

  /** Builds an index of this snapshot once, and gives the same one to every later caller. */
  public <T> T index(Class<T> type, Function<Timeline, T> build) {
    return type.cast(indexes.computeIfAbsent(type, first -> build.apply(this)));
  }

  /** The rollbacks that have a plan, in any state, oldest first. */
  public List<RollbackPlan> rollbacks() {
    if (rollbacks == null) {
      rollbacks =
          with(Action.ROLLBACK).stream()
              .flatMap(instant -> instant.file(State.REQUESTED).stream())
              .flatMap(
                  file ->
                      decode(file, bytes -> RollbackCodec.decodePlan(file.time(), bytes)).stream())
              .toList();
    }
    return rollbacks;
  }

  /** The times of an instant's rollbacks. A compaction can have several, and outlives them. */
  public List<InstantTime> rollbacksOf(InstantTime target) {
    return rollbacks().stream()
        .filter(rollback -> rollback.target().equals(target))
        .map(RollbackPlan::time)
        .toList();
  }

  /** The oldest rollback of an instant that has begun and not completed. */
  public Optional<RollbackPlan> unfinishedRollbackOf(InstantTime target) {
    Set<InstantTime> unfinished =
        with(Action.ROLLBACK).stream()
            .filter(instant -> !instant.isCompleted())
            .map(TimelineInstant::time)
            .collect(toSet());
    return rollbacks().stream()
        .filter(plan -> plan.target().equals(target) && unfinished.contains(plan.time()))
        .findFirst();
  }

  public boolean hasRollbackOf(InstantTime target) {
    return !rollbacksOf(target).isEmpty();
  }

  /** A file's bytes, or nothing if it has left the timeline and is not in the archive as it was. */
  public Optional<byte[]> bytes(InstantFile file) {
    // Writers fill in an inflight file after they have created it.
    return (file.state() == State.INFLIGHT
            ? storage.read(pathOf(file))
            : storage.readListed(pathOf(file)).map(byte[]::clone))
        .or(
            () ->
                entries().stream()
                    .map(TimelineEntry::file)
                    .filter(file::equals)
                    .findFirst()
                    .flatMap(archive));
  }

  public String pathOf(InstantFile file) {
    return folder + "/" + file.name();
  }

  /** Reads and decodes one of the timeline's files. A failure names the file. */
  public <T> T decode(InstantFile file, Function<byte[], T> decoder) {
    String location = storage.locationOf(pathOf(file));
    byte[] bytes =
        bytes(file)
            .orElseThrow(
                () -> new TransientException(location + " left the timeline while it was read."));
    try {
      return decoder.apply(bytes);
    } catch (MalformedException damage) {
      // Hudi 0.15 fills its local files after creating them, so the next look may do better.
      throw new TransientException(
          "%s is damaged or still being written: %s.".formatted(location, damage.getMessage()),
          damage);
    }
  }

  private <T> T decode(
      LargeFileCache<T> cache,
      TimelineInstant instant,
      InstantFile file,
      Function<byte[], T> decoder) {
    TimelineEntry entry =
        instant.entries().stream().filter(own -> own.file().equals(file)).findFirst().orElseThrow();
    return cache.get(storage.locationOf(folder), entry, decoder, once -> decode(file, once));
  }

  /** Whether {@link #without} has taken this instant out. */
  public boolean hides(InstantTime time) {
    return isHidden.test(time);
  }
}

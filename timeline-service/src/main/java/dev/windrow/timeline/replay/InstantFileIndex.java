package dev.windrow.timeline.replay;

import dev.windrow.events.StoredEvent;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.TimelineMessage.GapKind;
import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.events.TimelineMessage.InstantRemoved;
import dev.windrow.events.TimelineMessage.TimelineGap;
import dev.windrow.table.Numbers;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.timeline.replay.AuditFinding.Kind;
import dev.windrow.timeline.replay.FileRemoval.Cause;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Indexes every instant file in the event log, with when it arrived and left, but not its content.
 *
 * <p>A file is dated by the completion time in its name. Without one, it is dated by its instant
 * time, or by the latest time that the log saw while the instant was pending. Modification times
 * are not used, since copying the table changes them.
 */
final class InstantFileIndex {
  /** The key includes the action, because a savepoint has the time of the commit it saves. */
  private record Key(InstantTime time, Action action) implements Comparable<Key> {
    static Key of(InstantFile file) {
      return new Key(file.time(), file.action().completesAs());
    }

    @Override
    public int compareTo(Key other) {
      int order = time.compareTo(other.time);
      return order != 0 ? order : action.compareTo(other.action);
    }
  }

  private final NavigableMap<Key, LoggedInstant> instants = new TreeMap<>();
  private final NavigableSet<InstantTime> activeWrites = new TreeSet<>();
  private final Set<InstantTime> undone = new HashSet<>();

  /** For each undone instant, when the latest file of its rollback or restore was written. */
  private final Map<InstantTime, Long> undoneAt = new HashMap<>();

  private final ChunkAssembler chunks = new ChunkAssembler();
  private final HistoryClock clock = new HistoryClock();
  private final List<AuditFinding> findings = new ArrayList<>();

  void apply(TimelineMessage event, StoredEvent record) {
    clock.tick();
    if (event instanceof InstantChanged changed) {
      clock.learnZone(changed.zone());
      InstantFile.parse(changed.fileName())
          .ifPresent(
              file ->
                  chunks
                      .add(changed, record.address())
                      .ifPresent(assembled -> addFile(file, changed, assembled)));
    } else if (event instanceof InstantRemoved removed) {
      InstantFile.parse(removed.fileName()).ifPresent(file -> removeFile(file, removed));
    } else if (event instanceof TimelineGap gap) {
      findings.add(
          new AuditFinding(
              Kind.GAP,
              ChainReader.nameOf(event, record),
              gap.reason(),
              Optional.of(clock.timeOf(gap.at()))));
      if (gap.kind() != GapKind.MISSED) {
        markAllLost(gap);
      }
    }
  }

  /** Returns all instants, oldest first. */
  Collection<LoggedInstant> instants() {
    return instants.values();
  }

  List<LoggedInstant> instantsAt(InstantTime time) {
    return Stream.of(Action.values())
        .map(action -> instants.get(new Key(time, action)))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Returns the instants that a rollback or restore has undone. */
  Set<InstantTime> undone() {
    return undone;
  }

  Optional<ZoneId> zone() {
    return clock.zone();
  }

  /** Returns the gaps in the event log and the files whose content changed. */
  List<AuditFinding> findings() {
    return findings;
  }

  private void addFile(
      InstantFile parsed, InstantChanged event, ChunkAssembler.AssembledFile assembled) {
    if (isStale(parsed, event)) {
      return;
    }
    LoggedInstant instant =
        instants.computeIfAbsent(
            Key.of(parsed), key -> new LoggedInstant(key.time(), clock.latestWith(key.time())));
    InstantFile name =
        new InstantFile(instant.time(), parsed.action(), parsed.state(), parsed.completion());
    LoggedFile file =
        new LoggedFile(name, event, assembled, clock.arrival(instant, name, event.fromArchive()));
    LoggedFile known = instant.newest(name).orElse(null);
    if (known != null && isRepeated(known, file, event)) {
      file = known;
    } else {
      if (known != null) {
        supersede(known, file, event);
      }
      instant.files().add(file);
    }
    if (ServiceMetadata.isRollbackOrRestore(name)) {
      List<InstantTime> targets = ServiceMetadata.targets(assembled.content());
      undone.addAll(targets);
      instant.addTargets(targets);
      targets.forEach(target -> undoneAt.merge(target, event.at(), Math::max));
    }
    if (event.fromArchive()) {
      archive(instant, name);
    } else {
      file.setRemoval(null);
      if (file.isCompletedWrite()) {
        activeWrites.add(name.time());
      }
    }
  }

  /**
   * Whether a watcher that was paused is sending a file that it read before the file was undone.
   */
  private boolean isStale(InstantFile name, InstantChanged event) {
    if (event.fromArchive()
        || !name.action().writesData()
        || event.at() >= undoneAt.getOrDefault(name.time(), 0L)) {
      return false;
    }
    // A compaction outlives its rollbacks.
    LoggedInstant instant = instants.get(Key.of(name));
    return instant == null || instant.files().stream().noneMatch(LoggedFile::isActive);
  }

  /** Whether a second watcher or a refill is repeating a known file, perhaps re-encoded. */
  private static boolean isRepeated(LoggedFile known, LoggedFile file, InstantChanged event) {
    boolean wasDeleted =
        known.removal().filter(removal -> removal.cause() == Cause.DELETED).isPresent();
    return event.fromArchive() || (!wasDeleted && known.digest().equals(file.digest()));
  }

  private void supersede(LoggedFile known, LoggedFile file, InstantChanged event) {
    boolean isFinal = known.bytes() > 0 && known.file().state() != State.INFLIGHT;
    // A savepoint that is deleted and made again between two polls keeps its name on version 6.
    boolean mayBeMadeAgain =
        file.file().action() == Action.SAVEPOINT && !file.recordsCompletionTimes();
    if (isFinal
        && !mayBeMadeAgain
        && known.isExact()
        && known.recordsCompletionTimes() == file.recordsCompletionTimes()
        && !known.digest().equals(file.digest())) {
      findings.add(
          AuditFinding.about(
              file.file(),
              Kind.CHANGED_INSTANT,
              "It was published with %s, and later with other content of %s."
                  .formatted(
                      Numbers.count(known.bytes(), "byte"), Numbers.count(file.bytes(), "byte"))));
    }
    if (known.removal().filter(removal -> removal.cause() == Cause.DELETED).isEmpty()) {
      known.setRemoval(
          isFinal
              ? clock.removal(Cause.REWRITTEN, event.at())
              : HistoryClock.removedFromStart(Cause.REWRITTEN));
    }
  }

  /** Marks an instant as archived from one file, as version 8 and 9 archives omit most others. */
  private void archive(LoggedInstant instant, InstantFile name) {
    for (LoggedFile file : instant.files()) {
      Optional<Cause> cause = file.removal().map(FileRemoval::cause);
      boolean isNamed = instant.newest(name).equals(Optional.of(file));
      if (isNamed
          ? !cause.equals(Optional.of(Cause.ARCHIVED))
          : cause.equals(Optional.of(Cause.LOST))) {
        file.setRemoval(clock.removal(Cause.ARCHIVED, HistoryClock.UNKNOWN));
      }
    }
    if (name.state() == State.COMPLETED && name.action().writesData()) {
      activeWrites.remove(name.time());
    }
  }

  private void removeFile(InstantFile name, InstantRemoved event) {
    LoggedInstant instant = instants.get(Key.of(name));
    LoggedFile file =
        instant == null ? null : instant.newest(name).filter(LoggedFile::isActive).orElse(null);
    if (file == null) {
      return;
    }
    Cause cause = Cause.DELETED;
    if (event.archived() && name.action() != Action.SAVEPOINT) {
      cause = Cause.ARCHIVED;
    } else if (file.isCompletedWrite() && activeWrites.lower(name.time()) == null) {
      cause = Cause.DROPPED;
    }
    if (file.isCompletedWrite()) {
      activeWrites.remove(name.time());
    }
    file.setRemoval(clock.removal(cause, event.at()));
  }

  /** Marks all files as lost in a gap. Later events restore those that the table still has. */
  private void markAllLost(TimelineGap gap) {
    FileRemoval lost = clock.removal(Cause.LOST, gap.at());
    activeWrites.clear();
    undoneAt.clear();
    // A recreated table's archive is published before its gap. Those newer instants stay.
    boolean isOld = gap.kind() == GapKind.REFILL;
    for (LoggedInstant instant : instants.descendingMap().values()) {
      isOld |= instant.files().stream().anyMatch(LoggedFile::isActive);
      if (isOld) {
        instant.filesAt(HistoryPoint.END, undone).forEach(file -> file.setRemoval(lost));
      }
    }
  }
}

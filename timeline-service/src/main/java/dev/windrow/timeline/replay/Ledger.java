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
import dev.windrow.timeline.replay.Departure.Way;
import dev.windrow.timeline.replay.Finding.Kind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The fold: every instant file that the log has had, and when it came and went. It keeps no
 * content.
 *
 * <p>A file's moment is the completion time in its name. Without one it is the instant's own time,
 * or the latest time that the log learned of while it knew the instant as pending. Modification
 * times play no part, since a copy of the table changes them.
 */
final class Ledger {
  /** A savepoint has the time of the commit it saves. */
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
  private final Chunks chunks = new Chunks();
  private final HistoryClock clock = new HistoryClock();
  private final List<Finding> findings = new ArrayList<>();

  void apply(TimelineMessage event, StoredEvent record) {
    clock.tick();
    if (event instanceof InstantChanged changed) {
      clock.learnZone(changed.zone());
      InstantFile.parse(changed.fileName())
          .ifPresent(
              file ->
                  chunks
                      .add(changed, record.address())
                      .ifPresent(whole -> arrive(file, changed, whole)));
    } else if (event instanceof InstantRemoved removed) {
      InstantFile.parse(removed.fileName()).ifPresent(file -> leave(file, removed));
    } else if (event instanceof TimelineGap gap) {
      findings.add(
          new Finding(
              Kind.GAP,
              ChainReader.nameOf(event, record),
              gap.reason(),
              Optional.of(clock.timeOf(gap.at()))));
      if (gap.kind() != GapKind.MISSED) {
        loseAll(gap);
      }
    }
  }

  /** Oldest first. */
  Collection<LoggedInstant> instants() {
    return instants.values();
  }

  List<LoggedInstant> instantsAt(InstantTime time) {
    return Stream.of(Action.values())
        .map(action -> instants.get(new Key(time, action)))
        .filter(Objects::nonNull)
        .toList();
  }

  /** The instants that a rollback or restore names. */
  Set<InstantTime> undone() {
    return undone;
  }

  Optional<ZoneId> zone() {
    return clock.zone();
  }

  /** Gaps, and files whose content changed. */
  List<Finding> findings() {
    return findings;
  }

  private void arrive(InstantFile parsed, InstantChanged event, Chunks.Whole whole) {
    LoggedInstant instant =
        instants.computeIfAbsent(
            Key.of(parsed), key -> new LoggedInstant(key.time(), clock.latestWith(key.time())));
    InstantFile name =
        new InstantFile(instant.time(), parsed.action(), parsed.state(), parsed.completion());
    LoggedFile file =
        new LoggedFile(name, event, whole, clock.arrival(instant, name, event.fromArchive()));
    LoggedFile known = instant.newest(name).orElse(null);
    if (known != null && isRepeated(known, file, event)) {
      file = known;
    } else {
      if (known != null) {
        supersede(known, file, event);
      }
      instant.files().add(file);
    }
    if (ServiceFiles.undoes(name)) {
      undone.addAll(ServiceFiles.targets(whole.content()));
    }
    if (event.fromArchive()) {
      archive(instant, name);
    } else {
      file.depart(null);
      if (file.isCompletedWrite()) {
        activeWrites.add(name.time());
      }
    }
  }

  /** A second watcher or a refill publishes what the log has, perhaps in the archive's spelling. */
  private static boolean isRepeated(LoggedFile known, LoggedFile file, InstantChanged event) {
    boolean wasDeleted = known.departure().filter(gone -> gone.way() == Way.DELETED).isPresent();
    return event.fromArchive() || (!wasDeleted && known.digest().equals(file.digest()));
  }

  private void supersede(LoggedFile known, LoggedFile file, InstantChanged event) {
    boolean isFinal = known.bytes() > 0 && known.file().state() != State.INFLIGHT;
    if (isFinal
        && known.isExact()
        && known.isSecondLayout() == file.isSecondLayout()
        && !known.digest().equals(file.digest())) {
      findings.add(
          Finding.about(
              file.file(),
              Kind.CHANGED_INSTANT,
              "It was published with %s, and later with other content of %s."
                  .formatted(
                      Numbers.count(known.bytes(), "byte"), Numbers.count(file.bytes(), "byte"))));
    }
    if (known.departure().filter(gone -> gone.way() == Way.DELETED).isEmpty()) {
      known.depart(
          isFinal
              ? clock.departure(Way.REWRITTEN, event.at())
              : HistoryClock.always(Way.REWRITTEN));
    }
  }

  /** The archive of versions 8 and 9 lacks most pending files, so one file speaks for all. */
  private void archive(LoggedInstant instant, InstantFile name) {
    for (LoggedFile file : instant.files()) {
      Optional<Way> way = file.departure().map(Departure::way);
      boolean isNamed = instant.newest(name).equals(Optional.of(file));
      if (isNamed ? !way.equals(Optional.of(Way.ARCHIVED)) : way.equals(Optional.of(Way.LOST))) {
        file.depart(clock.departure(Way.ARCHIVED, HistoryClock.UNKNOWN));
      }
    }
    if (name.state() == State.COMPLETED && name.action().writesData()) {
      activeWrites.remove(name.time());
    }
  }

  private void leave(InstantFile name, InstantRemoved event) {
    LoggedInstant instant = instants.get(Key.of(name));
    LoggedFile file =
        instant == null ? null : instant.newest(name).filter(LoggedFile::isActive).orElse(null);
    if (file == null) {
      return;
    }
    Way way = Way.DELETED;
    if (event.archived() && name.action() != Action.SAVEPOINT) {
      way = Way.ARCHIVED;
    } else if (file.isCompletedWrite() && activeWrites.lower(name.time()) == null) {
      way = Way.DROPPED;
    }
    if (file.isCompletedWrite()) {
      activeWrites.remove(name.time());
    }
    file.depart(clock.departure(way, event.at()));
  }

  /** What the table still has comes back with the events that follow. */
  private void loseAll(TimelineGap gap) {
    Departure lost = clock.departure(Way.LOST, gap.at());
    activeWrites.clear();
    // The archive of a table that was made anew comes before its gap, and is later than the old.
    boolean isOld = gap.kind() == GapKind.REFILL;
    for (LoggedInstant instant : instants.descendingMap().values()) {
      isOld |= instant.files().stream().anyMatch(LoggedFile::isActive);
      if (isOld) {
        instant.filesAt(Moment.END, undone).forEach(file -> file.depart(lost));
      }
    }
  }
}

package dev.windrow.timeline.replay;

import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** All versions of one instant's files that the event log contains. */
final class LoggedInstant {
  /** The files in order of arrival. A name repeats if its file was written again. */
  private final List<LoggedFile> files = new ArrayList<>(3);

  private final InstantTime time;
  private final InstantTime latestAtArrival;
  private List<InstantTime> targets = List.of();

  LoggedInstant(InstantTime time, InstantTime latestAtArrival) {
    this.time = time;
    this.latestAtArrival = latestAtArrival;
  }

  InstantTime time() {
    return time;
  }

  List<LoggedFile> files() {
    return files;
  }

  /** The instants that this rollback or restore undoes, oldest first. */
  List<InstantTime> targets() {
    return targets;
  }

  void addTargets(List<InstantTime> more) {
    targets = Stream.concat(targets.stream(), more.stream()).distinct().sorted().toList();
  }

  /** Whether a later time appeared in the event log while this instant was pending. */
  boolean wasOvertakenBy(InstantTime latest) {
    return latest.isAfter(latestAtArrival);
  }

  Optional<LoggedFile> newest(InstantFile name) {
    for (int at = files.size() - 1; at >= 0; at--) {
      if (files.get(at).file().equals(name)) {
        return Optional.of(files.get(at));
      }
    }
    return Optional.empty();
  }

  /** Returns the files that are part of the table's history at this point, earliest state first. */
  List<LoggedFile> filesAt(HistoryPoint point, Set<InstantTime> undone) {
    List<LoggedFile> kept = new ArrayList<>(files.size());
    HistoryPoint start = point;
    for (LoggedFile file : files) {
      if (!file.removal()
          .filter(removal -> removal.happenedBy(point) && erasesFromHistory(removal, undone))
          .isPresent()) {
        kept.add(file);
        // A pending file may be published late, but it was written before the completed one.
        start =
            file.file().state() == State.COMPLETED && !file.since().isAfter(point)
                ? HistoryPoint.END
                : start;
      }
    }
    List<LoggedFile> present = new ArrayList<>(kept.size());
    for (LoggedFile file : kept) {
      InstantFile name = file.file();
      if (!file.since().isAfter(name.state() == State.COMPLETED ? point : start)
          && present.stream().noneMatch(earlier -> earlier.file().equals(name))) {
        present.add(file);
      }
    }
    present.sort(Comparator.comparing(file -> file.file().state()));
    return present;
  }

  private boolean erasesFromHistory(FileRemoval removal, Set<InstantTime> undone) {
    return switch (removal.cause()) {
      case ARCHIVED -> false;
      case DROPPED -> undone.contains(time);
      case DELETED, REWRITTEN, LOST -> true;
    };
  }
}

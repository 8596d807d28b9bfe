package dev.windrow.timeline.replay;

import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** All that the log has had of one instant. */
final class LoggedInstant {
  /** In the order of their arrival. A name comes again if the file did. */
  private final List<LoggedFile> files = new ArrayList<>(3);

  private final InstantTime time;
  private final InstantTime latestAtArrival;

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

  /** Whether the table moved on while the log knew this instant as pending. */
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

  /** The files that belong to the table's history at this moment, earliest state first. */
  List<LoggedFile> filesAt(Moment moment, Set<InstantTime> undone) {
    List<LoggedFile> kept = new ArrayList<>(files.size());
    Moment start = moment;
    for (LoggedFile file : files) {
      if (!file.departure().filter(gone -> gone.isOver(moment) && ends(gone, undone)).isPresent()) {
        kept.add(file);
        // A pending file may be seen late, but was written before the completed one.
        start =
            file.file().state() == State.COMPLETED && !file.since().isAfter(moment)
                ? Moment.END
                : start;
      }
    }
    List<LoggedFile> present = new ArrayList<>(kept.size());
    for (LoggedFile file : kept) {
      InstantFile name = file.file();
      if (!file.since().isAfter(name.state() == State.COMPLETED ? moment : start)
          && present.stream().noneMatch(earlier -> earlier.file().equals(name))) {
        present.add(file);
      }
    }
    present.sort(Comparator.comparing(file -> file.file().state()));
    return present;
  }

  private boolean ends(Departure gone, Set<InstantTime> undone) {
    return switch (gone.way()) {
      case ARCHIVED -> false;
      case DROPPED -> undone.contains(time);
      case DELETED, REWRITTEN, LOST -> true;
    };
  }
}

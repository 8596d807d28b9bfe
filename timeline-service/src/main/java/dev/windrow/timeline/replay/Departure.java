package dev.windrow.timeline.replay;

import dev.windrow.table.timeline.InstantTime;

/** How and when files left the active timeline. The files of one look share one. */
final class Departure {
  enum Way {
    ARCHIVED,
    /** Deleted from the timeline's old end, where readers still count a write as committed. */
    DROPPED,
    DELETED,
    /** Replaced by other content under the same name. */
    REWRITTEN,
    /** Gone in a gap of the log. */
    LOST
  }

  private final Way way;
  private final Moment earliest;
  private Moment moment;

  /**
   * A departure between two moments.
   *
   * @param earliest the latest moment that the log knew of before
   * @param noticed the watcher's clock, which may be long after
   */
  Departure(Way way, Moment earliest, InstantTime noticed) {
    this.way = way;
    this.earliest = earliest;
    this.moment =
        noticed.isAfter(earliest.time()) ? new Moment(noticed, earliest.step()) : earliest;
  }

  Way way() {
    return way;
  }

  boolean isOver(Moment asked) {
    return !moment.isAfter(asked);
  }

  /**
   * Places it before a file that was published after it. False if that is an old file, which tells
   * nothing.
   */
  boolean precede(Moment next) {
    if (!next.isAfter(earliest)) {
      return false;
    }
    if (moment.isAfter(next)) {
      moment = new Moment(next.time(), earliest.step());
    }
    return true;
  }
}

package dev.windrow.timeline.replay;

import dev.windrow.table.timeline.InstantTime;

/**
 * A point in a table's history.
 *
 * @param step the count of events so far, which orders what has the same time
 */
record Moment(InstantTime time, long step) implements Comparable<Moment> {
  static final Moment END = endOf(new InstantTime("9".repeat(24)));

  static Moment endOf(InstantTime time) {
    return new Moment(time, Long.MAX_VALUE);
  }

  boolean isAfter(Moment other) {
    return compareTo(other) > 0;
  }

  @Override
  public int compareTo(Moment other) {
    int order = time.compareTo(other.time);
    return order != 0 ? order : Long.compare(step, other.step);
  }
}

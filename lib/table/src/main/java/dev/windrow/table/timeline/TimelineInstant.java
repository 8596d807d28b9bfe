package dev.windrow.table.timeline;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One instant with the files of the states it has passed: at least one, earliest first. */
public record TimelineInstant(List<TimelineEntry> entries) {
  public TimelineInstant {
    entries = List.copyOf(entries);
  }

  /** The file of the highest state, which is the one that counts. */
  public InstantFile file() {
    return entries.get(entries.size() - 1).file();
  }

  public InstantTime time() {
    return file().time();
  }

  public Action action() {
    return file().action();
  }

  public State state() {
    return file().state();
  }

  public boolean isCompleted() {
    return state() == State.COMPLETED;
  }

  public Optional<InstantFile> file(State state) {
    return entries.stream()
        .map(TimelineEntry::file)
        .filter(file -> file.state() == state)
        .findAny();
  }

  /** When storage saw the first of its files. */
  public Instant startedAt() {
    return entries.get(0).modified();
  }

  /** When storage saw the last of its files. */
  public Instant modifiedAt() {
    return entries.get(entries.size() - 1).modified();
  }

  /** The completion time where the table records one, and the requested time otherwise. */
  public InstantTime completionOrder() {
    return file().completion().orElse(time());
  }
}

package dev.windrow.timeline.api;

import dev.windrow.events.EventLog;
import dev.windrow.events.Trouble;
import dev.windrow.table.timeline.Timeline;
import java.util.List;
import java.util.Optional;

/** The running timeline service, as the API steers it. Any thread may call. */
public interface Watcher {
  /** The watched tables, as messages spell them. */
  List<String> locations();

  void watch(List<String> tables);

  void unwatch(String table);

  /** Has the planner and the committer look at a table now, and not at their next reminder. */
  void remind(String table);

  /** Whether the log accounts for exactly this timeline of a watched table. */
  boolean hasPublished(String table, Timeline timeline);

  EventLog logOf(String table);

  /** What keeps a table's changes from being published. */
  Optional<Trouble> trouble(String table);
}

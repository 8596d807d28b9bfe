package dev.windrow.embedded;

import dev.windrow.table.Table;

/** A table service that can follow a commit in the writer's process. */
interface InlineService {
  /** A noun, for messages. */
  String name();

  boolean isEnabled(Table table);

  /** Refuses settings under which it could not run. Writes nothing. */
  void check(Table table);

  /**
   * Runs it to its end, and throws if it fails.
   *
   * @return whether the timeline has changed
   */
  boolean runIfDue(Table table);
}

package dev.windrow.client.write;

import dev.windrow.table.Table;
import dev.windrow.table.timeline.InstantTime;

/** What a write needs of the table services, which lie above this module. */
public interface TableServices {

  /** Refuses settings under which {@link #afterCommit} could not work. Writes nothing. */
  default void beforeWrite(Table table) {}

  /** Sees to it that a clustering of Windrow's does not undo a write that names its files. */
  void makeWay(Table table, InstantTime plan);

  /** Cancels a pending clustering of Hudi's. If it does not, an overwrite or a drop gives way. */
  default void cancel(Table table, InstantTime plan) {}

  /** Carries out a pending compaction, if Windrow can. */
  void finish(Table table, InstantTime plan);

  /** Runs after each commit. It must not throw, since the commit has completed. */
  default void afterCommit(Table table, InstantTime commit) {}
}

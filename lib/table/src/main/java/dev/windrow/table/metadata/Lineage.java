package dev.windrow.table.metadata;

import dev.windrow.table.timeline.InstantTime;
import java.util.Optional;

/**
 * How a written file differs from the slice before it.
 *
 * @param previous the base instant of that slice, if there is one
 * @param previousFile its base file, in which Hudi's record index looks for deleted keys, or empty
 */
public record Lineage(
    Optional<InstantTime> previous, String previousFile, long inserts, long updates, long deletes) {

  public static Lineage ofNewGroup(long rows) {
    return new Lineage(Optional.empty(), "", rows, 0, 0);
  }
}

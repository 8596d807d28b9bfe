package dev.windrow.table.metadata;

import dev.windrow.table.timeline.InstantTime;
import java.util.List;

/**
 * The content of a requested rollback.
 *
 * @param time the rollback's own instant
 * @param targetAction Hudi's word for what is rolled back
 * @param files what is to be deleted, relative to the table
 */
public record RollbackPlan(
    InstantTime time, InstantTime target, String targetAction, List<String> files) {
  public RollbackPlan {
    files = List.copyOf(files);
  }
}

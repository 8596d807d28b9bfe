package dev.windrow.table.metadata;

import dev.windrow.table.timeline.InstantTime;
import java.util.Map;
import java.util.Optional;

/**
 * The content of a requested restore.
 *
 * @param savepoint absent in the plans of Hudi before 0.14
 * @param writes Hudi's word for the action of each write to undo, in the order of undoing
 */
public record RestorePlan(Optional<InstantTime> savepoint, Map<InstantTime, String> writes) {}

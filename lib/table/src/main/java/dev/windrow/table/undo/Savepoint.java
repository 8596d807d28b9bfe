package dev.windrow.table.undo;

import dev.windrow.table.timeline.InstantTime;
import java.util.List;

/**
 * A state of the table that cleaning and archival keep, and that a restore can go back to.
 *
 * @param instant the saved commit
 * @param isNew false if the savepoint was there already
 * @param files how many data files it keeps
 * @param unfinished the earlier writes and plans that were still pending. The savepoint cannot list
 *     their files, so only Windrow's cleaner keeps those.
 */
public record Savepoint(
    InstantTime instant, boolean isNew, int files, List<InstantTime> unfinished) {}

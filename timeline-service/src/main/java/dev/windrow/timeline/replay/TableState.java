package dev.windrow.timeline.replay;

import dev.windrow.table.view.FileSlice;
import java.util.List;

/**
 * A table at one moment.
 *
 * @param instants oldest first, archived ones too
 * @param slices the live ones, by partition and file id
 */
public record TableState(List<ReplayedInstant> instants, List<FileSlice> slices) {}

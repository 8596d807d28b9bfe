package dev.windrow.table.log;

import dev.windrow.table.timeline.InstantTime;
import java.util.List;

/**
 * What a slice's log files hold for a reader.
 *
 * @param blocks the committed blocks of data and deletes, in the order in which they apply
 * @param tornBlocks what writers that died have left, none of it committed
 */
public record LogScan(
    List<LogBlock> blocks, int files, long bytes, int tornBlocks, int rollbackBlocks) {
  public LogScan {
    blocks = List.copyOf(blocks);
  }

  public int blockCount() {
    return blocks.size();
  }

  /** The writes that the blocks come from. */
  public List<InstantTime> instants() {
    return blocks.stream().map(LogBlock::instant).distinct().toList();
  }
}

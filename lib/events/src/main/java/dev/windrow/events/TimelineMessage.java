package dev.windrow.events;

import dev.windrow.table.timeline.InstantTime;
import java.nio.ByteBuffer;

/** The audit log. */
public sealed interface TimelineMessage extends TableMessage {
  @Override
  default Topic destination() {
    return Topic.TIMELINE;
  }

  record InstantChanged(
      String table,
      InstantTime instant,
      String action,
      String state,
      String fileName,
      int tableVersion,
      boolean fromArchive,
      long at,
      long fileBytes,
      int chunk,
      int chunks,
      ByteBuffer content)
      implements TimelineMessage {}

  record InstantRemoved(
      String table, InstantTime instant, String fileName, boolean archived, long at)
      implements TimelineMessage {}

  record TimelineGap(String table, String reason, long at) implements TimelineMessage {}
}

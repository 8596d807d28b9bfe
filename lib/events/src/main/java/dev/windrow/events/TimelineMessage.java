package dev.windrow.events;

import dev.windrow.table.timeline.InstantTime;
import java.nio.ByteBuffer;

/** The audit log. */
public sealed interface TimelineMessage extends TableMessage {
  @Override
  default Topic destination() {
    return Topic.TIMELINE;
  }

  Link link();

  TimelineMessage with(Link link);

  /**
   * An instant file, or one chunk of it.
   *
   * @param reencoded whether an archive kept only the meaning; false in version 1
   * @param zone that of the table's instant times; empty in version 1
   */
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
      ByteBuffer content,
      boolean reencoded,
      String zone,
      Link link)
      implements TimelineMessage {
    @Override
    public InstantChanged with(Link link) {
      return new InstantChanged(
          table,
          instant,
          action,
          state,
          fileName,
          tableVersion,
          fromArchive,
          at,
          fileBytes,
          chunk,
          chunks,
          content,
          reencoded,
          zone,
          link);
    }
  }

  record InstantRemoved(
      String table, InstantTime instant, String fileName, boolean archived, long at, Link link)
      implements TimelineMessage {
    @Override
    public InstantRemoved with(Link link) {
      return new InstantRemoved(table, instant, fileName, archived, at, link);
    }
  }

  enum GapKind {
    /** Something could not be read. */
    MISSED,
    /** The topic lost records, and the table's archive and timeline follow again. */
    REFILL,
    /** Every instant is gone and none was archived, as when a table is made anew. */
    EMPTIED
  }

  record TimelineGap(String table, String reason, long at, GapKind kind, Link link)
      implements TimelineMessage {
    public TimelineGap {
      // Version 1 has no kind, and tells them apart by these words.
      if (!link.isChained() && reason.endsWith("without what has left both.")) {
        kind = GapKind.REFILL;
      } else if (!link.isChained() && reason.endsWith("so later ones may be too.")) {
        kind = GapKind.EMPTIED;
      }
    }

    @Override
    public TimelineGap with(Link link) {
      return new TimelineGap(table, reason, at, kind, link);
    }
  }
}

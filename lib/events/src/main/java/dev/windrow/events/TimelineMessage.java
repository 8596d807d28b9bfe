package dev.windrow.events;

import dev.windrow.table.timeline.InstantTime;
import java.nio.ByteBuffer;

/** An event of the audit log: a change to a table's timeline, or a gap in the record of it. */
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
   * @param reencoded whether an archive changed the file's bytes; false in version 1
   * @param zone the time zone of the table's instant times; empty in version 1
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
    /** An instant file or the archive could not be read. */
    MISSED,
    /** The topic lost records, so the table's archive and timeline are published again. */
    REFILL,
    /** Every instant is gone and none was archived, as when a table is recreated. */
    EMPTIED
  }

  record TimelineGap(String table, String reason, long at, GapKind kind, Link link)
      implements TimelineMessage {
    public TimelineGap {
      // Schema version 1 has no kind, so the reason's last words identify it.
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

  /**
   * Says which unsigned events the log began with when the timeline service signed on from them.
   *
   * @param digest covers those events' records, in order
   */
  record HistorySealed(String table, long events, String digest, long at, Link link)
      implements TimelineMessage {
    @Override
    public HistorySealed with(Link link) {
      return new HistorySealed(table, events, digest, at, link);
    }
  }
}

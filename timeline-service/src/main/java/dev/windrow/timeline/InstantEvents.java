package dev.windrow.timeline;

import dev.windrow.events.Link;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.InstantFile;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Cuts an instant file into events that fit a default broker. */
final class InstantEvents {
  static final int CHUNK_BYTES = 512 << 10;

  private InstantEvents() {}

  /**
   * The events of one file, in order.
   *
   * @param modified nothing for a file from the archive
   */
  static List<TimelineMessage> of(
      Table table, InstantFile file, Optional<Instant> modified, byte[] content) {
    int chunks = Math.max(1, (int) ((content.length + CHUNK_BYTES - 1L) / CHUNK_BYTES));
    List<TimelineMessage> events = new ArrayList<>();
    for (int chunk = 0; chunk < chunks; chunk++) {
      int from = chunk * CHUNK_BYTES;
      int to = from + Math.min(CHUNK_BYTES, content.length - from);
      events.add(
          new InstantChanged(
              table.location(),
              file.time(),
              file.action().word(),
              file.state().label(),
              file.name(),
              table.version().number(),
              modified.isEmpty(),
              modified.map(Instant::toEpochMilli).orElse(0L),
              content.length,
              chunk,
              chunks,
              ByteBuffer.wrap(Arrays.copyOfRange(content, from, to)),
              table.timelineZone().getId(),
              Link.NONE));
    }
    return events;
  }
}

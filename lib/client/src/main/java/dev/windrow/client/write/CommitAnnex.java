package dev.windrow.client.write;

import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import java.util.Map;

/** What a write stores in its instant's extra metadata, beside the schema. */
interface CommitAnnex {
  CommitAnnex NONE = (timeline, commit, extra) -> {};

  /** The extra metadata of the inflight file. */
  default Map<String, String> whilePending() {
    return Map.of();
  }

  /** Whether another worker may roll the write back while its heartbeat is fresh. */
  default boolean canBeSuperseded() {
    return false;
  }

  /** Adds to the metadata of the completed file. It runs under the lock, and throws to refuse. */
  void complete(Timeline timeline, InstantTime commit, Map<String, String> extra);
}

package dev.windrow.table.metadata;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * What Windrow adds to the commit that completes a plan, in its {@code extraMetadata}.
 *
 * @param failedGroups those of the dropped groups whose rewrite failed
 * @param wastedBytes the size of the files that were written for dropped groups
 * @param reason why groups were dropped, or empty
 */
public record CommitNotes(
    int committedGroups,
    int droppedGroups,
    int failedGroups,
    long wastedBytes,
    String reason,
    Rate rate) {
  private static final String FORMAT = "1";
  private static final String COMMITTED = "windrow.groups.committed";
  private static final String DROPPED = "windrow.groups.dropped";
  private static final String FAILED = "windrow.groups.failed";
  private static final String WASTED = "windrow.wasted.bytes";
  private static final String REASON = "windrow.reason";
  private static final String REWRITTEN_GROUPS = "windrow.rewritten.groups";
  private static final String REWRITTEN_BYTES = "windrow.rewritten.bytes";
  private static final String REWRITE_MILLIS = "windrow.rewrite.millis";

  /** The groups and input bytes that the executors rewrote, and the time that they took. */
  public record Rate(int groups, long bytes, Duration time) {}

  /** Empty for a commit of Hudi's, of an earlier release, or in a later format. */
  public static Optional<CommitNotes> of(CommitMetadata commit) {
    Map<String, String> extra = commit.extra();
    if (!FORMAT.equals(extra.get(PlanNotes.FORMAT_KEY))) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new CommitNotes(
              Integer.parseInt(extra.getOrDefault(COMMITTED, "")),
              Integer.parseInt(extra.getOrDefault(DROPPED, "")),
              Integer.parseInt(extra.getOrDefault(FAILED, "")),
              Long.parseLong(extra.getOrDefault(WASTED, "")),
              extra.getOrDefault(REASON, ""),
              new Rate(
                  Integer.parseInt(extra.getOrDefault(REWRITTEN_GROUPS, "")),
                  Long.parseLong(extra.getOrDefault(REWRITTEN_BYTES, "")),
                  Duration.ofMillis(Long.parseLong(extra.getOrDefault(REWRITE_MILLIS, ""))))));
    } catch (NumberFormatException malformed) {
      return Optional.empty(); // The notes decide no row, so they are no reason to refuse a table.
    }
  }

  public Map<String, String> toExtraMetadata() {
    return Map.of(
        PlanNotes.FORMAT_KEY,
        FORMAT,
        COMMITTED,
        Integer.toString(committedGroups),
        DROPPED,
        Integer.toString(droppedGroups),
        FAILED,
        Integer.toString(failedGroups),
        WASTED,
        Long.toString(wastedBytes),
        REASON,
        reason,
        REWRITTEN_GROUPS,
        Integer.toString(rate.groups()),
        REWRITTEN_BYTES,
        Long.toString(rate.bytes()),
        REWRITE_MILLIS,
        Long.toString(rate.time().toMillis()));
  }
}

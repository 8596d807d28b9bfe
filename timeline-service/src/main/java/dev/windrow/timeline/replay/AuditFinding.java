package dev.windrow.timeline.replay;

import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import java.util.Locale;
import java.util.Optional;

/**
 * A defect in an event log, or a difference between the log and its table.
 *
 * @param subject an instant file's name, or the events concerned
 * @param time the finding's position on the timeline, if that is known
 */
public record AuditFinding(Kind kind, String subject, String detail, Optional<InstantTime> time) {
  public enum Kind {
    CHANGED_INSTANT,
    MISSING_INSTANT,
    EXTRA_INSTANT,
    UNREADABLE_TABLE,
    REMOVED_EVENT,
    ALTERED_EVENT,
    UNCHAINED_EVENT,
    REORDERED_EVENT,
    FORGED_EVENT,
    FOREIGN_EVENT,
    UNSIGNED_EVENT,
    UNKNOWN_KEY,
    UNSIGNED_HISTORY,
    GAP;

    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether this kind of finding means that the event log changed after it was written. */
    public boolean breaksChain() {
      return switch (this) {
        case REMOVED_EVENT,
            ALTERED_EVENT,
            UNCHAINED_EVENT,
            REORDERED_EVENT,
            FORGED_EVENT,
            FOREIGN_EVENT,
            UNSIGNED_EVENT,
            UNKNOWN_KEY ->
            true;
        case CHANGED_INSTANT,
            MISSING_INSTANT,
            EXTRA_INSTANT,
            UNREADABLE_TABLE,
            UNSIGNED_HISTORY,
            GAP ->
            false;
      };
    }
  }

  public static AuditFinding about(InstantFile file, Kind kind, String detail) {
    return new AuditFinding(kind, file.name(), detail, Optional.of(file.time()));
  }

  @Override
  public String toString() {
    return "%s %s: %s".formatted(kind.label(), subject, detail);
  }
}

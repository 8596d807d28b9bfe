package dev.windrow.services.health;

import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.position.IngestNotes;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds an ingestion that has stopped, is behind, or has left records out. */
record IngestCheck(Table table, IngestNotes notes) {
  /** Records that were left out are reported for this long, and afterwards only counted. */
  private static final Duration RECENT = Duration.ofDays(1);

  List<HealthFinding> findings() {
    return Stream.of(backlog(), deadLetters(), skip()).flatMap(Optional::stream).toList();
  }

  /** An idle topic makes no commits, so silence counts only while records are unread. */
  private Optional<HealthFinding> backlog() {
    Duration limit = table.settings().get(HealthSettings.INGEST_DELAY);
    Instant last = Instant.ofEpochMilli(notes.committedMillis());
    String unread =
        "%s of the topic %s".formatted(Numbers.count(notes.lag(), "record"), notes.topic());
    if (notes.lag() > 0 && table.platform().isOlderThan(last, limit)) {
      return warning(
          "Nothing has been ingested since %s, with %s unread."
              .formatted(last.truncatedTo(ChronoUnit.SECONDS), unread),
          "See that windrow ingest runs, and read its log.");
    }
    double seconds =
        notes.recordsPerSecond() > 0 ? (double) notes.lag() / notes.recordsPerSecond() : 0;
    return seconds <= (double) limit.toSeconds()
        ? Optional.empty()
        : warning(
            "Ingestion is %s behind, which is %s at its present rate."
                .formatted(unread, Numbers.count(Math.round(seconds / 60), "minute")),
            "If that does not fall, run more ingest workers, up to one for each partition of the"
                + " topic.");
  }

  private Optional<HealthFinding> deadLetters() {
    long count =
        notes.recent().stream()
            .filter(batch -> isRecent(batch.committedMillis()))
            .mapToLong(IngestNotes.Batch::deadLetters)
            .sum();
    return count == 0
        ? Optional.empty()
        : warning(
            "The last commits left out %s of the topic %s."
                .formatted(Numbers.count(count, "record"), notes.topic()),
            "The dead letters give each record and its reason. Mend the producer, and send them"
                + " again.");
  }

  private Optional<HealthFinding> skip() {
    return notes.skips().stream()
        .filter(skip -> isRecent(skip.committedMillis()))
        .reduce((earlier, later) -> later)
        .flatMap(
            skip ->
                warning(
                    "Commit %s moved the position in the topic %s: %s"
                        .formatted(
                            skip.instant(),
                            notes.topic(),
                            skip.description().replaceFirst("\\.?$", ".")),
                    "If records were passed over, load them from their source."));
  }

  private boolean isRecent(long millis) {
    return !table.platform().isOlderThan(Instant.ofEpochMilli(millis), RECENT);
  }

  private static Optional<HealthFinding> warning(String text, String remedy) {
    return Optional.of(HealthFinding.warning(FindingKind.INGESTION, text, remedy));
  }
}

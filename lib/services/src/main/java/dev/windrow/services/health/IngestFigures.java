package dev.windrow.services.health;

import dev.windrow.table.position.IngestNotes;
import java.time.Instant;

/**
 * The state of a table's ingestion, as its last ingested commit records it.
 *
 * @param lag the records that were still unread at that commit
 * @param deadLetters all so far
 */
public record IngestFigures(
    String topic,
    long lag,
    double recordsPerSecond,
    long records,
    long deadLetters,
    Instant committedAt) {
  static IngestFigures of(IngestNotes notes) {
    return new IngestFigures(
        notes.topic(),
        notes.lag(),
        notes.recordsPerSecond(),
        notes.records(),
        notes.deadLetters(),
        Instant.ofEpochMilli(notes.committedMillis()));
  }
}

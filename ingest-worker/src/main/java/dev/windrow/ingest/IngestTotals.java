package dev.windrow.ingest;

import dev.windrow.table.Numbers;

/**
 * What a worker has committed since it started.
 *
 * @param records all that it read, the bad ones too
 */
public record IngestTotals(long commits, long records, long deadLetters, String deadLetterTopic) {
  public String describe() {
    String bad =
        deadLetters == 0
            ? ""
            : ", and sent %s of them to %s"
                .formatted(Numbers.grouped(deadLetters), deadLetterTopic);
    return "Ingested %s in %s%s."
        .formatted(Numbers.count(records, "record"), Numbers.count(commits, "commit"), bad);
  }
}

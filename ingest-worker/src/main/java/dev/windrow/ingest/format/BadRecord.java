package dev.windrow.ingest.format;

/**
 * A record that cannot become a row.
 *
 * @param index its place in the list that was decoded
 */
public record BadRecord(int index, String cause) {}

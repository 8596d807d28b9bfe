package dev.windrow.client;

/**
 * A completed write.
 *
 * @param instant its time on the timeline
 * @param files how many files it wrote
 */
public record Commit(String instant, long inserted, long updated, long deleted, int files) {}

package dev.windrow.rewrite;

/**
 * A finished, durable base file.
 *
 * @param createMillis how long it took to write
 */
public record WrittenFile(OutputFile file, long rows, long bytes, long createMillis) {}

package dev.windrow.rewrite.slice;

/** A finished, durable log file. */
public record WrittenLog(long bytes, long rows, long deletes) {}

package dev.windrow.table.timeline;

import java.time.Instant;

/** A timeline file as a listing showed it. */
public record TimelineEntry(InstantFile file, long bytes, Instant modified) {}

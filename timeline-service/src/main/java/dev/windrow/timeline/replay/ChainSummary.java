package dev.windrow.timeline.replay;

import dev.windrow.events.Link;

/**
 * What a table's log consists of.
 *
 * @param events the distinct ones that are intact
 * @param unchained those of version 1
 * @param branched those that share their number with another, as when two watchers ran at once
 * @param head the link with the highest number
 */
public record ChainSummary(
    long events, long duplicates, long unchained, long branched, Link head) {}

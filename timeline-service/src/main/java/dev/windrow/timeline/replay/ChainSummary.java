package dev.windrow.timeline.replay;

import dev.windrow.events.Link;

/**
 * Counts of the events in one table's event log.
 *
 * @param events the distinct, intact events
 * @param unchained the events of format version 1, which have no hash
 * @param branched the events that share a sequence number, as when two watchers ran at once
 * @param signed the events that carry a signature
 * @param verified those of them that were checked against a key
 * @param head the link with the highest sequence number
 */
public record ChainSummary(
    long events,
    long duplicates,
    long unchained,
    long branched,
    long signed,
    long verified,
    Link head) {}

package dev.windrow.timeline.replay;

import dev.windrow.events.Link;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** The hashes of a chain's events by sequence number, in 32 bytes each. */
final class Hashes {
  private static final int PAGE_EVENTS = 256;
  private static final int BYTES = 32;
  private static final byte[] ABSENT = new byte[BYTES];

  private final NavigableMap<Long, byte[]> pages = new TreeMap<>();

  /** The links whose number another event had first. */
  private final Set<String> rivals = new HashSet<>();

  /** Returns whether the link is new. Its hash must have been verified. */
  boolean add(Link link) {
    if (!hasAny(link.sequence())) {
      byte[] page =
          pages.computeIfAbsent(pageOf(link.sequence()), first -> new byte[PAGE_EVENTS * BYTES]);
      System.arraycopy(
          HexFormat.of().parseHex(link.hash()), 0, page, startOf(link.sequence()), BYTES);
      return true;
    }
    return !has(link.sequence(), link.hash()) && rivals.add(link.hash());
  }

  boolean has(long sequence, String hash) {
    return (hasAny(sequence) && HexFormat.of().formatHex(at(sequence)).equals(hash))
        || rivals.contains(hash);
  }

  boolean hasAny(long sequence) {
    return !Arrays.equals(at(sequence), ABSENT);
  }

  /** Looks at every hash. */
  boolean has(String hash) {
    return pages.keySet().stream()
        .flatMapToLong(page -> LongStream.range(page * PAGE_EVENTS, (page + 1) * PAGE_EVENTS))
        .anyMatch(sequence -> has(sequence, hash));
  }

  /** The greatest number below this one that an event has, or 0. */
  long before(long sequence) {
    for (long page : pages.headMap(pageOf(sequence), true).descendingKeySet()) {
      for (long at = Math.min(sequence, (page + 1) * PAGE_EVENTS) - 1;
          at >= page * PAGE_EVENTS;
          at--) {
        if (hasAny(at)) {
          return at;
        }
      }
    }
    return 0;
  }

  long rivals() {
    return rivals.size();
  }

  private byte[] at(long sequence) {
    byte[] page = pages.get(pageOf(sequence));
    return page == null
        ? ABSENT
        : Arrays.copyOfRange(page, startOf(sequence), startOf(sequence) + BYTES);
  }

  private static long pageOf(long sequence) {
    return Math.floorDiv(sequence, PAGE_EVENTS);
  }

  private static int startOf(long sequence) {
    return Math.floorMod(sequence, PAGE_EVENTS) * BYTES;
  }
}

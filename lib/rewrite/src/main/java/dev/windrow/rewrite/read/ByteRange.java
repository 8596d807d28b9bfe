package dev.windrow.rewrite.read;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/** The bytes of a file from one position up to another. */
record ByteRange(long from, long to) {
  int length() {
    return Math.toIntExact(to - from);
  }

  /** Joins the ranges that lie at most a gap apart, and cuts the result into pieces of one size. */
  static List<ByteRange> join(List<ByteRange> ranges, long gap, long pieceBytes) {
    Deque<ByteRange> joined = new ArrayDeque<>();
    for (ByteRange next :
        ranges.stream().sorted(Comparator.comparingLong(ByteRange::from)).toList()) {
      ByteRange last =
          !joined.isEmpty() && next.from - joined.getLast().to <= gap ? joined.removeLast() : next;
      joined.add(new ByteRange(last.from, Math.max(last.to, next.to)));
    }
    List<ByteRange> pieces = new ArrayList<>();
    for (ByteRange range : joined) {
      for (long from = range.from; from < range.to; from += pieceBytes) {
        pieces.add(new ByteRange(from, Math.min(range.to, from + pieceBytes)));
      }
    }
    return pieces;
  }
}

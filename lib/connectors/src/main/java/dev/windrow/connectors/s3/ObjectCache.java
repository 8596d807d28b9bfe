package dev.windrow.connectors.s3;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The small objects and small ranges that this process has read from one bucket. An object is
 * forgotten when this process changes it, or when any answer shows it with another entity tag. So
 * what is here is no older than the last listing of its folder. Thread-safe.
 */
final class ObjectCache {
  /** The most that is kept of one object, over all its cached ranges. */
  static final int MAX_BYTES_PER_OBJECT = 2 << 20;

  private static final long MOST_BYTES = 64 << 20;
  private static final int ENTRY_BYTES = 1 << 10;
  private static final Duration LONGEST_STAY = Duration.ofMinutes(10);

  /** A range of an object. Nobody changes its array. */
  @SuppressWarnings("ArrayRecordComponent")
  record Piece(long position, byte[] bytes) {
    boolean covers(long from, long count) {
      return from >= position && from + count <= position + bytes.length;
    }
  }

  /** What is known of one version of an object. */
  record Known(ObjectHead head, List<Piece> pieces) {
    Optional<Piece> covering(long from, long count) {
      return pieces.stream().filter(piece -> piece.covers(from, count)).findAny();
    }

    /** Adds a piece, in the place of those that it covers. */
    Known plus(Piece added) {
      Stream<Piece> kept =
          pieces.stream().filter(piece -> !added.covers(piece.position, piece.bytes.length));
      return new Known(head, Stream.concat(Stream.of(added), kept).toList());
    }

    int bytes() {
      return pieces.stream().mapToInt(piece -> piece.bytes.length).sum();
    }
  }

  private final Cache<String, Known> objects =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(Math.min(MOST_BYTES, Runtime.getRuntime().maxMemory() / 32))
          .weigher((String key, Known known) -> ENTRY_BYTES + known.bytes())
          .expireAfterWrite(LONGEST_STAY)
          .build();

  Optional<Known> find(String key) {
    return Optional.ofNullable(objects.getIfPresent(key));
  }

  /** Keeps an answer, unless its object would then take too much room. */
  void keep(String key, Known answer) {
    Known joined =
        find(key)
            .filter(known -> known.head.hasTag(answer.head.tag()))
            .map(known -> known.plus(answer.pieces.get(0)))
            .orElse(answer);
    noteTag(key, answer.head.tag());
    if (joined.bytes() <= MAX_BYTES_PER_OBJECT) {
      objects.put(key, joined);
    }
  }

  void noteTag(String key, String tag) {
    if (find(key).filter(known -> !known.head.hasTag(tag)).isPresent()) {
      forget(key);
    }
  }

  void forget(String key) {
    objects.invalidate(key);
  }
}

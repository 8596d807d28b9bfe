package dev.windrow.timeline.api;

import dev.windrow.table.Platform;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps the latest few answers for a while, so that open pages do not list a table again and again.
 * Thread-safe.
 */
final class Memo<K, V> {
  private record Kept<V>(Object version, Instant made, V value) {}

  private final Platform platform;
  private final int capacity;
  private final Duration life;
  private final Map<K, Kept<V>> kept = new LinkedHashMap<>(16, 0.75f, true);

  Memo(Platform platform, int capacity, Duration life) {
    this.platform = platform;
    this.capacity = capacity;
    this.life = life;
  }

  /** The kept answer if it is of an equal version, or else a new one. */
  V get(K key, Object version, Supplier<V> answer) {
    return find(key)
        .filter(old -> old.version().equals(version) && !platform.isStale(old.made(), life))
        .map(Kept::value)
        .orElseGet(
            () -> {
              V value = answer.get();
              return keep(key, new Kept<>(version, platform.now(), value));
            });
  }

  private synchronized Optional<Kept<V>> find(K key) {
    return Optional.ofNullable(kept.get(key));
  }

  private synchronized V keep(K key, Kept<V> answer) {
    kept.put(key, answer);
    if (kept.size() > capacity) {
      kept.remove(kept.keySet().iterator().next());
    }
    return answer.value();
  }
}

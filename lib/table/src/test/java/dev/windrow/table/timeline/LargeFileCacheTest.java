package dev.windrow.table.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class LargeFileCacheTest {
  private final LargeFileCache<Integer> cache = new LargeFileCache<>();
  private int reads;

  private int get(String table, long bytes, long modified) {
    InstantFile file = InstantFile.requested(new InstantTime("5"), Action.CLUSTERING);
    TimelineEntry entry = new TimelineEntry(file, bytes, Instant.ofEpochMilli(modified));
    return cache.get(table, entry, content -> ++reads, decoder -> decoder.apply(new byte[0]));
  }

  @Test
  void largeFileIsReadOnceUntilItChanges() {
    assertThat(
            List.of(
                get("a", 1 << 20, 1),
                get("a", 1 << 20, 1),
                get("a", 1 << 20, 2),
                get("b", 1 << 20, 2)))
        .containsExactly(1, 1, 2, 3);
  }

  @Test
  void smallFileIsAlwaysRead() {
    assertThat(List.of(get("a", 100, 1), get("a", 100, 1))).containsExactly(1, 2);
  }
}

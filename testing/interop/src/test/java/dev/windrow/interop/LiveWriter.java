package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * One Hudi writer that inserts and upserts at random, and remembers its rows. No write may fail.
 */
final class LiveWriter {
  private static final int NEW_KEYS = 20;
  private static final int UPDATED_KEYS = 3;

  private final HudiTable table;
  private final Random random;

  /** The ordering value of each key. */
  private final Map<Long, Long> acknowledged = new TreeMap<>();

  private int commits;
  private int upserts;
  private long nextKey;

  LiveWriter(HudiTable table, long seed) {
    this.table = table;
    this.random = new Random(seed);
  }

  /** Inserts and upserts take turns, so that even a short run has both. */
  void writeOnce() throws IOException {
    int ts = ++commits;
    boolean isUpsert = ts > 2 && ts % 2 == 1;
    List<Long> keys =
        isUpsert ? oldKeys() : LongStream.range(nextKey, nextKey += NEW_KEYS).boxed().toList();
    String rows =
        Rides.rows(
            ts,
            keys.stream()
                .map("(%dL)"::formatted)
                .collect(
                    Collectors.joining(
                        ",", "(select /*+ coalesce(1) */ id from values ", " as ids(id))")));
    if (isUpsert) {
      table.upsert(rows);
      upserts++;
    } else if (ts > 2 && random.nextInt(4) == 0) {
      table.insert(rows);
    } else {
      table.bulkInsert(rows);
    }
    keys.forEach(key -> acknowledged.put(key, (long) ts));
  }

  /** Few, so that a later upsert seldom covers up a lost one. */
  private List<Long> oldKeys() {
    List<Long> keys = new ArrayList<>(acknowledged.keySet());
    Collections.shuffle(keys, random);
    return keys.subList(0, UPDATED_KEYS);
  }

  void assertHudiReadsWhatItAcknowledged() throws IOException {
    for (String listing : Snapshot.BOTH_LISTINGS) {
      assertThat(table.query("select id, ts, rider from $table", listing))
          .as(listing)
          .map(row -> "%s %s %s".formatted(row.get("id"), row.get("ts"), row.get("rider").asText()))
          .containsExactlyInAnyOrderElementsOf(
              acknowledged.entrySet().stream()
                  .map(
                      row -> "%d %d rider-%d".formatted(row.getKey(), row.getValue(), row.getKey()))
                  .toList());
    }
  }

  int commits() {
    return commits;
  }

  int upserts() {
    return upserts;
  }

  @Override
  public String toString() {
    return "%d commits, %d of them upserts, %d rows"
        .formatted(commits(), upserts, acknowledged.size());
  }
}

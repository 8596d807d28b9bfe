package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;

/** A table of rides in two cities, filled a batch of 100 keys at a time. */
final class Rides {
  static final int BATCH = 100;

  private Rides() {}

  static HudiTable create(Hudi hudi, Path folder, String type, String... writerSettings)
      throws IOException {
    return new HudiTable(hudi, folder, writerSettings)
        .create(
            "id bigint, ts bigint, rider string, fare decimal(10,2), started timestamp, day date,"
                + " tip double, city string",
            "partitioned by (city) tblproperties (type='%s', primaryKey='id', preCombineField='ts')"
                .formatted(type));
  }

  /** Commits each batch from {@code first} to before {@code end}, as one file in each city. */
  static void addBatches(HudiTable table, int first, int end) throws IOException {
    for (int batch = first; batch < end; batch++) {
      table.bulkInsert(
          rows(1, "range(%d, %d, 1, 1)".formatted(batch * BATCH, (batch + 1) * BATCH)));
    }
  }

  /** A query for the rides with the ids of a range, all with one ordering value. */
  static String rows(int ts, String range) {
    return """
    select id, bigint(%d), concat('rider-', id), cast(id / 4 as decimal(10,2)),
      timestamp_micros(1700000000000000 + id * 1000001), date_add(date'2024-01-01', int(id)),
      if(id %% 3 = 0, null, id / 8), if(id %% 2 = 0, 'oslo', 'lima') from %s
    """
        .formatted(ts, range);
  }

  /** Has Hudi update every seventh ride, and checks that each key is there once and up to date. */
  static void assertUpsertDoublesNoKey(HudiTable table, int batches, int ts, String... settings)
      throws IOException {
    upsert(table, batches, ts, settings);
    assertEachKeyOnce(table, batches, ts);
  }

  static void upsert(HudiTable table, int batches, int ts, String... settings) throws IOException {
    table.upsert(rows(ts, "range(0, %d, 7, 1)".formatted(batches * BATCH)), settings);
  }

  static void assertEachKeyOnce(HudiTable table, int batches, int ts) throws IOException {
    int rides = batches * BATCH;
    for (String listing : Snapshot.BOTH_LISTINGS) {
      assertThat(table.query("select id, ts from $table", listing))
          .as(listing)
          .map(row -> List.of(row.get("id").asLong(), row.get("ts").asLong()))
          .containsExactlyInAnyOrderElementsOf(
              LongStream.range(0, rides)
                  .mapToObj(id -> List.of(id, id % 7 == 0 ? ts : 1L))
                  .toList());
    }
  }
}

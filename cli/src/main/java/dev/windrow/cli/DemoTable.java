package dev.windrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.client.BulkInsert;
import dev.windrow.client.NewTable;
import dev.windrow.client.Snapshot;
import dev.windrow.table.Table;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.zip.CRC32;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;

/** The demo's table of made-up trips, as a streaming writer would leave it. */
final class DemoTable {
  static final int COMMITS = 4;

  private static final int FILES_PER_CITY = 4;
  private static final int ROWS_PER_ROUND = 6_000;
  private static final List<String> CITIES = List.of("austin", "berlin", "chennai");
  private static final Schema SCHEMA =
      SchemaBuilder.record("trip")
          .fields()
          .requiredString("trip_id")
          .requiredLong("ts")
          .optionalString("rider")
          .optionalDouble("fare")
          .optionalString("city")
          .endRecord();

  /**
   * A digest of all rows that does not depend on their order or their files.
   *
   * @param sum of a checksum of each row, with its key, commit time and sequence number
   */
  record Digest(long rows, long sum) {}

  private final Table table;
  private final SplittableRandom random = new SplittableRandom(1);
  private long nextRow;

  DemoTable(Tables tables, String location) {
    table =
        new NewTable("trips", SCHEMA, "trip_id", Optional.of("city"), TableVersion.NINE)
            .createAt(tables, location);
  }

  Table table() {
    return table;
  }

  InstantTime commitSmallFiles() {
    try (BulkInsert insert = new BulkInsert(table)) {
      for (int round = 0; round < FILES_PER_CITY; round++) {
        for (int row = 0; row < ROWS_PER_ROUND; row++) {
          insert.write(nextTrip());
        }
        insert.rollFiles();
      }
      return insert.commit();
    }
  }

  Digest digest() {
    java.util.LongSummaryStatistics checksums = new java.util.LongSummaryStatistics();
    Snapshot.forEachRow(
        table,
        row -> {
          CRC32 checksum = new CRC32();
          for (Schema.Field field : row.getSchema().getFields()) {
            if (!field.name().equals("_hoodie_file_name")) {
              checksum.update((row.get(field.pos()) + "|").getBytes(UTF_8));
            }
          }
          checksums.accept(checksum.getValue());
        });
    return new Digest(checksums.getCount(), checksums.getSum());
  }

  private GenericRecord nextTrip() {
    GenericRecord trip = new GenericData.Record(SCHEMA);
    trip.put("trip_id", new UUID(random.nextLong(), nextRow).toString());
    trip.put("ts", nextRow++);
    trip.put("rider", "rider-" + random.nextInt(5_000));
    trip.put("fare", random.nextInt(500, 9_000) / 100.0);
    trip.put("city", CITIES.get(random.nextInt(CITIES.size())));
    return trip;
  }
}

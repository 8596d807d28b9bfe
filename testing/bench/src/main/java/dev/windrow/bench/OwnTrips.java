package dev.windrow.bench;

import dev.windrow.client.BulkInsert;
import dev.windrow.client.NewTable;
import dev.windrow.table.Table;
import dev.windrow.table.TableVersion;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;

/** Trips in one partition, written by Windrow's client, which is quicker at it than Spark. */
final class OwnTrips {
  private static final List<String> PAYMENTS = List.of("card", "cash", "wallet", "voucher");
  private static final List<String> TAGS = List.of("airport", "night", "promo", "pet");

  static final Schema SCHEMA =
      SchemaBuilder.record("trip")
          .fields()
          .optionalString("trip_id")
          .optionalLong("ts")
          .name("started")
          .type()
          .optional()
          .type(LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG)))
          .optionalString("rider")
          .optionalString("driver")
          .optionalDouble("begin_lat")
          .optionalDouble("begin_lon")
          .optionalDouble("end_lat")
          .optionalDouble("end_lon")
          .optionalInt("distance_m")
          .optionalInt("passengers")
          .optionalDouble("fare")
          .optionalDouble("tip")
          .optionalString("payment")
          .optionalBoolean("shared")
          .name("tags")
          .type()
          .optional()
          .array()
          .items()
          .stringType()
          .optionalString("city")
          .endRecord();

  private OwnTrips() {}

  static Table create(Path folder) {
    return new NewTable("trips", SCHEMA, "trip_id", Optional.of("city"), TableVersion.NINE)
        .createAt(LocalTables.TABLES, folder.toString());
  }

  static void write(Path folder, int files, IntUnaryOperator rowsOfFile) {
    SplittableRandom random = new SplittableRandom(1);
    long id = 0;
    try (BulkInsert insert = new BulkInsert(create(folder))) {
      for (int file = 0; file < files; file++) {
        for (int left = rowsOfFile.applyAsInt(file); left > 0; left--) {
          insert.write(trip(id++, random));
        }
        insert.rollFiles();
      }
      insert.commit();
    }
  }

  private static GenericRecord trip(long id, SplittableRandom random) {
    GenericRecord trip = new GenericData.Record(SCHEMA);
    trip.put(
        "trip_id",
        HexFormat.of().toHexDigits(random.nextLong())
            + HexFormat.of().toHexDigits(random.nextLong()));
    trip.put("ts", id);
    trip.put("started", (1_700_000_000 + id / 4 + random.nextInt(600)) * 1_000_000);
    trip.put("rider", "rider-" + random.nextInt(500_000));
    trip.put("driver", "driver-" + random.nextInt(5_000));
    trip.put("begin_lat", random.nextInt(1_000_000) / 1e6 + 37);
    trip.put("begin_lon", random.nextInt(1_000_000) / 1e6 - 122);
    trip.put("end_lat", random.nextInt(1_000_000) / 1e6 + 37);
    trip.put("end_lon", random.nextInt(1_000_000) / 1e6 - 122);
    trip.put("distance_m", random.nextInt(40_000));
    trip.put("passengers", random.nextInt(1, 5));
    trip.put("fare", random.nextInt(20_000) / 100.0);
    trip.put("tip", random.nextInt(3) == 0 ? null : random.nextInt(2_000) / 100.0);
    trip.put("payment", PAYMENTS.get(random.nextInt(PAYMENTS.size())));
    trip.put("shared", random.nextInt(10) == 0);
    int firstTag = random.nextInt(3);
    trip.put("tags", TAGS.subList(firstTag, firstTag + random.nextInt(3)));
    trip.put("city", "austin");
    return trip;
  }
}

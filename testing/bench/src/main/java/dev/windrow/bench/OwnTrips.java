package dev.windrow.bench;

import dev.windrow.client.TableCreator;
import dev.windrow.client.TableSpec;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.client.write.SmallFileWriter;
import dev.windrow.table.Table;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;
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
    return TableCreator.create(
        LocalTables.TABLES.with(
            Map.of(
                ClientSettings.TABLE_NAME.key(), "trips", ClientSettings.HIVE_STYLE.key(), "true")),
        folder.toString(),
        TableSpec.of(SCHEMA, "trip_id").partitionBy("city"));
  }

  static void write(Path folder, int files, IntUnaryOperator rowsOfFile) {
    write(folder, files, rowsOfFile, Map.of());
  }

  static void write(
      Path folder, int files, IntUnaryOperator rowsOfFile, Map<String, String> settings) {
    create(folder);
    append(folder, files, rowsOfFile, settings);
  }

  /** Adds one commit. Each call begins with the same rows. */
  static void append(
      Path folder, int files, IntUnaryOperator rowsOfFile, Map<String, String> settings) {
    Table table = LocalTables.TABLES.with(settings).open(folder.toString());
    SplittableRandom random = new SplittableRandom(1);
    long id = 0;
    try (SmallFileWriter insert = new SmallFileWriter(table)) {
      for (int file = 0; file < files; file++) {
        long first = id;
        long end = id += rowsOfFile.applyAsInt(file);
        Iterable<GenericRecord> trips =
            () -> LongStream.range(first, end).mapToObj(next -> trip(next, random)).iterator();
        insert.addFiles(trips);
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

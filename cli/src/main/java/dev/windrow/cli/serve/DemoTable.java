package dev.windrow.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.client.Query;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableCreator;
import dev.windrow.client.TableSpec;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.client.write.SmallFileWriter;
import dev.windrow.embedded.InlineServices;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;

/** The demo's table of made-up trips, as a streaming writer would leave it. */
public final class DemoTable {
  static final int COMMITS = 4;

  private static final int FILES_PER_CITY = 4;
  private static final int ROWS_PER_ROUND = 6_000;
  private static final List<String> CITIES = List.of("austin", "berlin", "chennai");
  static final Map<String, String> LAYOUT =
      Map.of(ClientSettings.TABLE_NAME.key(), "trips", ClientSettings.HIVE_STYLE.key(), "true");
  static final Schema SCHEMA =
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
   * @param sum the sum of the rows' checksums, which cover key, commit time and sequence number
   */
  record Digest(long rows, long sum) {}

  private final Table table;
  private final SplittableRandom random = new SplittableRandom(1);
  private long nextRow;

  public DemoTable(Tables tables, String location) {
    table =
        TableCreator.create(
            tables.with(LAYOUT), location, TableSpec.of(SCHEMA, "trip_id").partitionBy("city"));
  }

  Table table() {
    return table;
  }

  public InstantTime commitSmallFiles() {
    try (SmallFileWriter insert = new SmallFileWriter(table)) {
      for (int round = 0; round < FILES_PER_CITY; round++) {
        insert.addFiles(
            Stream.generate(() -> trip(random, nextRow++)).limit(ROWS_PER_ROUND).toList());
      }
      return insert.commit();
    }
  }

  Digest digest() {
    LongSummaryStatistics checksums = new LongSummaryStatistics();
    new TableClient(table.tables(), table.location(), new InlineServices())
        .read(Query.snapshot().withMetaColumns())
        .forEach(row -> checksums.accept(checksum(row)));
    return new Digest(checksums.getCount(), checksums.getSum());
  }

  private static long checksum(GenericRecord row) {
    CRC32 checksum = new CRC32();
    for (Schema.Field field : row.getSchema().getFields()) {
      if (!field.name().equals("_hoodie_file_name")) {
        checksum.update((row.get(field.pos()) + "|").getBytes(UTF_8));
      }
    }
    return checksum.getValue();
  }

  static GenericRecord trip(SplittableRandom random, long number) {
    GenericRecord trip = new GenericData.Record(SCHEMA);
    trip.put("trip_id", new UUID(random.nextLong(), number).toString());
    trip.put("ts", number);
    trip.put("rider", "rider-" + random.nextInt(5_000));
    trip.put("fare", random.nextInt(500, 9_000) / 100.0);
    trip.put("city", CITIES.get(random.nextInt(CITIES.size())));
    return trip;
  }
}

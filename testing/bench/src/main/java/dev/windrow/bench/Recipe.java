package dev.windrow.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;

/** The tables that the benchmark makes for itself. */
enum Recipe {
  TRIPS,
  ZSTD_TRIPS,
  SNAPPY_TRIPS,
  SORTED_TRIPS,
  TRIP_FILES,
  UPDATED_TRIPS,
  BUCKET_TRIPS,
  PARTIAL_TRIPS,
  LARGE_GROUP,
  TENTH_OF_LARGE_GROUP,
  MANY_FILES,
  MANY_PARTITIONS,
  ONE_PARTITION;

  private static final int LISTED_FILES = 1_000_000;

  void make(Path folder, Workshop shop) throws IOException, InterruptedException, SQLException {
    switch (this) {
      case TRIPS, ZSTD_TRIPS, SNAPPY_TRIPS ->
          HudiTrips.write(folder, shop.scaled(500_000), codec());
      case SORTED_TRIPS -> Lookups.makeTable(folder, shop);
      case TRIP_FILES ->
          new TripFiles(folder).write(LocalTables.liveFiles(shop.fixture(TRIPS).folder()));
      case UPDATED_TRIPS -> LoggedTrips.PLAIN.make(folder, shop);
      case BUCKET_TRIPS -> LoggedTrips.BUCKETS.make(folder, shop);
      case PARTIAL_TRIPS -> LoggedTrips.PARTIAL.make(folder, shop);
      case LARGE_GROUP -> OwnTrips.write(folder, 240, file -> shop.scaled(100_000));
      case TENTH_OF_LARGE_GROUP -> OwnTrips.write(folder, 24, file -> shop.scaled(100_000));
      case MANY_FILES -> OwnTrips.write(folder, shop.scaled(2_000), file -> 500);
      case MANY_PARTITIONS -> LinkedTable.write(folder, shop.scaled(LISTED_FILES), 1_000);
      case ONE_PARTITION -> LinkedTable.write(folder, shop.scaled(LISTED_FILES), LISTED_FILES);
    }
  }

  /** The compression of the table's base files, as settings name it. */
  String codec() {
    return this == ZSTD_TRIPS ? "zstd" : this == SNAPPY_TRIPS ? "snappy" : "gzip";
  }

  /** The others are only listed, have logs, or are no tables. */
  boolean isRead() {
    return this != TRIP_FILES
        && this != UPDATED_TRIPS
        && this != BUCKET_TRIPS
        && this != PARTIAL_TRIPS
        && this != MANY_PARTITIONS
        && this != ONE_PARTITION;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}

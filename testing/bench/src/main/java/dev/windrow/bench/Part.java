package dev.windrow.bench;

import java.util.List;
import java.util.Locale;

/** What can be run by name, in the order of a full run. */
enum Part {
  MERGE,
  SORT,
  Z_ORDER,
  HILBERT,
  ZSTD,
  SNAPPY,
  READ,
  LOOKUP,
  LAYOUT,
  BULK_INSERT,
  UPSERT,
  COMPACT,
  COMPACT_BUCKETS,
  COMPACT_PARTIAL,
  READERS,
  MEMORY,
  OPEN_FILES,
  SCALING,
  PLANNING,
  LARGE_PLANS,
  REPLAY,
  KAFKA,
  INGEST,
  LAKE,
  RANKING,
  S3,
  SOAK,
  SOAK_MOR,
  SOAK_KAFKA,
  SOAK_KAFKA_MOR,
  SOAK_METADATA,
  SOAK_SIX,
  DUCKDB,
  JAVA_CLIENT;

  List<Recipe> tables() {
    return switch (this) {
      case ZSTD -> List.of(Recipe.ZSTD_TRIPS);
      case SNAPPY -> List.of(Recipe.SNAPPY_TRIPS);
      case MERGE, SORT, Z_ORDER, HILBERT, READ, READERS, KAFKA, S3, DUCKDB, JAVA_CLIENT ->
          List.of(Recipe.TRIPS);
      case LOOKUP -> List.of(Recipe.TRIPS, Recipe.SORTED_TRIPS);
      case BULK_INSERT, UPSERT -> List.of(Recipe.TRIPS, Recipe.TRIP_FILES);
      case SOAK,
          SOAK_MOR,
          SOAK_KAFKA,
          SOAK_KAFKA_MOR,
          SOAK_METADATA,
          SOAK_SIX,
          REPLAY,
          LARGE_PLANS,
          INGEST,
          LAKE,
          RANKING,
          LAYOUT ->
          List.of();
      case COMPACT -> List.of(Recipe.TRIPS, Recipe.UPDATED_TRIPS);
      case COMPACT_BUCKETS -> List.of(Recipe.TRIPS, Recipe.UPDATED_TRIPS, Recipe.BUCKET_TRIPS);
      case COMPACT_PARTIAL -> List.of(Recipe.TRIPS, Recipe.PARTIAL_TRIPS);
      case MEMORY -> List.of(Recipe.LARGE_GROUP);
      case OPEN_FILES -> List.of(Recipe.MANY_FILES);
      case SCALING -> List.of(Recipe.LARGE_GROUP, Recipe.TENTH_OF_LARGE_GROUP);
      case PLANNING -> List.of(Recipe.MANY_PARTITIONS, Recipe.ONE_PARTITION);
    };
  }

  void run(Workshop shop) throws Exception {
    switch (this) {
      case SOAK -> new Soak(shop, SoakSetup.INLINE).run();
      case SOAK_MOR -> new Soak(shop, SoakSetup.MERGE_ON_READ).run();
      case SOAK_KAFKA -> new Soak(shop, SoakSetup.KAFKA).run();
      case SOAK_KAFKA_MOR -> new Soak(shop, SoakSetup.KAFKA_MERGE_ON_READ).run();
      case SOAK_SIX -> new Soak(shop, SoakSetup.VERSION_SIX).run();
      case SOAK_METADATA -> new Soak(shop, SoakSetup.METADATA_TABLE).run();
      case MERGE -> Comparison.run(shop, Work.MERGE);
      case SORT -> Comparison.run(shop, Work.SORT);
      case Z_ORDER -> Comparison.run(shop, Work.Z_ORDER);
      case HILBERT -> Comparison.run(shop, Work.HILBERT);
      case ZSTD -> new Engines(shop, Recipe.ZSTD_TRIPS).run();
      case SNAPPY -> new Engines(shop, Recipe.SNAPPY_TRIPS).run();
      case READ -> Reading.run(shop);
      case LOOKUP -> Lookups.run(shop);
      case LAYOUT -> LayoutRounds.runAll(shop);
      case BULK_INSERT -> Writes.BULK_INSERT.run(shop);
      case UPSERT -> Writes.UPSERT.run(shop);
      case COMPACT -> Compacting.plain(shop);
      case COMPACT_BUCKETS -> Compacting.buckets(shop);
      case COMPACT_PARTIAL -> Compacting.partial(shop);
      case READERS -> ReaderGain.run(shop);
      case MEMORY -> Limits.sortInSmallHeap(shop);
      case OPEN_FILES -> Limits.mergeWithFewOpenFiles(shop);
      case SCALING -> Limits.tenTimesTheRows(shop);
      case PLANNING -> Planning.run(shop);
      case LARGE_PLANS -> LargePlans.run(shop);
      case REPLAY -> Replaying.run(shop);
      case KAFKA -> ExecutorScaling.run(shop);
      case INGEST -> Ingesting.run(shop);
      case LAKE -> LakeScale.run(shop);
      case RANKING -> LakeRanking.run(shop);
      case S3 -> OnS3.run(shop);
      case DUCKDB -> Peers.duckDb(shop);
      case JAVA_CLIENT -> Peers.javaClient(shop);
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}

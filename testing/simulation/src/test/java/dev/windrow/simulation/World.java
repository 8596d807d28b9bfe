package dev.windrow.simulation;

import dev.windrow.client.TableCreator;
import dev.windrow.client.TableSpec;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.InstantFile;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;

/** What the parts of one run share. */
final class World {
  static final int LEASE_MILLIS = 5000;
  static final int STALLED_MILLIS = 30_000;

  /** From this seed on, the table is merge-on-read. */
  static final long FIRST_MERGE_ON_READ_SEED = 1_000_001;

  /** From this seed on, it also has a bucket index with consistent hashing. */
  static final long FIRST_RING_SEED = 2_000_001;

  /**
   * From this seed on, Windrow's client ingests a topic in Hudi's place, into either type of table.
   */
  static final long FIRST_INGEST_SEED = 3_000_001;

  /**
   * From this seed on, an operator undoes what Windrow's client writes or ingests. Any six seeds in
   * a row have each version and type of table.
   */
  static final long FIRST_UNDO_SEED = 4_000_001;

  static final List<String> PARTITIONS = List.of("part=a", "part=b");
  static final Schema SCHEMA =
      SchemaBuilder.record("row").fields().requiredString("id").requiredLong("value").endRecord();
  static final Instant START = Instant.parse("2030-01-01T12:00:00Z");

  final Scheduler scheduler = new Scheduler();
  final Disk disk = new Disk(this::clock);
  final MetadataListing listing = new MetadataListing(disk);
  final Map<String, Long> acknowledged = new TreeMap<>();
  final Dice dice;
  final Schema schema;
  final TableVersion version;
  final Settings settings;
  final Trace trace;
  final Reader reader;
  final Logs logs;
  final boolean isMergeOnRead;
  final boolean hasRings;
  final Rings rings = new Rings(this);
  final MessageLog log;
  final Housekeeping housekeeping;
  final WriterCheck writers = new WriterCheck(this);
  final Damage damage = new Damage(this);

  /** How long a writer may take from its instant time to its requested file. */
  final int requestLagMillis;

  Weather weather;
  long clockOffsetMillis;
  boolean isDiskFull;
  int copiesUnderWay;
  int pausedProcesses;

  /** The process that made the change being observed, or none for Hudi. */
  Optional<Actor> author = Optional.empty();

  World(long seed, Trace trace) {
    this.trace = trace;
    dice = new Dice(seed);
    boolean undoes = seed >= FIRST_UNDO_SEED;
    housekeeping = undoes ? Housekeeping.CLEANING_AND_ARCHIVAL : Housekeeping.of(seed);
    boolean ingests = seed >= FIRST_INGEST_SEED;
    schema = ingests ? Topic.SCHEMA : SCHEMA;
    hasRings = seed >= FIRST_RING_SEED && !ingests;
    weather = housekeeping.weather(dice).plus(hasRings ? HotSpot.atRings(dice) : List.of());
    List<TableVersion> versions = List.of(TableVersion.values());
    if (undoes) {
      isMergeOnRead = seed % 2 == 0;
      version = versions.get((int) (seed % versions.size()));
    } else {
      isMergeOnRead = ingests ? dice.chance(0.5) : seed >= FIRST_MERGE_ON_READ_SEED;
      version = dice.oneOf(versions);
    }
    requestLagMillis = !housekeeping.isWindrows() && dice.chance(0.5) ? 1_000 : 0;
    settings =
        Settings.of(chooseSettings()).with(undoes ? UndoSimulation.retention(dice) : Map.of());
    reader = new Reader(this);
    logs = new Logs(this);
    log = new MessageLog(this);
  }

  private Map<String, String> chooseSettings() {
    Map<String, String> chosen = new HashMap<>();
    chosen.put("windrow.lease", LEASE_MILLIS + "ms");
    chosen.put("windrow.plan.deadline", dice.chance(0.25) ? "8s" : "60s");
    chosen.put("windrow.write.request.lag", requestLagMillis > 0 ? requestLagMillis + "ms" : "");
    chosen.put("windrow.write.stalled.after", STALLED_MILLIS + "ms");
    chosen.put("windrow.set.aside.for", "20s");
    chosen.put("windrow.timeline.zone", "UTC");
    chosen.put("windrow.rewrite.threads", "1");
    chosen.put("windrow.clustering.size.ratio.percent", "0");
    chosen.put("windrow.clustering.execution.strategy", UnreliableRewrite.NAME);
    chosen.put("hoodie.write.lock.wait_time_ms", "8000");
    chosen.put("hoodie.index.bloom.num_entries", "8");
    chosen.put("hoodie.parquet.compression.codec", "uncompressed");
    chosen.put("hoodie.clustering.async.max.commits", dice.oneOf(List.of("1", "2")));
    chosen.put("hoodie.clustering.plan.strategy.max.num.groups", dice.oneOf(List.of("1", "30")));
    chosen.put("hoodie.clustering.plan.strategy.sort.columns", dice.chance(0.2) ? "value" : "");
    housekeeping.choose(chosen, dice);
    if (isMergeOnRead) {
      boolean mergesLogs = dice.chance(0.4);
      chosen.put(
          "windrow.services",
          chosen.getOrDefault("windrow.services", "cluster,compact")
              + (mergesLogs ? ",log-compact" : ""));
      // Clustering counts active commits, of which the tightest archival leaves few.
      if (!housekeeping.isWindrows() && (mergesLogs || dice.chance(0.7))) {
        chosen.put("hoodie.clustering.async.max.commits", "8");
      }
      chosen.put(
          "hoodie.compact.inline.max.delta.commits",
          mergesLogs ? "8" : dice.oneOf(List.of("1", "2", "4")));
      chosen.put(
          "hoodie.compact.inline.trigger.strategy",
          dice.oneOf(List.of("NUM_COMMITS", "NUM_COMMITS_AFTER_LAST_REQUEST", "NUM_OR_TIME")));
      chosen.put("hoodie.compact.inline.max.delta.seconds", "20");
      chosen.put("hoodie.log.compaction.blocks.threshold", "2");
      chosen.put("windrow.compaction.retry.after", "1s");
      chosen.put("windrow.clustering.size.ratio.percent", "0");
    }
    if (hasRings) {
      Rings.choose(chosen, dice);
    }
    return chosen;
  }

  /** The tables on a disk that never fails. */
  Tables faultless() {
    Actor bystander = new Actor(this, "bystander", silent -> {});
    return new Tables(settings, location -> disk, bystander, listing.bridgeOf(bystander));
  }

  /** Creates the table for Windrow's client to write. */
  void createTable(TableSpec spec) {
    TableCreator.create(
        faultless()
            .with(
                Map.of(
                    "hoodie.table.name",
                    "t",
                    "hoodie.write.table.version",
                    Integer.toString(version.number()),
                    "hoodie.datasource.write.table.type",
                    isMergeOnRead ? "MERGE_ON_READ" : "COPY_ON_WRITE",
                    "hoodie.datasource.write.hive_style_partitioning",
                    "true")),
        Disk.LOCATION,
        spec.partitionBy("part"));
  }

  Instant clock() {
    return START.plusMillis(scheduler.now() + clockOffsetMillis);
  }

  String timelineFolder() {
    return version.hasSecondLayout() ? ".hoodie/timeline" : ".hoodie";
  }

  String pathOf(InstantFile file) {
    return timelineFolder() + "/" + file.name();
  }

  /** The timeline file at a path, if it is one. */
  Optional<InstantFile> instantFileAt(String path) {
    return RelativePaths.parent(path).equals(timelineFolder())
        ? InstantFile.parse(RelativePaths.name(path))
        : Optional.empty();
  }

  void note(Object who, String event, Object detail) {
    trace.add(scheduler.now(), who, event, detail);
  }
}

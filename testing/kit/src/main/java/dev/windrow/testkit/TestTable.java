package dev.windrow.testkit;

import dev.windrow.client.Query;
import dev.windrow.client.TableCreator;
import dev.windrow.client.TableSpec;
import dev.windrow.client.read.ReadPlan;
import dev.windrow.client.read.SliceScanner;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.client.write.SmallFileWriter;
import dev.windrow.client.write.TableServices;
import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.metadata.ClusteringCodec;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.Lineage;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.MetadataTable;
import dev.windrow.table.transaction.MetadataTable.Target;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;

/**
 * A real table without a metadata table: by default copy-on-write, with key {@code id} and
 * partition {@code city}.
 */
public final class TestTable {
  /** Small bloom filters and no pause for clock skew, so that tests are quick. */
  public static final Map<String, String> QUICK =
      Map.of("hoodie.index.bloom.num_entries", "100", TableSettings.CLOCK_SKEW.key(), "0");

  /** For a client whose writes meet no plan. */
  public static final TableServices NO_SERVICES =
      new TableServices() {
        @Override
        public void makeWay(Table table, InstantTime plan) {
          throw new IllegalStateException("This client cannot pass " + plan);
        }

        @Override
        public void finish(Table table, InstantTime plan) {
          throw new IllegalStateException("This client cannot finish " + plan);
        }
      };

  private static final int ROWS_PER_FILE = 10;
  private static final Schema SCHEMA =
      SchemaBuilder.record("row")
          .fields()
          .requiredString("id")
          .requiredLong("score")
          .optionalString("city")
          .endRecord();

  private static final MetadataTable ABSENT =
      new MetadataTable() {
        @Override
        public void recordCommit(Target table, InstantFile inflight, byte[] metadata) {
          throw new IllegalStateException("This table has no metadata table.");
        }

        @Override
        public void recordClean(Target table, InstantTime clean, byte[] metadata) {
          throw new IllegalStateException("This table has no metadata table.");
        }

        @Override
        public void tidy(Target table) {
          throw new IllegalStateException("This table has no metadata table.");
        }

        @Override
        public void recordRollback(Target table, InstantTime rollback, byte[] metadata) {
          throw new IllegalStateException("This table has no metadata table.");
        }
      };

  private final Path root;
  private final TestClock clock = new TestClock();
  private final Map<String, String> settings = new HashMap<>(QUICK);
  private int nextRow;

  public TestTable(Path root, TableVersion version) {
    this(root, version, TableSpec.of(SCHEMA, "id").partitionBy("city"));
  }

  /** A table of other columns, which the caller fills. */
  public TestTable(Path root, TableVersion version, TableSpec spec) {
    this(root, version, spec, ClientSettings.TableType.COPY_ON_WRITE);
  }

  public TestTable(Path root, TableVersion version, TableSpec spec, ClientSettings.TableType type) {
    this.root = root;
    TableCreator.create(
        tables()
            .with(
                Map.of(
                    ClientSettings.TABLE_NAME.key(),
                    "t",
                    ClientSettings.TABLE_TYPE.key(),
                    type.name(),
                    ClientSettings.HIVE_STYLE.key(),
                    "true",
                    ClientSettings.TABLE_VERSION.key(),
                    Integer.toString(version.number()))),
        root.toString(),
        spec);
  }

  public Path root() {
    return root;
  }

  public String location() {
    return open().location();
  }

  public TestClock clock() {
    return clock;
  }

  public TestTable set(String key, String value) {
    settings.put(key, value);
    return this;
  }

  public Tables tables() {
    return tables(HookedStorage.Hook.NONE);
  }

  public Tables tables(HookedStorage.Hook hook) {
    return new Tables(
        Settings.of(settings),
        location -> new HookedStorage(Path.of(location.replaceFirst("^file:", "")), clock, hook),
        clock,
        ABSENT);
  }

  public Table open() {
    return tables().open(root.toString());
  }

  public Timeline timeline() {
    return open().readTimeline();
  }

  /** One commit with a new small file in each of these cities. */
  public InstantTime commit(String... cities) {
    try (SmallFileWriter insert = begin(cities)) {
      return insert.commit();
    }
  }

  public TestTable commits(int count, String... cities) {
    IntStream.range(0, count).forEach(commit -> commit(cities));
    return this;
  }

  /** Such a commit, left pending. */
  public SmallFileWriter begin(String... cities) {
    SmallFileWriter insert = new SmallFileWriter(open());
    List<GenericRecord> rows = new ArrayList<>();
    for (String city : cities) {
      for (int row = 0; row < ROWS_PER_FILE; row++) {
        rows.add(
            new GenericRecordBuilder(SCHEMA)
                .set("id", "key-" + nextRow)
                .set("score", nextRow++ * 7919L % 1000)
                .set("city", city)
                .build());
      }
    }
    insert.addFiles(rows);
    return insert;
  }

  /** Starts an upsert as Hudi does: an inflight file that names the group. */
  public InstantTime beginUpdate(FileSlice slice) {
    try (Transaction transaction = Transaction.begin(open(), Duration.ofMinutes(1))) {
      InstantTime time = transaction.newInstantTime();
      transaction.publish(InstantFile.requested(time, Action.COMMIT), new byte[0]);
      transaction.publish(
          InstantFile.inflight(time, Action.COMMIT),
          CommitCodec.encode(upsertOf(slice, ""), Action.COMMIT, open().version()));
      return time;
    }
  }

  /** Ends that upsert with a new version of the group's file, which has the same rows. */
  public void finishUpdate(FileSlice slice, InstantTime time) {
    String name = BaseFile.nameOf(slice.group().fileId(), "0-1-1", time);
    Storage storage = open().storage();
    storage.createIfAbsent(
        slice.group().pathOf(name), storage.read(slice.asInput().basePath()).orElseThrow());
    try (Transaction transaction = Transaction.begin(open(), Duration.ofMinutes(1))) {
      transaction.complete(InstantFile.inflight(time, Action.COMMIT), upsertOf(slice, name));
    }
  }

  private static CommitMetadata upsertOf(FileSlice slice, String fileName) {
    Lineage lineage = new Lineage(Optional.of(slice.baseInstant()), "", 0, 1, 0);
    WriteStat stat =
        new WriteStat(slice.group(), fileName, ROWS_PER_FILE, slice.baseBytes(), 0, lineage);
    return new CommitMetadata("UPSERT", List.of(stat), List.of(), Map.of());
  }

  public List<FileSlice> slices() {
    return new FileSystemView(open(), timeline()).latestSlices();
  }

  /** Gives each row with Hudi's five columns, in the files' order. */
  public void forEachRow(Consumer<GenericRecord> action) {
    new SliceScanner(ReadPlan.of(open(), Query.snapshot().withMetaColumns())).forEach(action);
  }

  /** Each row as text, with every column but the file's name, in the files' order. */
  public List<String> rows() {
    List<String> rows = new ArrayList<>();
    forEachRow(
        row -> {
          row.put("_hoodie_file_name", "");
          rows.add(row.toString());
        });
    return rows;
  }

  /** Every file below the table's folder, hidden ones too. */
  public List<String> files() {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths
          .filter(Files::isRegularFile)
          .map(path -> root.relativize(path).toString())
          .sorted()
          .toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Those files, without the record that a withdrawn plan leaves on the timeline. */
  public List<String> filesButRollbacks() {
    return files().stream().filter(path -> !path.contains(".rollback")).toList();
  }

  /** Files that are neither the table's description, on its timeline, nor listed by a commit. */
  public List<String> strayFiles() {
    Timeline timeline = timeline();
    Set<String> known = new HashSet<>(Set.of(TableProperties.PATH));
    timeline.entries().forEach(entry -> known.add(timeline.pathOf(entry.file())));
    timeline
        .completedWrites()
        .forEach(
            write -> timeline.metadata(write).writeStats().forEach(stat -> known.add(stat.path())));
    return files().stream()
        .filter(path -> !known.contains(path) && !path.endsWith(".hoodie_partition_metadata"))
        .toList();
  }

  /** Schedules clustering as Hudi does: a plan without Windrow's notes, and no heartbeat. */
  public InstantTime scheduleAsHudi(List<FileSlice> slices, String... sortColumns) {
    ClusteringGroup group =
        new ClusteringGroup(slices.stream().map(FileSlice::asInput).toList(), 1, 1);
    ClusteringPlan plan =
        new ClusteringPlan(List.of(group), List.of(sortColumns), List.of(), Optional.empty());
    try (Transaction transaction = Transaction.begin(open(), Duration.ofMinutes(1))) {
      InstantTime time = transaction.newInstantTime();
      transaction.publish(
          InstantFile.requested(time, Action.clusteringIn(open().version())),
          ClusteringCodec.encode(plan, open().storage()));
      return time;
    }
  }

  /** Archives what is older than the last write, whatever would hold it. */
  public void archiveAllButLast() {
    Table table = open();
    try (Transaction transaction = Transaction.begin(table, Duration.ZERO)) {
      Timeline timeline = table.readTimeline();
      List<TimelineInstant> writes = timeline.completedWrites();
      InstantTime last = writes.get(writes.size() - 1).time();
      table
          .archive()
          .move(
              transaction,
              timeline,
              timeline.instants().stream()
                  .filter(instant -> instant.isCompleted() && instant.time().isBefore(last))
                  .filter(instant -> instant.action() != Action.RESTORE)
                  .toList());
    }
  }

  /** Puts an empty file on the timeline, without the lock. */
  public void put(InstantFile file) {
    open().storage().createIfAbsent(timeline().pathOf(file), new byte[0]);
  }
}

package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.replace.ExpiryPlan;
import dev.windrow.client.replace.ExpirySettings;
import dev.windrow.client.replace.ReplacePlanner;
import dev.windrow.client.write.PartitionDrop;
import dev.windrow.embedded.InlineServices;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * One release of Hudi reads, upserts, cleans and archives after Windrow has replaced partitions.
 */
abstract class PartitionsContract {
  private static final String WRITE = Orders.WRITE;
  private static final String MERGE_ON_READ = WRITE + "table.type=MERGE_ON_READ";
  private static final List<String> RECORD_INDEX =
      List.of(
          "hoodie.index.type=RECORD_INDEX",
          "hoodie.record.index.update.partition.path=true",
          "hoodie.metadata.record.index.enable=true",
          "hoodie.metadata.record.index.min.filegroup.count=1",
          "hoodie.metadata.record.index.max.filegroup.count=1",
          "hoodie.metadata.index.column.stats.enable=true");
  private static final String[] TIDY = {
    "hoodie.cleaner.commits.retained=1",
    "hoodie.keep.min.commits=2",
    "hoodie.keep.max.commits=3",
    "hoodie.metadata.compact.max.delta.commits=1",
    "hoodie.compact.inline.max.delta.commits=1"
  };
  private static final int MOST_UPSERTS = 8;

  private final HudiRelease release;
  private final List<Order> expected = new ArrayList<>();
  private Orders orders;

  @TempDir Path folder;

  PartitionsContract(HudiRelease release) {
    this.release = release;
  }

  @Test
  void hudiReadsAndUpsertsAfterAnOverwriteAndADrop() throws Exception {
    create("city", RECORD_INDEX, in("oslo", 0, 4, 1), in("lima", 4, 8, 1), in("rome", 8, 12, 1));

    overwrite(Operation.INSERT_OVERWRITE, in("oslo", 2, 4, 2));
    drop("lima");
    hudiUpserts(
        List.of(
            new Order(0, 3, "back", "oslo"),
            new Order(2, 3, "new", "oslo"),
            new Order(4, 3, "back", "lima")));

    assertHudiReads();
  }

  @Tag("thorough")
  @Test
  void hudiCleansAndArchivesCopyOnWriteAfterEachCommand() throws Exception {
    runEachCommandAndLetHudiTidy(/* isMergeOnRead= */ false);
  }

  @Tag("thorough")
  @Test
  void hudiCleansAndArchivesMergeOnReadAfterEachCommand() throws Exception {
    runEachCommandAndLetHudiTidy(/* isMergeOnRead= */ true);
  }

  private void runEachCommandAndLetHudiTidy(boolean isMergeOnRead) throws Exception {
    List<String> settings = new ArrayList<>(RECORD_INDEX);
    if (isMergeOnRead) {
      settings.add(MERGE_ON_READ);
    }
    create("city", settings, in("oslo", 0, 4, 1), in("lima", 4, 8, 1), in("rome", 8, 12, 1));
    // On merge-on-read, lima's base file still has the key that moves.
    hudiUpserts(List.of(new Order(0, 2, "new", "oslo"), new Order(4, 2, "moved", "rome")));

    overwrite(Operation.INSERT_OVERWRITE, in("oslo", 2, 4, 3));
    drop("lima");
    assertHudiReads();
    Snapshot.assertSkippingLosesNoRow(orders.table, "ts = 3 and id > 1", 2);
    hudiUpserts(
        List.of(
            new Order(0, 4, "back", "oslo"),
            new Order(4, 4, "moved again", "oslo"),
            new Order(5, 4, "back", "lima")));
    assertHudiReads();

    overwrite(
        Operation.INSERT_OVERWRITE_TABLE,
        Stream.concat(in("rome", 0, 2, 5).stream(), in("kyiv", 20, 22, 5).stream()).toList());
    assertHudiReads();
    expireAfterAMonth("kyiv");
    assertHudiReads();

    List<String> replaced =
        orders.table.files().baseFiles().stream().filter(file -> !file.startsWith("rome")).toList();
    for (int ts = 6; !orders.table.files().completed("replacecommit").isEmpty(); ts++) {
      assertThat(ts - 6).as("upserts without an archival").isLessThan(MOST_UPSERTS);
      hudiUpserts(
          List.of(new Order(0, ts, "tidy", "rome"), new Order(20, ts, "back", "kyiv")), TIDY);
    }
    assertThat(orders.table.files().baseFiles()).doesNotContainAnyElementsOf(replaced);
    assertHudiReads();
  }

  @Tag("thorough")
  @Test
  void hudiFindsTheNewBuckets() throws Exception {
    create(
        "city",
        List.of(MERGE_ON_READ, "hoodie.index.type=BUCKET", "hoodie.bucket.index.num.buckets=2"),
        in("oslo", 0, 4, 1),
        in("lima", 4, 8, 1));

    overwrite(Operation.INSERT_OVERWRITE, in("oslo", 1, 3, 2));
    drop("lima");
    hudiUpserts(Stream.concat(in("oslo", 0, 2, 3).stream(), in("lima", 4, 6, 3).stream()).toList());

    assertHudiReads();
  }

  @Tag("thorough")
  @Test
  void hudiRollsBackAnOverwriteThatDiedOnATableWithoutPartitions() throws Exception {
    create("", List.of(), in("oslo", 0, 4, 1));
    overwrite(Operation.INSERT_OVERWRITE_TABLE, in("lima", 2, 6, 2));
    assertHudiReads();

    String died =
        orders
            .client()
            .write(Operation.INSERT_OVERWRITE, List.of(new Order(9, 3, "lost", "rome").toRecord()))
            .instant();
    orders.table.files().reopen(died);
    hudiUpserts(in("lima", 5, 7, 4), "hoodie.rollback.using.markers=false");

    assertThat(orders.table.files().pending()).isEmpty();
    assertHudiReads();
  }

  /** In a partitioned record index, one key can have an entry in each partition. */
  void assertPartitionedRecordIndexForgetsReplacedKeys() throws Exception {
    create(
        "city",
        List.of(
            "hoodie.index.type=RECORD_LEVEL_INDEX",
            "hoodie.metadata.record.level.index.enable=true",
            // With this index and statistics, Hudi 1.2.0 fails an upsert even on a table of its
            // own.
            "hoodie.metadata.index.column.stats.enable=false"),
        in("oslo", 0, 2, 1),
        in("lima", 0, 2, 1));
    assertThat(orders.table.files().property("hoodie.table.metadata.partitions"))
        .contains("record_index");

    overwrite(
        Operation.INSERT_OVERWRITE,
        List.of(new Order(0, 2, "new", "oslo"), new Order(1, 2, "new", "lima")));
    Order back = new Order(0, 3, "back", "lima");
    orders.hudiWrites("upsert", Order.query(List.of(back)));
    expected.add(back);

    assertHudiReads();
  }

  @SafeVarargs
  private void create(String partitions, List<String> settings, List<Order>... rows)
      throws Exception {
    for (List<Order> some : rows) {
      expected.addAll(some);
    }
    orders =
        Orders.byHudi(
            Hudi.shared(release),
            folder,
            new Orders.Shape("id", partitions, true, settings),
            expected);
  }

  private static List<Order> in(String city, long first, long end, long ts) {
    return LongStream.range(first, end).mapToObj(id -> new Order(id, ts, "n" + ts, city)).toList();
  }

  private void overwrite(Operation operation, List<Order> rows) {
    orders.client().write(operation, rows.stream().map(Order::toRecord).toList());
    expected.removeIf(
        old ->
            operation == Operation.INSERT_OVERWRITE_TABLE
                || rows.stream().anyMatch(row -> row.city().equals(old.city())));
    expected.addAll(rows);
  }

  private void drop(String city) {
    orders.client().partitions().drop(List.of(city));
    expected.removeIf(old -> old.city().equals(city));
  }

  /** Only the plan is made a month from now, since Hudi could not write after such an instant. */
  private void expireAfterAMonth(String city) {
    Table table =
        Tables.onRealStorage(
                Settings.of(
                    Map.of(
                        ExpirySettings.DAYS.key(),
                        "30",
                        "hoodie.partition.ttl.strategy.partition.selected",
                        city)),
                new HudiMetadataTable())
            .open(folder.toString());
    ReplacePlanner planner = new ReplacePlanner(table, table.readTimeline(), Optional.empty());
    ExpiryPlan plan = ExpiryPlan.of(table, planner, Instant.now().plus(Duration.ofDays(31)));
    new PartitionDrop(table, new InlineServices(), Duration.ZERO).run(planner, plan.drop());
    expected.removeIf(old -> old.city().equals(city));
  }

  private void hudiUpserts(List<Order> rows, String... options) throws Exception {
    orders.hudiWrites("upsert", Order.query(rows), options);
    expected.removeIf(old -> rows.stream().anyMatch(row -> row.id() == old.id()));
    expected.addAll(rows);
  }

  private void assertHudiReads() throws Exception {
    for (String listing : Snapshot.BOTH_LISTINGS) {
      assertThat(orders.readByHudi(listing))
          .as(listing)
          .containsExactlyInAnyOrderElementsOf(Orders.texts(expected));
    }
    assertThat(Orders.texts(orders.client().read(Query.snapshot())))
        .containsExactlyInAnyOrderElementsOf(Orders.texts(expected));
  }
}

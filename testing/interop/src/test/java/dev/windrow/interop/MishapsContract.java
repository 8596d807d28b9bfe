package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.Scan;
import dev.windrow.client.write.SmallFileWriter;
import dev.windrow.interop.Orders.Shape;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Dead and slow writers, Hudi's cleaner and its ways to spell a key, on tables that both write. */
abstract class MishapsContract {
  private static final List<Order> FIRST = Order.range(0, 100, 1, "first");
  private static final String NO_METADATA = "hoodie.metadata.enable=false";

  private final HudiRelease release;
  private Hudi hudi;
  @TempDir Path folder;

  MishapsContract(HudiRelease release) {
    this.release = release;
  }

  @BeforeEach
  void startHudi() throws Exception {
    hudi = Hudi.shared(release);
  }

  /** Known fault 15. The releases write {@code 7} and {@code id:7} under the same properties. */
  @Test
  void aComplexKeyOfOneFieldIsSpeltAsStored() throws Exception {
    Orders orders =
        Orders.byHudi(
            hudi,
            folder,
            new Shape(
                "id",
                "city",
                NO_METADATA,
                Orders.WRITE + "keygenerator.class=org.apache.hudi.keygen.ComplexKeyGenerator"),
            FIRST);

    assertThat(orders.windrowUpserts(Order.range(0, 100, 2, "second")).updated()).isEqualTo(100);
    orders.windrowWrites(Operation.DELETE, Order.range(0, 10, 2, "gone"));

    assertThat(orders.readByHudi())
        .hasSize(90)
        .containsExactlyInAnyOrderElementsOf(orders.expected());
    assertThat(orders.table.query("select _hoodie_record_key key from $table where id = 17"))
        .map(row -> row.get("key").asText())
        .containsExactly(release == HudiRelease.V1_2_0 ? "id:17" : "17");
  }

  /** Hudi's row writer and its Avro writer spell a timestamp differently. */
  @Tag("thorough")
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"id; seen; upsert", "id,seen; city; bulk_insert"})
  void aTimestampIsSpeltAsStoredOrRefused(String keys, String partitions, String operation)
      throws Exception {
    Orders orders =
        Orders.byHudi(
            hudi,
            folder,
            new Shape(keys, partitions, NO_METADATA),
            FIRST,
            Orders.WRITE + "operation=" + operation);
    List<String> before = orders.table.files().timeline();

    Throwable refusal =
        catchThrowable(() -> orders.windrowUpserts(Order.range(0, 100, 2, "second")));

    if (refusal != null) {
      assertThat(operation).isEqualTo("bulk_insert");
      assertThat(refusal).hasMessageContaining("where Windrow would write");
      assertThat(orders.table.files().timeline()).isEqualTo(before);
    }
    assertThat(Orders.texts(orders.client().read(Query.snapshot())))
        .containsExactlyInAnyOrderElementsOf(orders.expected());
  }

  /**
   * One write dies before its commit. The other has updated the metadata table and lost its
   * markers.
   */
  @Tag("thorough")
  @Test
  void windrowRollsBackDeadWritesOfHudis() throws Exception {
    Orders orders = Orders.byHudi(hudi, folder, new Shape("id", "city"), FIRST);
    orders.hudiWrites("upsert", Order.query(Order.range(90, 110, 2, "dead")));
    String dead = orders.lastCommit();
    orders.table.files().reopen(dead);

    orders.windrowUpserts(Order.range(95, 105, 1, "alive"), "windrow.write.stalled.after=1ms");

    assertRolledBack(orders, dead);

    assertThatThrownBy(
            () ->
                orders.hudiWrites(
                    "upsert",
                    Order.query(Order.range(90, 110, 2, "dead")),
                    "hoodie.precommit.validators=org.apache.hudi.client.validator.SqlQuerySingleResultPreCommitValidator",
                    "hoodie.precommit.validators.single.value.sql.queries=select count(*) from"
                        + " <TABLE_NAME>#0"))
        .hasMessageContaining("HoodieValidationException");
    String refused = orders.table.files().pending().iterator().next();
    assertThat(orders.table.files().baseFiles()).anyMatch(file -> file.contains(refused));
    orders.windrowUpserts(Order.range(0, 5, 1, "alive"), "windrow.write.stalled.after=1ms");
    assertRolledBack(orders, refused);

    orders.hudiUpserts(Order.range(80, 120, 3, "last"));
    orders.assertBothRead();
  }

  @Tag("thorough")
  @Test
  void hudiRollsBackADeadWriteOfWindrows() throws Exception {
    Orders orders = Orders.byHudi(hudi, folder.resolve("live"), new Shape("id", "city"), FIRST);
    Path frozen = folder.resolve("frozen");
    Table table =
        Tables.onRealStorage(Settings.DEFAULTS, new HudiMetadataTable())
            .open(orders.table.folder().toString());
    String dead;
    try (SmallFileWriter writer = new SmallFileWriter(table)) {
      writer.addFiles(Order.range(100, 110, 1, "dead").stream().map(Order::toRecord).toList());
      dead = writer.time().text();
      orders.table.files().copyTo(frozen);
    }
    // The table as a kill would have left it.
    Files.move(orders.table.folder(), folder.resolve("cleared"));
    Files.move(frozen, orders.table.folder());
    assertThat(orders.table.files().baseFiles()).anyMatch(file -> file.contains(dead));

    orders.hudiUpserts(Order.range(95, 105, 2, "alive"));

    assertRolledBack(orders, dead);
    orders.windrowUpserts(Order.range(80, 120, 3, "last"));
    orders.assertBothRead();
  }

  /** Known fault 29. */
  @Tag("thorough")
  @Test
  void aSlowCommitThatHudiOvertakesIsDeliveredOnce() throws Exception {
    Orders orders = Orders.byHudi(hudi, folder, new Shape("id", "city"), FIRST);
    List<Order> slow = Order.range(100, 110, 1, "slow");
    List<Order> quick = Order.range(0, 10, 2, "quick");
    String start = orders.client().read(Query.snapshot()).checkpoint();
    Scan poll;
    try (SmallFileWriter writer =
        new SmallFileWriter(
            Tables.onRealStorage(Settings.DEFAULTS, new HudiMetadataTable())
                .open(folder.toString()))) {
      writer.addFiles(slow.stream().map(Order::toRecord).toList());
      orders.hudiUpserts(
          quick,
          "hoodie.cleaner.policy.failed.writes=LAZY",
          "hoodie.write.concurrency.mode=OPTIMISTIC_CONCURRENCY_CONTROL",
          "hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.FileSystemBasedLockProvider");
      poll = orders.client().read(Query.changesSince(start));
      assertThat(Orders.texts(poll)).containsExactlyInAnyOrderElementsOf(Orders.texts(quick));
      writer.commit();
      orders.expect(slow);
    }

    poll = orders.client().read(Query.changesSince(poll.checkpoint()));
    assertThat(Orders.texts(poll)).containsExactlyInAnyOrderElementsOf(Orders.texts(slow));
    assertThat(Orders.texts(orders.client().read(Query.changesSince(poll.checkpoint())))).isEmpty();
    orders.assertBothRead();
  }

  /** Known fault 30. */
  @Tag("thorough")
  @Test
  void aRangeThatHudiCleanedAndArchivedNamesTheEarliestUsableInstant() throws Exception {
    Orders orders = Orders.byWindrow(hudi, folder, new Shape("id", "city", NO_METADATA), FIRST);
    String first = orders.lastCommit();
    Map<String, Integer> turns = new HashMap<>();
    for (int turn = 0; turn < 8; turn++) {
      List<Order> rows = Order.range(10L * turn, 10L * turn + 10, 2, "turn " + turn);
      if (turn < 7) {
        orders.windrowUpserts(rows);
      } else {
        orders.hudiUpserts(
            rows,
            "hoodie.cleaner.commits.retained=1",
            "hoodie.keep.min.commits=2",
            "hoodie.keep.max.commits=3");
      }
      turns.put(orders.lastCommit(), turn);
    }
    assertThat(orders.table.files().timeline()).noneMatch(name -> name.startsWith(first));
    assertThat(orders.table.files().baseFiles()).noneMatch(name -> name.contains(first));

    assertThatThrownBy(() -> orders.client().read(Query.asOf(first)))
        .hasMessageContaining("earliest usable instant");
    String message =
        catchThrowable(() -> orders.client().read(Query.changesSince(first))).getMessage();
    String earliest = message.replaceFirst(".*earliest usable instant is (\\d+).*", "$1");
    assertThat(turns).containsKey(earliest);
    assertThat(Orders.texts(orders.client().read(Query.changesSince(earliest))))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            orders.expected().subList(10 * turns.get(earliest) + 10, 80));
    assertThat(
            Orders.texts(
                orders
                    .client("hoodie.datasource.read.incr.fallback.fulltablescan.enable=true")
                    .read(Query.changesSince(first))))
        .containsExactlyInAnyOrderElementsOf(orders.expected().subList(0, 80));
    orders.assertBothRead();
  }

  private static void assertRolledBack(Orders orders, String dead) throws IOException {
    assertThat(orders.table.files().pending()).isEmpty();
    assertThat(orders.table.files().completed("rollback"))
        .anyMatch(name -> TableFiles.timeOf(name).compareTo(dead) > 0);
    assertThat(orders.table.files().baseFiles()).noneMatch(file -> file.contains(dead));
    orders.assertBothRead();
  }
}

package dev.windrow.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.input.Input;
import dev.windrow.embedded.EmbeddedClient;
import dev.windrow.planner.worker.Planner;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.Timeline;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Columns that Hudi has renamed, dropped, added again, moved and widened keep their values. */
abstract class SchemaOnReadContract {
  private static final String BY_ID = "hoodie.schema.on.read.enable=true";

  /** Hudi 0.15 reads a widened nested column in no other way. */
  private static final String ROW_BY_ROW = "spark.sql.parquet.enableVectorizedReader=false";

  private static final String PLAIN_COLUMNS =
      "select id, ts, title, gone, cast(n as string) n, cast(price as string) price, since, s,"
          + " items from $table";

  private final HudiRelease release;
  @TempDir Path folder;
  private HudiTable table;

  SchemaOnReadContract(HudiRelease release) {
    this.release = release;
  }

  private void alter(String... changes) throws IOException {
    for (String change : changes) {
      table.execute("alter table $table " + change);
    }
  }

  private void upsertAltered(int ts, int step) throws IOException {
    table.upsert(
        ("select id, 'again' gone, bigint(%d) ts, 'title-' || id title, id * 10000000000 n, cast(id"
                + " / 4 as decimal(12,3)) price, '2024-02-0' || (id %% 9 + 1) since,"
                + " named_struct('left', int(id), 'b', 'b') s, array(named_struct('width',"
                + " bigint(id))) items from range(0, 40, %d, 1)")
            .formatted(ts, step));
  }

  private void assertBothRead(List<ObjectNode> rows, String... listings) throws Exception {
    for (String listing : listings) {
      assertThat(table.query(PLAIN_COLUMNS, BY_ID, ROW_BY_ROW, listing))
          .as(listing)
          .containsExactlyInAnyOrderElementsOf(rows);
    }
    List<String> read = new ArrayList<>();
    EmbeddedClient.open(folder.toString(), Map.of())
        .read(Query.snapshot())
        .forEach(
            row ->
                read.add(
                    Stream.of("id", "title", "gone", "n", "since", "s", "items")
                        .map(name -> String.valueOf(row.get(name)).replaceAll("[ \"]", ""))
                        .toList()
                        .toString()));
    // The old files' statistics are of other names and types.
    Map.<String, Predicate<ObjectNode>>of(
            "title = 'name-1'", row -> row.path("title").asText().equals("name-1"),
            "gone is null", row -> !row.hasNonNull("gone"),
            "n between 3 and 9 and s.left > 3", row -> row.path("n").asText().matches("[4-9]"),
            "price > 30.5", row -> row.path("price").asDouble() > 30.5,
            "since = '2024-01-31'", row -> row.path("since").asText().equals("2024-01-31"))
        .forEach(
            (filter, meets) ->
                assertThat(
                        EmbeddedClient.open(folder.toString(), Map.of())
                            .read(Query.snapshot().where(filter))
                            .count())
                    .as(filter)
                    .isPositive()
                    .isEqualTo(rows.stream().filter(meets).count()));
    assertThat(read)
        .containsExactlyInAnyOrderElementsOf(
            rows.stream()
                .map(
                    row ->
                        Stream.of("id", "title", "gone", "n", "since", "s", "items")
                            .map(name -> String.valueOf(row.get(name)).replaceAll("[ \"]", ""))
                            .toList()
                            .toString())
                .toList());
  }

  @Test
  void baseFilesAndLogsOfOlderVersionsAreMatchedById() throws Exception {
    Hudi hudi = Hudi.shared(release);
    table =
        new HudiTable(
                hudi,
                folder,
                BY_ID,
                "hoodie.compact.inline=false",
                "hoodie.metadata.index.column.stats.enable=false",
                ROW_BY_ROW,
                "hoodie.datasource.write.schema.allow.auto.evolution.column.drop=true")
            .create(
                "id bigint, ts bigint, name string, gone string, n int, price int, since date, s"
                    + " struct<a:int,b:string>, items array<struct<w:int>>",
                "tblproperties (type='mor', primaryKey='id', preCombineField='ts')");
    String old =
        "select id, bigint(%1$d) ts, 'name-%1$d' name, 'old' gone, int(id) n, int(id) price,"
            + " date'2024-01-31' since, named_struct('a', int(id), 'b', 'b') s,"
            + " array(named_struct('w', %1$d)) items from range(0, 40, %2$d, 1)";
    table.upsert(old.formatted(1, 1));
    table.upsert(old.formatted(2, 3));
    String beforeRenaming =
        EmbeddedClient.open(folder.toString(), Map.of()).read(Query.snapshot()).checkpoint();
    alter(
        "rename column name to title",
        "drop column gone",
        "add columns (gone string after id)",
        "alter column n type bigint",
        "alter column price type decimal(12,3)",
        "alter column since type string",
        "rename column s.a to left",
        "rename column items.element.w to width",
        "alter column items.element.width type bigint");
    upsertAltered(3, 5);
    List<ObjectNode> rows = table.query(PLAIN_COLUMNS, BY_ID, ROW_BY_ROW);
    assertThat(rows).hasSize(40).filteredOn(row -> row.hasNonNull("gone")).hasSize(8);
    assertBothRead(rows);
    assertThat(
            EmbeddedClient.open(folder.toString(), Map.of())
                .read(Query.asOf(beforeRenaming).where("name = 'name-2' and gone = 'old'"))
                .count())
        .isEqualTo(14);

    SharedTable shared = new SharedTable(hudi, folder, List.of());
    shared.run(new Compaction());
    shared.clean();
    assertBothRead(rows, Snapshot.BOTH_LISTINGS.toArray(String[]::new));

    upsertAltered(4, 7);
    shared
        .client()
        .write(
            Operation.UPSERT,
            Input.stream(
                "row.json",
                new ByteArrayInputStream(
                    "{\"id\": 1, \"ts\": 9, \"title\": \"own\"}".getBytes(UTF_8))));
    rows = table.query(PLAIN_COLUMNS, BY_ID, ROW_BY_ROW);
    assertThat(rows)
        .hasSize(40)
        .filteredOn(row -> row.path("title").asText().equals("own"))
        .hasSize(1);

    // The plan is older than the last version, and so its files must be too.
    Table opened = shared.open("windrow.clustering.size.ratio.percent=0");
    Planner planner = new Planner(opened, new Clustering());
    Timeline timeline = opened.readTimeline();
    assertThat(
            planner.schedule(planner.propose(timeline), timeline, "a test", Duration.ofMinutes(1)))
        .isPresent();
    alter("rename column title to heading");
    shared.run(new Clustering());
    assertThat(table.query(PLAIN_COLUMNS.replace("title", "heading title"), BY_ID, ROW_BY_ROW))
        .containsExactlyInAnyOrderElementsOf(rows);
  }
}

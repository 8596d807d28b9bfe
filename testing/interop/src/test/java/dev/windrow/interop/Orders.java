package dev.windrow.interop;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Commit;
import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.Scan;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableSpec;
import dev.windrow.embedded.EmbeddedClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A table that Hudi and Windrow both write, beside a map of the rows that it should hold. */
final class Orders {
  static final String WRITE = "hoodie.datasource.write.";

  /**
   * What a table is made with, by either side.
   *
   * @param settings as {@code key=value}, for every write of both
   */
  record Shape(String keys, String partitions, boolean byEventTime, List<String> settings) {
    Shape(String keys, String partitions, String... settings) {
      this(keys, partitions, true, List.of(settings));
    }
  }

  final HudiTable table;
  private final HudiRelease release;
  private final Shape shape;
  private final Map<Long, Order> model = new TreeMap<>();

  private Orders(Hudi hudi, Path folder, Shape shape) {
    this.table = new HudiTable(hudi, folder, shape.settings().toArray(String[]::new));
    this.release = hudi.release();
    this.shape = shape;
  }

  /** Hudi creates the table with its first write. */
  static Orders byHudi(Hudi hudi, Path folder, Shape shape, List<Order> rows, String... options)
      throws IOException {
    Orders orders = new Orders(hudi, folder, shape);
    List<String> all =
        new ArrayList<>(
            List.of(
                "hoodie.table.name=orders",
                WRITE + "recordkey.field=" + shape.keys(),
                WRITE + "partitionpath.field=" + shape.partitions()));
    if (shape.byEventTime()) {
      all.add(WRITE + "precombine.field=ts");
    }
    all.addAll(List.of(options));
    orders.hudiUpserts(rows, all.toArray(String[]::new));
    return orders;
  }

  static Orders byWindrow(Hudi hudi, Path folder, Shape shape, List<Order> rows) {
    Orders orders = new Orders(hudi, folder, shape);
    TableSpec spec =
        TableSpec.of(Order.SCHEMA, names(shape.keys())).partitionBy(names(shape.partitions()));
    Map<String, String> settings = new HashMap<>(orders.settings());
    settings.putIfAbsent(
        "hoodie.write.table.version", Integer.toString(hudi.release().tableVersion()));
    EmbeddedClient.create(
        folder.toString(), shape.byEventTime() ? spec.orderBy("ts") : spec, settings);
    orders.windrowUpserts(rows);
    return orders;
  }

  TableClient client(String... settings) {
    return EmbeddedClient.open(table.folder().toString(), settings(settings));
  }

  /** Hudi is told nothing of keys, partitions or ordering: it has to find them in the table. */
  void hudiUpserts(List<Order> rows, String... options) throws IOException {
    hudiWrites("upsert", Order.query(rows), options);
    expect(rows);
  }

  void hudiDeletes(List<Order> rows) throws IOException {
    hudiWrites("delete", Order.query(rows));
    rows.forEach(row -> model.remove(row.id()));
  }

  void hudiWrites(String operation, String query, String... options) throws IOException {
    List<String> all = new ArrayList<>(List.of(WRITE + "operation=" + operation));
    payload().forEach(all::add);
    all.addAll(List.of(options));
    table.append(query, all.toArray(String[]::new));
  }

  Commit windrowUpserts(List<Order> rows, String... settings) {
    return windrowWrites(Operation.UPSERT, rows, settings);
  }

  Commit windrowWrites(Operation operation, List<Order> rows, String... settings) {
    Commit commit = client(settings).write(operation, rows.stream().map(Order::toRecord).toList());
    if (operation == Operation.DELETE) {
      rows.forEach(row -> model.remove(row.id()));
    } else {
      expect(rows);
    }
    return commit;
  }

  /** Takes note of rows that were upserted some other way. */
  void expect(List<Order> rows) {
    rows.forEach(
        row ->
            model.merge(
                row.id(),
                row,
                (old, later) -> shape.byEventTime() && later.ts() < old.ts() ? old : later));
  }

  List<String> expected() {
    return texts(model.values());
  }

  static List<String> texts(Collection<Order> rows) {
    return rows.stream().map(Order::text).toList();
  }

  static List<String> texts(Scan scan) {
    List<String> rows = new ArrayList<>();
    scan.forEach(row -> rows.add(Order.textOf(row)));
    return rows;
  }

  List<String> readByHudi(String... options) throws IOException {
    return table.query("select " + Order.SELECTED + " from $table", options).stream()
        .map(Order::textOf)
        .toList();
  }

  /** Hudi lists the files through its metadata table, if the table has one, and by itself. */
  void assertBothRead() throws IOException {
    assertThat(texts(client().read(Query.snapshot())))
        .as("Windrow")
        .containsExactlyInAnyOrderElementsOf(expected());
    for (String listing : Snapshot.BOTH_LISTINGS) {
      assertThat(readByHudi(listing)).as(listing).containsExactlyInAnyOrderElementsOf(expected());
    }
  }

  /** The rows changed after a commit, on which both have to agree. */
  List<String> changesSince(String commit) throws IOException {
    String file =
        commits().stream().filter(name -> name.startsWith(commit)).findFirst().orElseThrow();
    List<String> ours = texts(client().read(Query.changesSince(commit)));
    assertThat(readByHudi(Snapshot.changesAfter(file, release)))
        .as("Hudi's changes since %s", commit)
        .containsExactlyInAnyOrderElementsOf(ours);
    return ours;
  }

  /** The rows at a commit, on which both have to agree. */
  List<String> asOf(String commit) throws IOException {
    List<String> ours = texts(client().read(Query.asOf(commit)));
    assertThat(readByHudi("as.of.instant=" + commit))
        .as("Hudi as of %s", commit)
        .containsExactlyInAnyOrderElementsOf(ours);
    return ours;
  }

  String lastCommit() throws IOException {
    List<String> commits = commits();
    return TableFiles.timeOf(commits.get(commits.size() - 1));
  }

  /** Hudi 0.15 records no payload in a table of its own, so every writer has to be told. */
  private Stream<String> payload() {
    return release == HudiRelease.V0_15_0 && shape.byEventTime()
        ? Stream.of(WRITE + "payload.class=org.apache.hudi.common.model.DefaultHoodieRecordPayload")
        : Stream.empty();
  }

  private Map<String, String> settings(String... more) {
    return Stream.of(shape.settings().stream(), payload(), Stream.of(more))
        .flatMap(Function.identity())
        .map(text -> text.split("=", 2))
        .collect(toMap(pair -> pair[0], pair -> pair[1], (first, last) -> last));
  }

  private static String[] names(String list) {
    return list.isEmpty() ? new String[0] : list.split(",");
  }

  private List<String> commits() throws IOException {
    return table
        .files()
        .completed(
            table.files().property("hoodie.table.type").equals("MERGE_ON_READ")
                ? "deltacommit"
                : "commit");
  }
}

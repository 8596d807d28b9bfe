package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.TableClient;
import dev.windrow.embedded.EmbeddedClient;
import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A table that Hudi's data source writes and Windrow serves, both with the same settings. */
final class SharedTable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String META = "_hoodie_(commit_seqno|file_name)";

  final HudiTable hudi;
  private final List<String> settings;

  SharedTable(Hudi hudi, Path folder, List<String> settings) {
    this(new HudiTable(hudi, folder), settings);
  }

  private SharedTable(HudiTable hudi, List<String> settings) {
    this.hudi = hudi;
    this.settings = settings;
  }

  SharedTable copyTo(Path folder) throws IOException {
    return new SharedTable(hudi.copyTo(folder), settings);
  }

  /** The same table as another process of Hudi's writes it. */
  SharedTable in(Hudi other) {
    return new SharedTable(other, hudi.folder(), settings);
  }

  /** The same table, with more settings for Hudi and Windrow. */
  SharedTable with(List<String> more) {
    return new SharedTable(hudi, Stream.concat(settings.stream(), more.stream()).toList());
  }

  void hudiUpserts(List<ObjectNode> batch, String... more) throws IOException {
    hudi.append(
        ChangeStream.query(batch),
        Stream.concat(settings.stream(), Stream.of(more)).toArray(String[]::new));
  }

  TableClient client(String... more) {
    return EmbeddedClient.open(
        hudi.folder().toString(), toMap(Stream.concat(settings.stream(), Stream.of(more))));
  }

  /** The table for Windrow's services, with these settings alone. */
  Table open(String... settings) {
    return Tables.onRealStorage(Settings.of(toMap(Stream.of(settings))), new HudiMetadataTable())
        .open(hudi.folder().toString());
  }

  /** Runs a service that has to commit at least one group and drop none. */
  void run(PlanKind kind, String... settings) {
    assertThat(new TableServiceRunner(open(settings)).run(kind).endings())
        .as(kind.label())
        .isNotEmpty()
        .allSatisfy(plan -> assertThat(plan.groups().committed()).as(plan.summary()).isPositive())
        .allSatisfy(plan -> assertThat(plan.groups().dropped()).as(plan.summary()).isZero());
  }

  /** Deletes all but the latest slices, of which there have to be some. */
  void clean() throws IOException {
    int before = hudi.files().completed("clean").size();
    new TableServiceRunner(
            open(
                "hoodie.clean.policy=KEEP_LATEST_FILE_VERSIONS",
                "hoodie.clean.fileversions.retained=1"))
        .clean();
    assertThat(hudi.files().completed("clean")).hasSize(before + 1);
  }

  /** Each row as text, with its key, partition and commit time. */
  List<String> readByHudi(String... options) throws IOException {
    return hudi.rows(options).stream().map(SharedTable::textOf).sorted().toList();
  }

  List<String> readByWindrow() throws IOException {
    List<String> records = new ArrayList<>();
    EmbeddedClient.open(hudi.folder().toString(), Map.of())
        .read(Query.snapshot().withMetaColumns())
        .forEach(row -> records.add(row.toString()));
    List<String> rows = new ArrayList<>();
    for (String record : records) {
      rows.add(textOf(JSON.readTree(record)));
    }
    return rows.stream().sorted().toList();
  }

  /** Checks that Windrow reads what Hudi does, and gives that. */
  List<String> assertBothRead() throws IOException {
    List<String> rows = readByHudi();
    assertSameRows("Windrow's read", readByWindrow(), rows);
    return rows;
  }

  void assertHudiStillReads(List<String> rows) throws IOException {
    for (String listing : Snapshot.BOTH_LISTINGS) {
      assertSameRows(listing, readByHudi(listing), rows);
    }
  }

  /**
   * Upserts one batch with Hudi, and into a copy with Windrow. Hudi must read the same from both.
   */
  void assertBothUpsertAlike(List<ObjectNode> batch, Path copy) throws IOException {
    SharedTable twin = copyTo(copy);
    hudiUpserts(batch);
    twin.client().write(Operation.UPSERT, ChangeStream.input(batch));
    List<String> byHudi = assertBothRead();
    assertThat(byHudi).map(row -> row.substring(0, row.indexOf(' '))).doesNotHaveDuplicates();
    assertSameRows("Windrow's upsert", withoutTimes(twin.assertBothRead()), withoutTimes(byHudi));
  }

  private static List<String> withoutTimes(List<String> rows) {
    return rows.stream().map(row -> row.replaceFirst("_hoodie_commit_time=\\d+", "")).toList();
  }

  /** Names only the first few rows that differ. */
  static void assertSameRows(String what, List<String> actual, List<String> expected) {
    assertThat(expected).isNotEmpty();
    assertThat(actual.stream().filter(row -> !expected.contains(row)).sorted().limit(3).toList())
        .as(
            "%s, where Hudi has %s",
            what, expected.stream().filter(row -> !actual.contains(row)).sorted().limit(3).toList())
        .isEmpty();
    assertThat(actual.stream().sorted())
        .as(what)
        .containsExactlyElementsOf(expected.stream().sorted().toList());
  }

  private static String textOf(JsonNode node) {
    if (node.isObject()) {
      Map<String, String> fields = new TreeMap<>();
      node.forEachEntry(
          (name, value) -> {
            if (!value.isNull() && !name.matches(META)) {
              fields.put(name, textOf(value));
            }
          });
      return node.has("id") ? node.get("id").asText() + " " + fields : fields.toString();
    }
    return node.isArray()
        ? node.valueStream().map(SharedTable::textOf).toList().toString()
        : node.asText();
  }

  private static Map<String, String> toMap(Stream<String> settings) {
    Map<String, String> values = new HashMap<>();
    settings.map(text -> text.split("=", 2)).forEach(pair -> values.put(pair[0], pair[1]));
    return values;
  }
}

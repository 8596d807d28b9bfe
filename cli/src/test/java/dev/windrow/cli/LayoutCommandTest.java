package dev.windrow.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableSpec;
import dev.windrow.embedded.EmbeddedClient;
import dev.windrow.services.clustering.ClusteringSettings;
import dev.windrow.table.codec.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class LayoutCommandTest {
  private static final String PREFIX = "hoodie.clustering.plan.strategy.";
  private static final Map<String, String> SETTINGS =
      Map.of(
          "hoodie.index.bloom.num_entries",
          "10",
          "hoodie.bloom.index.filter.dynamic.max.entries",
          "10",
          "hoodie.time.generator.max_expected_clock_skew_ms",
          "1",
          PREFIX + "target.file.max.bytes",
          "40000",
          PREFIX + "small.file.limit",
          "15000");
  private static final Schema SCHEMA =
      SchemaBuilder.record("trip")
          .fields()
          .requiredInt("id")
          .requiredInt("kind")
          .optionalString("rider")
          .requiredDouble("x")
          .requiredDouble("y")
          .requiredString("note")
          .endRecord();

  private final Random random = new Random(1);
  private Path folder;
  private Path table;
  private TableClient client;
  private int nextId;

  @BeforeEach
  void createTable(@TempDir Path temporary) {
    folder = temporary;
    table = folder.resolve("trips");
    client = EmbeddedClient.create(table.toString(), TableSpec.of(SCHEMA, "id"), SETTINGS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"rider|linear", "kind,x|linear", "x,y|z-order", "x,rider|hilbert"})
  void roundsStayShallowAndTheFullOrderIsReachedOnce(String columns, String layout) {
    for (int round = 0; round < 5; round++) {
      writeRound();
      run("cluster", "--sort-by", columns, "--layout", layout).json();
      double counted = countedDepth(columns, layout);
      assertThat(counted).isLessThanOrEqualTo(2.5);
      assertThat(run("layout").json().path("averageDepth").asDouble())
          .isCloseTo(counted, Offset.offset(0.05));
    }
    writeRound();

    assertThat(
            run("cluster", "--sort-by", columns, "--layout", layout, "--full").json().path("plans"))
        .isNotEmpty();

    assertThat(countedDepth(columns, layout)).isEqualTo(1);
    assertThat(rowsByFile().values().stream().flatMap(List::stream).map(row -> row.get("id")))
        .hasSize(nextId)
        .doesNotHaveDuplicates();
    assertThat(
            run("cluster", "--sort-by", columns, "--layout", layout, "--full").json().path("plans"))
        .isEmpty();
  }

  @Test
  void theDepthOfFilesThatWritersMadeAgreesWithTheirRows() {
    writeRound();
    writeRound();

    for (String column : List.of("id", "x", "rider")) {
      assertThat(run("layout", "--columns", column).json().path("averageDepth").asDouble())
          .isCloseTo(countedDepth(column, "linear"), Offset.offset(0.05));
    }
    assertThat(Invocation.of("layout", table, "--columns", "x").out())
        .contains("By x, a row's key lies in 9.9", "━━━━━━━━━━", "████");
  }

  @Test
  void theAdvisedKeyReadsTheShareThatWasPredicted() throws IOException {
    IntStream.range(0, 6).forEach(round -> writeRound());
    Path filters =
        Files.writeString(
            folder.resolve("filters.sql"),
            "\uFEFF"
                + IntStream.range(0, 20)
                    .mapToObj(
                        step ->
                            "%s between %s and %s\r\n"
                                .formatted(
                                    step % 2 == 0 ? "x" : "y", step / 20.0, step / 20.0 + 0.01))
                    .collect(joining()),
            StandardCharsets.UTF_16LE);

    JsonNode before = run("layout", "--workload", filters).json().path("workload");
    JsonNode best = before.path("keys").get(0);
    run(
            "cluster",
            "--full",
            "--sort-by",
            String.join(",", Json.list(best.path("columns"), JsonNode::asText)),
            "--layout",
            best.path("layout").asText())
        .json();
    JsonNode after = run("layout", "--workload", filters).json().path("workload");

    assertThat(best.path("layout").asText()).isEqualTo("HILBERT");
    assertThat(before.at("/today/files").asDouble()).isGreaterThan(0.95);
    assertThat(after.at("/today/files").asDouble())
        .isLessThan(0.4)
        .isCloseTo(best.at("/predicted/files").asDouble(), Offset.offset(0.05));
  }

  @Test
  void aDamagedFileKeepsNoOtherFromBeingOrdered() throws IOException {
    String off = ClusteringSettings.MAX_DEPTH.key() + "=0";
    for (int round = 0; round < 4; round++) {
      writeRound();
      run("cluster", "--sort-by", "x", "--set", off).json();
    }
    String damaged = rowsByFile().keySet().iterator().next();
    Files.write(table.resolve(damaged), new byte[20_000]);

    assertThat(run("cluster", "--sort-by", "x").json().path("plans")).hasSize(1);

    assertThat(run("files").json().findValuesAsText("baseFile")).contains(damaged);
    run("layout").assertOneMessage(1, damaged);
  }

  @Test
  void mistakesAreNamed() throws IOException {
    writeRound();
    Path filters = Files.writeString(folder.resolve("filters.sql"), "x > 1\nz = 2\n");

    run("layout", "--columns", "Rider").assertOneMessage(1, "Did you mean 'rider'?");
    run("layout", "--workload", filters).assertOneMessage(1, "filters.sql, line 2", "no column z");
    run("layout", "--workload", folder.resolve("none.sql"))
        .assertOneMessage(1, "none.sql", "no such file");
    assertThat(run("cluster", "--full").err()).contains("--full needs an order");
    assertThat(run("cluster", "--set", ClusteringSettings.MAX_DEPTH.key() + "=0.5").status())
        .isEqualTo(2);
  }

  private Invocation run(String command, Object... flags) {
    Stream<String> settings =
        SETTINGS.entrySet().stream()
            .map(setting -> "--set=" + setting.getKey() + "=" + setting.getValue());
    return Invocation.of(
        Stream.of(Stream.of(command, table, "--json"), Stream.of(flags), settings)
            .flatMap(words -> words)
            .toArray());
  }

  /** Five small files, which make two full ones. The riders are skewed, and a few are null. */
  private void writeRound() {
    for (int file = 0; file < 5; file++) {
      client.write(
          Operation.BULK_INSERT,
          Stream.<GenericRecord>generate(
                  () ->
                      new GenericRecordBuilder(SCHEMA)
                          .set("id", nextId++)
                          .set("kind", random.nextInt(2))
                          .set(
                              "rider",
                              random.nextInt(50) == 0
                                  ? null
                                  : "rider-" + (int) Math.exp(12 * random.nextDouble()))
                          .set("x", random.nextDouble())
                          .set("y", random.nextDouble())
                          .set("note", Long.toHexString(random.nextLong()))
                          .build())
              .limit(250)
              .toList());
    }
  }

  private Map<String, List<GenericRecord>> rowsByFile() {
    Map<String, List<GenericRecord>> files = new TreeMap<>();
    client
        .read(Query.snapshot().withMetaColumns())
        .forEach(
            row ->
                files
                    .computeIfAbsent(
                        row.get("_hoodie_file_name").toString(), first -> new ArrayList<>())
                    .add(row));
    return files;
  }

  private double countedDepth(String columns, String layout) {
    List<Comparator<GenericRecord>> byColumn =
        Stream.of(columns.split(",", -1)).map(LayoutCommandTest::orderBy).toList();
    List<Comparator<GenericRecord>> axes =
        layout.equals("linear")
            ? List.of(byColumn.stream().reduce(Comparator::thenComparing).orElseThrow())
            : byColumn;
    Collection<List<GenericRecord>> files = rowsByFile().values();
    List<GenericRecord> all = files.stream().flatMap(List::stream).toList();
    long held = 0;
    for (List<GenericRecord> file : files) {
      Predicate<GenericRecord> isInRange = row -> true;
      for (Comparator<GenericRecord> axis : axes) {
        GenericRecord min = Collections.min(file, axis);
        GenericRecord max = Collections.max(file, axis);
        isInRange =
            isInRange.and(row -> axis.compare(min, row) <= 0 && axis.compare(row, max) <= 0);
      }
      held += all.stream().filter(isInRange).count();
    }
    return (double) held / all.size();
  }

  private static Comparator<GenericRecord> orderBy(String column) {
    return (one, other) ->
        GenericData.get()
            .compare(one.get(column), other.get(column), SCHEMA.getField(column).schema());
  }
}

package dev.windrow.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Tables that Hudi wrote, beside the rows that Hudi reads. Skipped where that data is absent. */
@Tag("slow")
class PublicRowsTest {
  private static final Path DATA =
      Path.of(System.getProperty("windrow.root") + "/../shared/data/hudi-tables");
  private static final List<String> TABLE_TYPES = List.of("cow", "mor");
  private static final String ROWS = ".rows.jsonl";
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> readGivesTheRowsThatHudiReads() throws IOException {
    assumeTrue(Files.isDirectory(DATA));
    List<String> tables;
    try (Stream<Path> files = Files.list(DATA)) {
      tables =
          files
              .map(file -> file.getFileName().toString())
              .filter(
                  name -> name.endsWith(ROWS) && TABLE_TYPES.stream().anyMatch(name::startsWith))
              .map(name -> name.replace(ROWS, ""))
              .sorted()
              .toList();
    }
    assertThat(tables).isNotEmpty();
    return tables.stream()
        .map(
            name ->
                dynamicTest(
                    name,
                    () -> {
                      String expected = Files.readString(DATA.resolve(name + ROWS));
                      Path table = unpack(name);
                      Invocation read =
                          Invocation.of(
                              "read",
                              table,
                              "--format",
                              "jsonl",
                              "--meta=" + expected.contains("_hoodie_record_key"));
                      assertThat(read.status()).as(read.err()).isZero();
                      assertThat(parse(read.out()))
                          .isNotEmpty()
                          .containsExactlyInAnyOrderElementsOf(parse(expected));
                      assertFound(table, parse(expected));
                    }));
  }

  /**
   * No path, key or statistic of any column may rule out a row that is asked for by all of them.
   */
  private static void assertFound(Path table, List<JsonNode> rows) {
    assertThat(Invocation.of("read", table, "--count").out().strip()).isEqualTo("" + rows.size());
    for (JsonNode row : List.of(rows.get(0), rows.get(rows.size() - 1))) {
      String filter =
          row.properties().stream()
              .filter(
                  field ->
                      field.getValue().isValueNode()
                          && !field.getKey().matches("_hoodie.*|binary.*"))
              .map(
                  field ->
                      field.getKey()
                          + (field.getValue().isNull()
                              ? " is null"
                              : " = '%s'".formatted(field.getValue().asText())))
              .collect(joining(" and "));
      Invocation found = Invocation.of("read", table, "--where", filter, "--count");
      assertThat(found.out().strip()).as("%s: %s", filter, found.err()).isEqualTo("1");
    }
  }

  private static List<JsonNode> parse(String lines) throws IOException {
    return JSON.readerFor(JsonNode.class).<JsonNode>readValues(lines).readAll();
  }

  private Path unpack(String name) throws IOException {
    Path target = folder.resolve(name);
    try (ZipFile zip = new ZipFile(DATA.resolve(name + ".zip").toFile())) {
      for (ZipEntry entry : zip.stream().toList()) {
        Path file = target.resolve(entry.getName()).normalize();
        if (!entry.isDirectory() && file.startsWith(target)) {
          Files.createDirectories(file.getParent());
          Files.copy(zip.getInputStream(entry), file);
        }
      }
    }
    try (Stream<Path> files = Files.walk(target, 2)) {
      return files
          .filter(file -> Files.exists(file.resolve(".hoodie/hoodie.properties")))
          .findFirst()
          .orElseThrow();
    }
  }
}

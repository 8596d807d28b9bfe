package dev.windrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.TableProperties;
import dev.windrow.table.TableVersion;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class StatusCommandTest {
  @TempDir Path folder;
  private Path lake;

  @BeforeEach
  void createLake() throws IOException {
    lake = Files.createDirectory(folder.resolve("lake")).toRealPath();
  }

  private TestTable table(String path, int files) {
    return new TestTable(lake.resolve(path), TableVersion.NINE).commits(files, "a");
  }

  private Stream<JsonNode> status(Object... words) {
    return Invocation.of(Stream.concat(Stream.of("status", "--json"), Stream.of(words)).toArray())
        .json()
        .path("tables")
        .valueStream();
  }

  private String pathOf(JsonNode table) {
    return table.path("location").asText().replace("file:" + lake + "/", "");
  }

  private Map<Path, Long> everyFile() throws IOException {
    try (Stream<Path> paths = Files.walk(lake)) {
      return paths.collect(Collectors.toMap(path -> path, path -> path.toFile().lastModified()));
    }
  }

  @Test
  void problemsComeFirstThenTheNeediestAndNothingIsWritten() throws IOException {
    table("a", 1);
    table("b", 2);
    table("sales/c", 4);
    TestTable lost = table("sales/lost", 1);
    String file = lost.slices().get(0).asInput().basePath();
    Files.delete(lost.root().resolve(file));
    Files.writeString(table("torn", 0).root().resolve(TableProperties.PATH), "");
    Map<Path, Long> before = everyFile();

    assertThat(status(lake).map(table -> pathOf(table) + " " + table.path("health").asText()))
        .containsExactly("sales/lost problem", "torn problem", "sales/c ok", "b ok", "a ok");
    assertThat(status(lake, "--include", "sales/*", "--exclude", "lost").map(this::pathOf))
        .containsExactly("sales/c");
    assertThat(Invocation.of("status", lake).out())
        .contains(
            "5 tables under file:%s: 2 problem, 0 warning, 3 ok.".formatted(lake),
            file,
            "Restore it",
            "clustering of 4 files into 1");
    assertThat(everyFile()).isEqualTo(before);
  }

  @Test
  void printedLinesSwitchOnThatTableAndNoNamesake() throws IOException {
    table("eu [old]/t=1", 2);
    TestTable other = table("us/t", 1);
    JsonNode observed = status(lake).findFirst().orElseThrow();
    assertThat(observed.at("/observed/reason").asText()).contains("hoodie.write.lock.provider");
    assertThat(observed.at("/work/0/filesBefore").asInt()).isEqualTo(2);
    String line = observed.at("/observed/switchOn/0").asText();
    assertThat(Invocation.of("status", lake).out()).contains(line);

    Path settings = Files.writeString(folder.resolve("lake.properties"), "  " + line + "\n");

    assertThat(
            status(lake, "--config", settings)
                .map(table -> table.path("health").asText() + " " + table.hasNonNull("observed")))
        .containsExactly("ok false", "ok true");
    assertThat(status(other.root()))
        .singleElement()
        .matches(named -> !named.hasNonNull("observed"));
  }

  @Test
  void placeThatIsNoFolderFailsAndHidesNoTable() {
    assertThat(Invocation.of("status", lake).out()).contains("No table was found");
    Invocation.of("status", folder.resolve("none")).assertOneMessage(1, "none", "no such folder");
    table("a", 1);

    Invocation both = Invocation.of("status", folder.resolve("none"), lake, lake.resolve("a"));

    assertThat(both.status()).isOne();
    assertThat(both.out()).contains("1 table:", "no such folder");
  }
}

package dev.windrow.services.lake;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.storage.Storage;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableFinderTest {
  private final List<String> listed = new CopyOnWriteArrayList<>();
  private final Set<String> unreadable = new HashSet<>();
  private Path lake;
  private Tables tables;

  @BeforeEach
  void createLake(@TempDir Path folder) throws IOException {
    lake = Files.createDirectory(folder.toRealPath().resolve("lake"));
    Tables real =
        Tables.onRealStorage(
            Settings.DEFAULTS,
            new TestTable(folder.resolve("outside"), TableVersion.NINE).tables().metadataTable());
    tables =
        new Tables(
            real.settings(),
            location -> watched(real.storageAt().apply(location)),
            real.platform(),
            real.metadataTable());
    for (String table :
        List.of(
            "top",
            "top/.hoodie/metadata",
            "top/city=a/nested",
            "sales/orders",
            "sales/eu/orders_raw",
            "tmp/a b",
            ".Trash/old",
            "a/b/c/d/e/deep")) {
      create(table + "/.hoodie/hoodie.properties");
    }
    create("plain/data.csv");
  }

  private Storage watched(Storage storage) {
    return (Storage)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Storage.class},
            (proxy, method, arguments) -> {
              if (method.getName().startsWith("list")) {
                String folder = storage.locationOf((String) arguments[0]);
                listed.add(folder);
                if (unreadable.contains(folder)) {
                  throw new TransientException("No answer.");
                }
              }
              return method.invoke(storage, arguments);
            });
  }

  private void create(String file) throws IOException {
    Files.createDirectories(lake.resolve(file).getParent());
    Files.createFile(lake.resolve(file));
  }

  private String at(String path) {
    return "file:" + lake.resolve(path);
  }

  private TableFinder.Found find() {
    return TableFinder.find(tables, lake.toString());
  }

  @Test
  void findsTablesAtAnyDepthAndListsInsideNone() {
    TableFinder.Found found = find();

    assertThat(found.tables())
        .containsExactly(
            at("a/b/c/d/e/deep"),
            at("sales/eu/orders_raw"),
            at("sales/orders"),
            at("tmp/a b"),
            at("top"));
    assertThat(found.unsearched()).isEmpty();
    assertThat(listed)
        .isNotEmpty()
        .noneMatch(
            folder ->
                found.tables().stream().anyMatch(table -> TableFinder.contains(table, folder)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sales/*  |          | sales/eu/orders_raw,sales/orders",
        "sales/   | *_raw    | sales/orders",
        "orders*  | eu       | sales/orders",
        "/t*      | tmp/**   | top",
        "/orders  |          | ",
        "lake     |          | ",
        "**/deep,top |       | a/b/c/d/e/deep,top"
      })
  void patternsMatchThePathBelowTheRoot(String include, String exclude, String expected) {
    tables =
        tables.with(
            Map.of(
                "windrow.lake.include",
                include,
                "windrow.lake.exclude",
                Objects.toString(exclude, "")));

    assertThat(
            find().tables().stream()
                .map(table -> TableFinder.pathIn(at(""), table))
                .collect(joining(",")))
        .isEqualTo(Objects.toString(expected, ""));
  }

  @Test
  void excludedFolderIsNotSearched() {
    tables = tables.with(Map.of("windrow.lake.exclude", "/a"));

    assertThat(find().rulesOut(at("a/b/c/d/e/deep"))).isTrue();
    assertThat(listed).contains(at("sales")).doesNotContain(at("a"), at("a/b"));
  }

  @Test
  void rootMayBeATableButNotItsMetadataTable() {
    assertThat(TableFinder.find(tables, at("top") + "/").tables()).containsExactly(at("top"));
    assertThatThrownBy(() -> TableFinder.find(tables, at("top/.hoodie/metadata")))
        .hasMessageContaining("lies in a table's .hoodie");
  }

  @Test
  void tableThatLostItsPropertiesIsFoundButWhatADropLeavesIsNot() throws IOException {
    create("damaged/.hoodie/timeline/1.commit");
    create("updating/.hoodie/hoodie.properties.backup");
    create("dropped/.hoodie/.windrow/paused");

    assertThat(find().tables())
        .contains(at("damaged"), at("updating"))
        .doesNotContain(at("dropped"));
  }

  @Test
  void folderThatCannotBeListedRulesOutNoTableInIt() {
    unreadable.add(at("sales"));

    TableFinder.Found found = find();

    assertThat(found.unsearched()).containsExactly(Map.entry(at("sales"), "No answer."));
    assertThat(found.tables()).contains(at("top"));
    assertThat(found.rulesOut(at("sales/orders"))).isFalse();
    assertThat(found.rulesOut(at("sales2"))).isTrue();
  }

  @Test
  void linksNeitherLoopNorDoubleATableNorLeadOutOfTheLake() throws IOException {
    Files.createSymbolicLink(lake.resolve("sales/loop"), lake);
    Files.createSymbolicLink(lake.resolve("alias"), lake.resolve("top"));
    Files.createSymbolicLink(lake.resolve("away"), lake.resolveSibling("outside"));

    TableFinder.Found found = find();

    assertThat(found.tables()).hasSize(5);
    assertThat(found.unsearched()).containsOnlyKeys(at("away"));
    Tables withTarget =
        tables.with(Map.of("windrow.lake.roots", lake + "," + lake.resolveSibling("outside")));
    assertThat(TableFinder.find(withTarget, lake.toString()).unsearched()).isEmpty();
  }

  @Test
  void searchEndsAtItsLimitOfDepthAndSaysSo() throws IOException {
    create("d/".repeat(40) + ".hoodie/hoodie.properties");

    assertThat(find().unsearched().values()).containsExactly("It lies more than 32 folders deep.");
  }
}

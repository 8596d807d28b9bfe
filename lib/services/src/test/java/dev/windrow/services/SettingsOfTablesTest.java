package dev.windrow.services;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.services.cleaning.Retention;
import dev.windrow.table.TableProperties;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.SettingSource;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.transaction.MetadataTable;
import dev.windrow.table.transaction.TableLocks;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which of a process's settings reach which table. */
class SettingsOfTablesTest {
  private static final String PROVIDER =
      "hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.";
  private static final String FILE_LOCK = PROVIDER + "FileSystemBasedLockProvider";
  private static final String ZOOKEEPER =
      PROVIDER
          + "ZookeeperBasedLockProvider hoodie.write.lock.zookeeper.url=127.0.0.1:1"
          + " hoodie.write.lock.zookeeper.base_path=/hudi";
  private static final String PATH = TableSettings.LOCK_PATH.key();
  private static final String KEY = "hoodie.write.lock.zookeeper.lock_key";

  private Path lake;
  private String a;
  private String b;
  private MetadataTable bridge;

  @BeforeEach
  void createTables(@TempDir Path folder) throws IOException {
    lake = folder.toRealPath();
    a = create("a", "a");
    b = create("b", "b");
    bridge = new TestTable(lake.resolve("fake"), TableVersion.NINE).tables().metadataTable();
  }

  private String create(String folder, String name, String... more) throws IOException {
    Path root = lake.resolve(folder);
    Files.createDirectories(root.resolve(".hoodie"));
    Files.writeString(
        root.resolve(TableProperties.PATH),
        "hoodie.table.version=9\nhoodie.table.name=" + name + "\n" + String.join("\n", more));
    return root.toString();
  }

  private static SettingSource file(String name, String... lines) {
    return new SettingSource(name, SettingSource.Kind.FILE, set(lines).texts(), Map.of());
  }

  private static SettingSource set(String... lines) {
    Map<String, String> texts =
        Arrays.stream(String.join(" ", lines).split(" ", -1))
            .map(line -> line.split("=", 2))
            .collect(toMap(pair -> pair[0], pair -> pair[1]));
    return new SettingSource("--set", SettingSource.Kind.KEYS, texts, Map.of());
  }

  private Tables tables(SettingSource... sources) {
    return Tables.onRealStorage(Settings.from(List.of(sources), problem -> {}), bridge);
  }

  private static Map<String, String> lockOf(Tables tables, String location) {
    return TableLocks.writerSettings(tables.open(location));
  }

  private static String retentionOf(Tables tables, String location) {
    return Retention.from(tables.open(location).settings()).describe();
  }

  @Test
  void fileBelongsWhollyToTheTableInWhoseFolderItLocks() {
    Tables worker =
        tables(
                file("a", FILE_LOCK, PATH + "=" + a + "/.hoodie"),
                file(
                    "b",
                    FILE_LOCK,
                    PATH + "=file://" + b + "/.hoodie/ hoodie.clean.hours.retained=1"))
            .serving(List.of());

    assertThat(lockOf(worker, a)).containsEntry(PATH, "file:" + a + "/.hoodie");
    assertThat(lockOf(worker, b)).containsEntry(PATH, "file:" + b + "/.hoodie");
    assertThat(retentionOf(worker, a)).contains("10 commits");
    assertThat(retentionOf(worker, b)).contains("1 hour");
  }

  @Test
  void zooKeeperKeysThatNameServedTablesSortTheFiles() {
    Tables tables = tables(file("one", ZOOKEEPER, KEY + "=a"), file("two", ZOOKEEPER, KEY + "=b"));

    assertThat(lockOf(tables.serving(List.of(a, b)), a)).containsEntry(KEY, "a");
    assertThat(lockOf(tables.serving(List.of(a, b)), b)).containsEntry(KEY, "b");
    assertThatThrownBy(() -> lockOf(tables, a)).hasMessageContaining("lock_key=b, and one has a");
  }

  @ParameterizedTest
  @CsvSource({
    "aws.transaction.lock.DynamoDBBasedLockProvider, dynamodb.partition_key",
    "hive.transaction.lock.HiveMetastoreBasedLockProvider, hivemetastore.table"
  })
  void noTableTakesTheLockThatIsNamedAfterAnother(String provider, String name) {
    String key = "hoodie.write.lock." + name;
    String lock =
        "hoodie.write.lock.provider=org.apache.hudi.%s hoodie.write.lock.hivemetastore.database=db hoodie.write.lock.hivemetastore.uris=thrift://127.0.0.1:1"
            .formatted(provider);
    Tables both =
        tables(file("one", lock, key + "=a"), file("two", lock, key + "=b")).serving(List.of(a, b));
    Tables unnamed = tables(file("writer", lock, key + "=custom")).serving(List.of(a, b));

    assertThat(lockOf(both, a)).containsEntry(key, "a");
    assertThat(lockOf(both, b)).containsEntry(key, "b");
    assertThatThrownBy(() -> lockOf(unnamed, b))
        .hasMessageContaining(key + "=custom, which names no table");
  }

  @Test
  void zooKeeperKeyMayBeTheNameWithItsDatabase() throws IOException {
    String table = create("t", "t", "hoodie.database.name=eu");

    assertThat(lockOf(tables(file("f", ZOOKEEPER, KEY + "=eu.t")).serving(List.of()), table))
        .containsEntry(KEY, "eu.t");
  }

  @Test
  void settingOfTheProcessIsReportedAmongATablesOwn() {
    assertThat(tables(set("windrow.table.a.windrow.hang.after=1s")).open(a).settings().problems())
        .singleElement()
        .matches(problem -> problem.text().contains("has no effect"));
  }

  @Test
  void lockThatNamesNoTableServesOnlyALoneOne() {
    Tables tables = tables(file("writer", ZOOKEEPER, KEY + "=custom"));
    Tables service = tables.serving(List.of(a));

    assertThat(lockOf(tables, a)).containsEntry(KEY, "custom");
    assertThat(lockOf(service, a)).containsEntry(KEY, "custom");
    for (Tables others :
        List.of(service, tables.serving(List.of()), tables.serving(List.of(a, b)))) {
      assertThatThrownBy(() -> lockOf(others, b)).hasMessageContaining("names no table");
    }
  }

  @Test
  void lockOfAnotherTableIsRefusedFromAnySource() {
    Tables tables = tables(set(FILE_LOCK, PATH + "=" + a + "/.hoodie"));

    assertThat(lockOf(tables, a)).containsEntry(PATH, "file:" + a + "/.hoodie");
    assertThatThrownBy(() -> lockOf(tables, b)).hasMessageContaining("belongs to another table");
  }

  @Test
  void tableThatAnothersFileLeavesOutDoesNotFallBackToDefaults() {
    SettingSource writer =
        file("a", ZOOKEEPER, "hoodie.table.name=a hoodie.clean.hours.retained=720");

    assertThatThrownBy(() -> lockOf(tables(writer), b)).hasMessageContaining("nothing sets it");
    assertThat(lockOf(tables(writer, set(ZOOKEEPER)), b)).containsEntry(KEY, "b");
    assertThatThrownBy(() -> retentionOf(tables(writer, set(ZOOKEEPER)), b))
        .hasMessageContaining("a sets hoodie.clean.hours.retained");
  }

  @Test
  void ownKeyRefinesTheLockAndAnotherProviderReplacesIt() {
    Tables tables =
        tables(
            set(FILE_LOCK, PATH + "=" + lake.resolve("locks")),
            set("windrow.table.a." + PATH + "=" + lake.resolve("own")),
            set("windrow.table.b." + PROVIDER + "InProcessLockProvider"));

    assertThat(TableLocks.isShared(tables.open(a))).isTrue();
    assertThat(lockOf(tables, a)).containsEntry(PATH, "file:" + lake.resolve("own"));
    assertThat(lockOf(tables, b)).containsEntry(PATH, "file:" + b + "/.hoodie");
  }

  @Test
  void namesakesAreRefusedUntilAPathOrADatabaseTellsThemApart() throws IOException {
    String first = create("eu/t", "t", "hoodie.database.name=eu");
    String second = create("us/t", "t", "hoodie.database.name=us");
    SettingSource own =
        set(
            ZOOKEEPER,
            "windrow.table.t." + KEY + "=x windrow.table.t.hoodie.clean.hours.retained=1");
    Tables vague = tables(own).serving(List.of(first));
    Tables exact =
        tables(
                own,
                set("windrow.table.t.hoodie.base.path=" + first),
                set("windrow.table.us.t.hoodie.clean.commits.retained=50"))
            .serving(List.of(first, second));

    assertThat(lockOf(vague, first)).containsEntry(KEY, "x");
    assertThatThrownBy(() -> lockOf(vague, second)).hasMessageContaining("has the same name");
    assertThat(lockOf(vague, first)).containsEntry(KEY, "x");
    assertThat(lockOf(exact, first)).containsEntry(KEY, "x");
    assertThat(lockOf(exact, second)).containsEntry(KEY, "t");
    assertThat(retentionOf(exact, first)).contains("1 hour");
    assertThat(retentionOf(exact, second)).contains("50 commits");
  }

  @Test
  void retentionForANameThatTwoServedTablesHaveStopsBoth() throws IOException {
    List<String> both = List.of(create("eu/t", "t"), create("us/t", "t"));
    Tables tables = tables(set("windrow.table.t.hoodie.clean.hours.retained=1")).serving(both);
    both.forEach(tables::open);

    for (String table : both) {
      assertThatThrownBy(() -> retentionOf(tables, table)).hasMessageContaining("the same name");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "hoodie.clean.commits.retained=1, hoodie.clean.hours.retained=72, 72 hours",
    "hoodie.clean.commits.retained=1, hoodie.cleaner.commits.retained=100, 100 commits",
    "hoodie.clean.policy=KEEP_LATEST_FILE_VERSIONS, hoodie.cleaner.commits.retained=7, 7 commits",
    "hoodie.clean.commits.retained=1, hoodie.clean.policy=KEEP_LATEST_COMMITS, 10 commits"
  })
  void laterRetentionReplacesAnEarlierAsAWhole(String general, String own, String kept) {
    assertThat(retentionOf(tables(file("f", "windrow.table.a." + own), set(general)), a))
        .contains(kept);
    assertThat(retentionOf(tables(file("f", general), set(own)), a)).contains(kept);
  }

  @Test
  void programThatChangesOneKeyKeepsTheRestOfItsFamily() {
    Tables tables =
        tables(set("hoodie.keep.min.commits=1")).with(Map.of("hoodie.keep.max.commits", "2"));

    assertThat(tables.open(a).settings().given("hoodie.keep.min.commits")).contains("1");
  }

  @Test
  void policyAloneDoesNotShortenHistoryToItsDefault() {
    Tables tables =
        tables(
            set(
                "hoodie.cleaner.hours.retained=720",
                "windrow.table.a.hoodie.clean.policy=KEEP_LATEST_BY_HOURS"));

    assertThatThrownBy(() -> retentionOf(tables, a))
        .hasMessageContainingAll("=720", "default of 24");
  }

  @ParameterizedTest
  @CsvSource({
    "hoodie.keep.max.commits, hoodie.keep.min.commits",
    "hoodie.clustering.plan.strategy.partition.selected,"
        + " hoodie.clustering.plan.strategy.partition.regex.pattern",
    "hoodie.clean.trigger.max.commits, hoodie.clean.max.commits"
  })
  void ownKeyDisplacesItsGeneralRelative(String general, String own) {
    Settings settings =
        tables(set(general + "=3 windrow.table.a." + own + "=25")).open(a).settings();

    assertThat(settings.given(own)).contains("25");
    assertThat(settings.given(general).orElse("")).isNotEqualTo("3");
  }

  @ParameterizedTest
  @CsvSource({
    "legder, true",
    "Ledger, true",
    "ledgers, true",
    "books, true",
    "finance.ledger, true",
    "ledge, false",
    "orders, false"
  })
  void nearMissOfANameStopsDeletingUnlessSuchATableExists(String name, boolean isMiss)
      throws IOException {
    String ledger = create("books", "ledger");
    create("ledge", "ledge");
    Tables tables = tables(set("windrow.table." + name + ".hoodie.clean.hours.retained=72"));

    assertThat(Retention.doubtIn(tables.open(ledger).settings()).map(doubt -> doubt.text()))
        .matches(text -> text.isPresent() == isMiss)
        .matches(text -> text.stream().allMatch(it -> it.contains("mean windrow.table.ledger?")));
    assertThat(lockOf(tables, ledger)).isNotEmpty();
    assertThat(
            retentionOf(
                tables.with(Map.of("windrow.table." + name + ".hoodie.base.path", a)), ledger))
        .contains("10 commits");
  }

  @Test
  void ownHadoopSettingsReachATableByItsFolderItsPathOrItsName() throws IOException {
    String mount = "windrow.hadoop.fs.viewfs.mounttable.lake.link./";
    create("copy", "a", "marker=copy");
    Tables tables =
        tables(
            set(
                "windrow.hadoop.fs.viewfs.impl.disable.cache=true",
                "windrow.table.b." + mount + "b=file:" + b,
                "windrow.table.any." + mount + "x=file:" + b,
                "windrow.table.any.hoodie.base.path=viewfs://lake/x",
                mount + "y=file:" + a,
                "windrow.table.a." + mount + "y=file:" + lake.resolve("copy")));

    assertThat(tables.open("viewfs://lake/b").properties().name()).isEqualTo("b");
    assertThat(tables.open("viewfs://lake/x").properties().name()).isEqualTo("b");
    assertThat(tables.open("viewfs://lake/y").properties().get("marker")).contains("copy");
    assertThat(tables.open(b).storageAt("viewfs://lake/b").exists(TableProperties.PATH)).isTrue();
  }
}

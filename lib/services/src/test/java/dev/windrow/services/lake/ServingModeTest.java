package dev.windrow.services.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.services.health.HealthCheck;
import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.SettingCatalog;
import dev.windrow.table.settings.SettingProblem;
import dev.windrow.table.settings.SettingSource;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.SettingsReloader;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.transaction.MetadataTable;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which tables a service may change, by a file of settings that changes while it runs. */
class ServingModeTest {
  private static final String LOCK =
      "hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.FileSystemBasedLockProvider";
  private static final SettingCatalog CATALOG =
      new SettingCatalog(
          Stream.concat(LakeSettings.ALL.stream(), Stream.of(TableSettings.LEASE)).toList(),
          List.of());

  private Path folder;
  private Path file;
  private Tables command;
  private Tables service;
  private SettingsReloader reloader;

  @BeforeEach
  void createLake(@TempDir Path temporary) throws IOException {
    folder = temporary.toRealPath();
    file = Files.createFile(folder.resolve("lake.properties"));
    MetadataTable bridge =
        new TestTable(folder.resolve("elsewhere"), TableVersion.NINE).tables().metadataTable();
    for (String table :
        List.of("lake/sales/orders", "lake/sales/eu/returns", "lake/logs", "lake/named")) {
      Path root = folder.resolve(table);
      Files.createDirectories(root.resolve(".hoodie"));
      Files.writeString(
          root.resolve(TableProperties.PATH),
          "hoodie.table.version=9\nhoodie.database.name=db\nhoodie.table.name=t_"
              + root.getFileName());
    }
    List<SettingSource> sources = List.of(CATALOG.source(file));
    Settings settings =
        Settings.from(sources)
            .pinning(Map.of("windrow.lake.roots", folder.resolve("lake").toString()));
    reloader = new SettingsReloader(settings, sources, CATALOG, () -> {});
    command = Tables.onRealStorage(settings, bridge);
    service = command.serving(List.of(folder.resolve("lake/named").toString()));
  }

  private void save(String... lines) throws IOException {
    Files.write(file, List.of(lines));
    reloader.look();
    reloader.look();
  }

  private Table open(String path) {
    return service.open(folder.resolve(path).toString());
  }

  private ServingMode modeOf(String path) {
    return ServingMode.of(open(path));
  }

  private long leaseOf(String path) {
    return open(path).settings().get(TableSettings.LEASE).toSeconds();
  }

  @Test
  void foundTableIsObservedWhileNamedOnesAndCommandsAreServed() {
    assertThat(modeOf("lake/logs")).isEqualTo(ServingMode.OBSERVED_WITHOUT_LOCK);
    assertThat(modeOf("lake/named")).isEqualTo(ServingMode.SERVED);
    assertThat(modeOf("elsewhere")).isEqualTo(ServingMode.SERVED);
    assertThat(ServingMode.of(command.open(folder.resolve("lake/logs").toString())))
        .isEqualTo(ServingMode.SERVED);
  }

  @ParameterizedTest
  @CsvSource({
    "sales/*, true, false, false",
    "sales/**, true, true, false",
    "t_*s, true, true, true",
    "db.t_o*, true, false, false",
    "t_logs, false, false, true",
    "ales/*, false, false, false",
    "/sales/*, false, false, false"
  })
  void lockByPatternServesTheTablesThatItMatches(
      String pattern, boolean orders, boolean returns, boolean logs) throws IOException {
    save("windrow.table." + pattern + "." + LOCK);

    assertThat(
            Stream.of("lake/sales/orders", "lake/sales/eu/returns", "lake/logs")
                .map(table -> !modeOf(table).isObserved()))
        .containsExactly(orders, returns, logs);
  }

  @Test
  void writersFileThatNamesItsTableIsNoLicenceForAnother() throws IOException {
    save(LOCK, "hoodie.table.name=t_logs");

    assertThat(modeOf("lake/logs")).isEqualTo(ServingMode.SERVED);
    assertThat(modeOf("lake/sales/orders")).isEqualTo(ServingMode.OBSERVED_WITHOUT_LOCK);
  }

  @Test
  void observingAndExcludingOverrideTheLock() throws IOException {
    save(LOCK, "windrow.table.t_named.windrow.lake.observe=true", "windrow.lake.exclude=eu");

    assertThat(modeOf("lake/named")).isEqualTo(ServingMode.OBSERVED_BY_REQUEST);
    assertThat(modeOf("lake/sales/eu/returns")).isEqualTo(ServingMode.EXCLUDED);
    assertThat(modeOf("lake/sales/orders")).isEqualTo(ServingMode.SERVED);
  }

  @Test
  void flagToObserveIsNotOfferedASettingThatCannotOverrideIt() throws IOException {
    save(LOCK, "windrow.lake.observe=true");
    Settings flagged = service.settings().pinning(Map.of("windrow.lake.observe", "true"));

    assertThat(switchOn(service))
        .singleElement()
        .asString()
        .endsWith("/named.windrow.lake.observe=false");
    assertThat(switchOn(Tables.onRealStorage(flagged, service.metadataTable())))
        .singleElement()
        .asString()
        .startsWith("# Start the service again without --observe");
  }

  private List<String> switchOn(Tables tables) {
    return HealthCheck.of(tables, folder.resolve("lake/named").toString())
        .observation()
        .orElseThrow()
        .switchOn();
  }

  @Test
  void namedTableThatLosesItsLockDoesNotFallBackToTheDefault() throws IOException {
    save(LOCK);
    assertThat(modeOf("lake/named")).isEqualTo(ServingMode.SERVED);

    save();

    assertThat(modeOf("lake/named")).isEqualTo(ServingMode.OBSERVED_WITHOUT_LOCK);
  }

  @Test
  void nameWinsOverPatternsAndTheMoreSpecificPatternOverTheOther() throws IOException {
    save(
        "windrow.lease=1s",
        "windrow.table.sales/eu/*.windrow.lease=3s",
        "windrow.table.sales/**.windrow.lease=2s",
        "windrow.table.lake/n*.windrow.lease=4s",
        "windrow.table.t_named.windrow.lease=5s");

    assertThat(
            Stream.of("lake/logs", "lake/sales/orders", "lake/sales/eu/returns", "lake/named")
                .map(this::leaseOf))
        .containsExactly(1L, 2L, 3L, 5L);
  }

  @Test
  void oneLockKeyForAPatternIsRefused() throws IOException {
    save(LOCK, "windrow.table.sales/*.hoodie.write.lock.filesystem.path=/locks");

    assertThatThrownBy(
            () ->
                open("lake/sales/orders").settings().requireSafeFor(SettingProblem.Stops.CHANGING))
        .hasMessageContaining("names no table");
  }

  @Test
  void fileThatIsHalfSavedWrongOrMissingChangesNothing() throws IOException {
    save("windrow.lease=7s");
    int revision = service.settings().revision();

    Files.writeString(file, "");
    reloader.look();
    assertThat(leaseOf("lake/logs")).isEqualTo(7);
    save("windrow.lease=soon");
    save("windrow.table.sales/[.windrow.lease=1s");
    Files.delete(file);
    reloader.look();
    reloader.look();
    save("\uFEFF# The same, saved on Windows.\r", "windrow.lease=7s\r");

    assertThat(service.settings().revision()).isEqualTo(revision);
    assertThat(service.settings().latest().get(TableSettings.LEASE)).hasSeconds(7);
  }

  @Test
  void changeToAnIncludedFileIsTakenUp() throws IOException {
    Path included = Files.writeString(folder.resolve("more.properties"), "windrow.lease=3s");
    save("include=more.properties");

    Files.writeString(included, "windrow.lease=4s");
    reloader.look();
    reloader.look();

    assertThat(leaseOf("lake/logs")).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource({"sales/[, brackets are closed", "*a*a*a*a*a*a*a, 6 wildcards"})
  void badPatternIsRefusedWithItsFile(String pattern, String cause) throws IOException {
    Files.writeString(file, "windrow.table." + pattern + ".windrow.lease=1s");

    assertThatThrownBy(() -> CATALOG.source(file))
        .hasMessageContainingAll(file.toString(), pattern, cause);
  }
}

package dev.windrow.server.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.events.PlanMessage;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.services.health.HealthFinding;
import dev.windrow.services.health.HealthLevel;
import dev.windrow.services.health.TableHealth;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.storage.LocalStorage;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.TestClock;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class HealthMonitorTest {
  private final PrometheusMeterRegistry meters =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final List<String> watched = new CopyOnWriteArrayList<>();
  private final List<String> opened = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Boolean> storageAnswers = new CompletableFuture<>();
  private final TestClock clock = new TestClock();
  @TempDir Path root;
  private HealthMonitor monitor;
  private boolean hasSearchedLakes = true;

  @BeforeEach
  void startMonitor() {
    Function<String, Storage> storage =
        location -> {
          opened.add(location);
          if (location.endsWith("hung")) {
            storageAnswers.join();
          }
          return new LocalStorage(Path.of(location.replaceFirst("^file:", "")));
        };
    Settings settings =
        Settings.of(Map.of("windrow.health.metered.tables", "2", "windrow.health.timeout", "1s"));
    monitor =
        new HealthMonitor(
            new Tables(settings, storage, clock, new HudiMetadataTable()),
            () -> List.copyOf(watched),
            () -> hasSearchedLakes,
            location -> Optional.empty(),
            meters);
  }

  @AfterEach
  void stopMonitor() {
    storageAnswers.complete(true);
    monitor.close();
  }

  private TestTable watch(String name, int files) {
    TestTable table = new TestTable(root.resolve(name), TableVersion.NINE).commits(files, "a");
    watched.add(table.location());
    return table;
  }

  private void soon(ThrowingRunnable assertion) {
    await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () -> {
              monitor.tick();
              assertion.run();
            });
  }

  private double gauge(String name, String... tags) {
    return meters.find(name).tags(tags).gauges().stream()
        .mapToDouble(Gauge::value)
        .findFirst()
        .orElse(-1);
  }

  private void awaitSmallFiles(long count) {
    soon(() -> assertThat(gauge("windrow.lake.small.files")).isEqualTo((double) count));
  }

  @Test
  void idleTableCostsNothingUntilItChangesOrItsIntervalHasPassed() {
    TestTable table = watch("t", 1);
    awaitSmallFiles(1);
    table.commit("a");
    clock.pass(Duration.ofSeconds(10));
    monitor.tick();
    assertThat(gauge("windrow.lake.small.files")).isOne();

    monitor.accept(
        new PlanMessage.PlanScheduled(
            table.location(), new InstantTime("1"), "clustering", "", 1, 1, 1, 0));
    awaitSmallFiles(2);
    table.commit("a");
    opened.clear();
    clock.pass(Duration.ofSeconds(19));
    monitor.tick();
    assertThat(monitor.refresh(watch("other", 0).location()).level()).isEqualTo(HealthLevel.OK);
    assertThat(opened).doesNotContain(table.location());
    clock.pass(Duration.ofSeconds(2));
    awaitSmallFiles(3);

    assertThat(monitor.trend())
        .map(SmallFileTrend.Point::smallFiles)
        .containsSubsequence(1L, 2L, 3L);
    assertThat(monitor.trend(table.location()))
        .map(SmallFileTrend.Point::smallFiles)
        .startsWith(1L, 2L, 3L);
  }

  @Test
  void worstTablesKeepTheirMetersAndADroppedTableLosesThem() {
    TestTable quiet = watch("quiet", 1);
    TestTable needy = watch("needy", 3);
    TestTable broken = watch("broken", 1);
    broken.open().storage().delete(broken.slices().get(0).asInput().basePath());
    soon(() -> assertThat(gauge("windrow.lake.unchecked.tables")).isZero());

    assertThat(monitor.reports())
        .map(TableHealth::location)
        .containsExactly(broken.location(), needy.location(), quiet.location());
    assertThat(meters.scrape())
        .contains(
            "windrow_table_health{table=\"%s\"} 2.0".formatted(broken.location()),
            "windrow_table_small_files{table=\"%s\"} 3.0".formatted(needy.location()),
            "windrow_lake_tables{health=\"ok\"} 2.0",
            "windrow_lake_findings{kind=\"missing-file\"} 1.0",
            "windrow_lake_small_files 4.0")
        .doesNotContain(quiet.location());

    watched.remove(broken.location());
    monitor.tick();

    assertThat(meters.scrape()).contains(quiet.location()).doesNotContain(broken.location());
    assertThat(monitor.report(broken.location())).isEmpty();
  }

  @Test
  void hungTableIsReportedHoldsUpNoOtherAndRecovers() {
    String hung = watch("hung", 1).location();
    watch("sound", 2);

    awaitSmallFiles(2);
    soon(() -> assertThat(gauge("windrow.table.health", "table", hung)).isEqualTo(2));
    clock.pass(Duration.ofHours(1));
    monitor.tick();

    assertThat(monitor.report(hung).orElseThrow().findings().get(0).text())
        .contains("did not answer");
    assertThat(opened).containsOnlyOnce(hung);
    storageAnswers.complete(true);
    soon(() -> assertThat(gauge("windrow.table.health", "table", hung)).isZero());
  }

  @Test
  void failedPlanIsAWarningWithItsReasonUntilALaterOneEndsWell() {
    String table = watch("t", 1).location();
    BiFunction<String, PlanMessage.Ending, PlanEnded> ended =
        (plan, ending) ->
            new PlanEnded(
                table,
                new InstantTime(plan),
                ending,
                "The disk is full.",
                0,
                0,
                0,
                0,
                0,
                "clustering",
                PlanMessage.GroupCounts.NONE);

    monitor.accept(ended.apply("1", PlanMessage.Ending.FAILED));
    assertThat(monitor.refresh(table).findings())
        .map(HealthFinding::text)
        .containsExactly("Plan 1 failed. The disk is full.");
    monitor.accept(ended.apply("2", PlanMessage.Ending.COMPLETED));
    monitor.accept(ended.apply("1", PlanMessage.Ending.FAILED));

    assertThat(monitor.report(table).orElseThrow().findings()).isEmpty();
  }

  @Test
  void trendBeginsWithTheTablesOfTheFirstSearch() {
    hasSearchedLakes = false;
    watch("named", 2);
    soon(() -> assertThat(gauge("windrow.lake.unchecked.tables")).isZero());
    watch("found", 3);
    hasSearchedLakes = true;

    soon(() -> assertThat(monitor.trend()).isNotEmpty());

    assertThat(monitor.trend()).map(SmallFileTrend.Point::smallFiles).containsOnly(5L);
  }

  @Test
  void trendIsBoundedAndKeepsItsStartAndTheRecentPast() {
    SmallFileTrend trend = new SmallFileTrend(20);
    LongStream.rangeClosed(0, 1000)
        .forEach(minute -> trend.add(Instant.ofEpochSecond(60 * minute), minute));

    List<Long> kept =
        trend.until(Instant.ofEpochSecond(60_000)).stream()
            .map(SmallFileTrend.Point::smallFiles)
            .toList();

    assertThat(kept)
        .hasSize(20)
        .isSorted()
        .startsWith(0L)
        .endsWith(999L, 1000L)
        .anyMatch(minute -> minute > 100 && minute < 700);
  }

  @Test
  void everyMeterOfHealthThatTheRulesAndTheDashboardNameExists() throws IOException {
    watch("t", 1);
    awaitSmallFiles(1);
    String queries =
        Files.readString(Path.of("../deploy/alerts.yml"))
            + Files.readString(Path.of("../deploy/dashboard.json"));
    String served = meters.scrape();

    assertThat(
            Pattern.compile("windrow_(lake|table)_(?!failures)\\w+")
                .matcher(queries)
                .results()
                .map(MatchResult::group))
        .isNotEmpty()
        .allSatisfy(name -> assertThat(served).containsPattern("(?m)^" + name + "[{ ]"));
  }
}

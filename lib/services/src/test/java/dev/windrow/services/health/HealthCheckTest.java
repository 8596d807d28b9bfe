package dev.windrow.services.health;

import static dev.windrow.services.health.FindingKind.DAMAGED_FILE;
import static dev.windrow.services.health.FindingKind.MISSING_FILE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.replace.ExpirySettings;
import dev.windrow.services.clustering.SortOrders;
import dev.windrow.services.layout.LayoutReport;
import dev.windrow.services.staging.FailedGroups;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.services.staging.Quarantine;
import dev.windrow.table.Table;
import dev.windrow.table.TableVersion;
import dev.windrow.table.WindrowException;
import dev.windrow.table.position.CommitOrder;
import dev.windrow.table.position.IngestNotes;
import dev.windrow.table.storage.LocalStorage;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.undo.Savepoints;
import dev.windrow.table.undo.Undo;
import dev.windrow.table.undo.UndoPlan;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.Archives;
import dev.windrow.testkit.HandMadeLogs;
import dev.windrow.testkit.Scores;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class HealthCheckTest {
  @TempDir Path root;
  private TestTable table;

  @BeforeEach
  void createTable() {
    table = new TestTable(root.resolve("t"), TableVersion.NINE).commits(4, "a");
  }

  /** Every check in this class also shows that it changed nothing, and says what to do. */
  private TableHealth check() {
    List<String> changes = new ArrayList<>();
    TableHealth health =
        HealthCheck.of(
            table.tables((verb, path, hasLanded) -> changes.add(verb + " " + path)),
            table.root().toString());
    assertThat(changes).isEmpty();
    assertThat(health.findings()).allMatch(finding -> finding.remedy().endsWith("."));
    return health;
  }

  /** Also holds doctor to the same verdict, in the same words. */
  private HealthFinding onlyFinding(HealthLevel level, FindingKind kind) {
    List<HealthFinding> findings = check().findings();
    assertThat(findings).map(HealthFinding::kind).containsExactly(kind);
    HealthFinding finding = findings.get(0);
    assertThat(finding.level()).isEqualTo(level);
    Doctor.Report doctor = Doctor.report(table.open(), TestTable.NO_SERVICES);
    assertThat(doctor.health()).isEqualTo(level);
    assertThat(doctor.findings())
        .containsOnlyOnce(
            new Doctor.Finding(level, kind.topic(), finding.text(), finding.remedy()));
    return finding;
  }

  private String firstFile() {
    return table.slices().get(0).asInput().basePath();
  }

  @Test
  void soundTableHasItsFiguresAndTheGainOfAPlan() {
    table.commit("b");
    List<FileSlice> slices = table.slices();

    TableHealth health = check();

    assertThat(health.level()).isEqualTo(HealthLevel.OK);
    assertThat(health.smallFiles()).isEqualTo(5);
    assertThat(health.work())
        .containsExactly(
            new PlanGain(
                "clustering",
                4,
                1,
                slices.subList(0, 4).stream().mapToLong(FileSlice::baseBytes).sum()));
    assertThat(health.need()).isPositive();
    assertThat(health.observation()).isEmpty();
  }

  @Test
  void deletedFileIsAProblem() throws IOException {
    String file = firstFile();
    Files.delete(table.root().resolve(file));

    assertThat(onlyFinding(HealthLevel.PROBLEM, MISSING_FILE).text()).contains(file, "is missing");
  }

  @Test
  void noPlanMakesALossFinalByRewritingWhatIsLeftOfTheGroup() throws IOException {
    FileSlice older = table.slices().get(0);
    table.finishUpdate(older, table.beginUpdate(older));
    Files.delete(table.root().resolve(firstFile()));
    assertThat(table.slices()).hasSize(4).contains(older);
    assertThat(check().work()).map(PlanGain::filesBefore).containsExactly(3L);

    HandMadeLogs logs =
        new HandMadeLogs(root.resolve("m"), TableVersion.NINE, Scores.PLAIN, "1 a 1 x");
    logs.commit(HandMadeLogs.rows("2 a 2 y"));
    table = logs.scores.table;
    assertThat(check().work()).isNotEmpty();
    Files.delete(table.root().resolve(firstFile()));
    assertThat(check().work()).isEmpty();
  }

  @Test
  void manyLostFilesAreCounted() {
    table.commit("b", "c", "d");
    table.slices().forEach(slice -> table.open().storage().delete(slice.asInput().basePath()));

    assertThat(check().findings())
        .hasSize(6)
        .last()
        .extracting(HealthFinding::text)
        .isEqualTo("In all, 7 files are missing.");
  }

  @Test
  void truncatedFileIsKnownByItsSizeWithoutItsFooter() throws IOException {
    Path file = table.root().resolve(firstFile());
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 500));
    table.set("windrow.health.footers", "0");

    assertThat(onlyFinding(HealthLevel.PROBLEM, DAMAGED_FILE).text())
        .contains(firstFile(), "has 500 bytes");
  }

  @Test
  void badFooterIsFoundInAFileThatNoPlanWouldTake() throws IOException {
    table.commit("0");
    Path file = table.root().resolve(firstFile());
    Files.write(file, new byte[(int) Files.size(file)]);

    assertThat(onlyFinding(HealthLevel.PROBLEM, DAMAGED_FILE).text()).contains(firstFile(), "PAR1");
  }

  @Test
  void damageOutlastsItsSetAsideUntilTheFileIsMendedOrReplaced() throws IOException {
    FileSlice damaged = table.slices().get(0);
    List<String> group = table.slices().stream().map(slice -> slice.asInput().basePath()).toList();
    Quarantine.create(
        table.open(), group, "Cannot read %s: its data is damaged.".formatted(firstFile()));
    assertThat(onlyFinding(HealthLevel.PROBLEM, DAMAGED_FILE).text()).contains("set aside until");
    assertThat(Doctor.report(table.open(), TestTable.NO_SERVICES).canServe()).isTrue();

    table.clock().pass(Duration.ofMinutes(61));
    table.open().storage().touch(group.get(1));
    Quarantine.sweep(table.open());

    assertThat(Quarantine.on(table.open())).isEmpty();
    assertThat(onlyFinding(HealthLevel.PROBLEM, DAMAGED_FILE).remedy())
        .contains(firstFile())
        .doesNotContain(group.get(2));

    table.finishUpdate(damaged, table.beginUpdate(damaged));
    assertThat(check().findings()).isEmpty();
    Quarantine.sweep(table.open());
    assertThat(table.strayFiles()).isEmpty();
  }

  @Test
  void filesSetAsideWithoutDamageAreAWarningThatExpires() {
    Quarantine.createUndamaged(table.open(), List.of(firstFile()), "The disk is full.");
    assertThat(onlyFinding(HealthLevel.WARNING, FindingKind.SKIPPED_FILE).text())
        .contains("disk is full");

    table.clock().pass(Duration.ofMinutes(61));

    assertThat(check().findings()).isEmpty();
  }

  @Test
  void onlySmallFilesThatCanBeMergedCount() {
    table.commit("b", "c", "d");
    table.set("windrow.health.small.files", "4");
    assertThat(check().findings()).isEmpty();

    table.set("windrow.health.small.files", "3").set("windrow.services", "compact");

    assertThat(onlyFinding(HealthLevel.WARNING, FindingKind.SMALL_FILES).describe())
        .isEqualTo(
            "7 of 7 files are small, and merging them would leave 3 fewer. Add cluster to"
                + " windrow.services, or run windrow cluster.");
  }

  @Test
  void depthIsMeasuredWhereSortColumnsAreSet() {
    table.set("windrow.health.depth", "2");
    assertThat(check().figures().orElseThrow().depth()).isEmpty();

    table.set("hoodie.clustering.plan.strategy.sort.columns", "score");

    onlyFinding(HealthLevel.WARNING, FindingKind.DEPTH);
    LayoutReport layout =
        LayoutReport.of(
            table.open(),
            table.timeline(),
            partition -> true,
            SortOrders.configured(table.open().settings()),
            Optional.empty(),
            1 << 30);
    assertThat(check().figures().orElseThrow().depth()).hasValue(layout.averageDepth());
  }

  @ParameterizedTest
  @EnumSource(names = {"SIX", "NINE"})
  void logsAreABacklogAndOneThatIsCutOrLostIsAProblem(TableVersion version) throws IOException {
    HandMadeLogs logs = new HandMadeLogs(root.resolve("m"), version, Scores.PLAIN, "1 a 1 x");
    logs.commit(HandMadeLogs.rows("1 a 2 y"));
    Path log = logs.pathOf(logs.commit(HandMadeLogs.rows("1 a 3 z")));
    table = logs.scores.table.set("windrow.health.slice.log.files", "2");
    assertThat(onlyFinding(HealthLevel.WARNING, FindingKind.LOG_BACKLOG).text())
        .contains("2 log files");
    table.set("windrow.health.slice.log.files", "3");

    Files.write(log, Arrays.copyOf(Files.readAllBytes(log), 20));
    onlyFinding(HealthLevel.PROBLEM, DAMAGED_FILE);
    Files.delete(log);
    assertThat(onlyFinding(HealthLevel.PROBLEM, MISSING_FILE).text())
        .contains(log.getFileName().toString());
  }

  @Test
  void planBecomesStuckWithAge() {
    InstantTime plan = table.scheduleAsHudi(table.slices());
    assertThat(check().findings()).isEmpty();

    table.clock().pass(Duration.ofMinutes(31));

    assertThat(onlyFinding(HealthLevel.WARNING, FindingKind.STUCK_PLAN).describe())
        .contains(plan.text(), "windrow cancel");
    assertThat(check().figures().orElseThrow().stuckPlans()).isOne();
  }

  @Test
  void runningWriteIsNoFindingAndASilentOneIsAProblem() {
    InstantTime write = table.beginUpdate(table.slices().get(0));
    assertThat(check().findings()).isEmpty();

    table.clock().pass(Duration.ofHours(5));

    assertThat(onlyFinding(HealthLevel.PROBLEM, FindingKind.FAILED_WRITE).remedy())
        .contains("windrow rollback %s %s".formatted(table.location(), write));

    Undo.apply(table.open(), Undo.planRollback(table.open(), write));

    assertThat(check().findings()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void undoThatWasCutShortIsTheOnlyFindingUntilItsRemedyIsRun(UndoPlan.Kind kind) {
    InstantTime saved = Savepoints.create(table.open(), Optional.empty()).instant();
    table.commit("a");
    UndoPlan plan =
        kind == UndoPlan.Kind.RESTORE
            ? Undo.planRestore(table.open(), saved)
            : Undo.planRollback(table.open(), table.timeline().completedWrites().get(4).time());
    Table failing =
        table
            .tables(
                (verb, path, hasLanded) -> {
                  if (hasLanded && path.endsWith(".parquet")) {
                    throw new WindrowException("Cut short.");
                  }
                })
            .open(table.location());
    assertThatThrownBy(() -> Undo.apply(failing, plan)).hasMessage("Cut short.");

    assertThat(onlyFinding(HealthLevel.PROBLEM, FindingKind.UNFINISHED_UNDO).remedy())
        .contains("windrow %s %s %s".formatted(kind.label(), table.location(), plan.target()));

    Undo.apply(table.open(), plan);

    assertThat(check().findings()).isEmpty();
  }

  @Test
  void expiryThatNeedsForceIsARefusal() {
    table.set("windrow.services", "expire").set(ExpirySettings.DAYS.key(), "1");
    assertThat(check().findings()).isEmpty();

    table.clock().pass(Duration.ofDays(2));

    assertThat(onlyFinding(HealthLevel.PROBLEM, FindingKind.REFUSAL).text())
        .contains("100%", "--force");
  }

  @Test
  void writesThatKeepBeingRolledBackAreAWarningUntilOneCommits() {
    IntStream.range(0, 3).forEach(attempt -> table.begin("a").close());
    onlyFinding(HealthLevel.WARNING, FindingKind.FAILED_WRITE);

    table.commit("a");

    assertThat(check().findings()).isEmpty();
  }

  @Test
  void failedPlanIsKnownWithoutAService() {
    InstantTime plan = Archives.freeTime(table);
    new FailedGroups(plan, Set.of(firstFile())).create(table.open().storage());

    assertThat(onlyFinding(HealthLevel.WARNING, FindingKind.FAILED_PLAN).text())
        .contains(plan.text());
  }

  @Test
  void planIsOverdueByWhenItFellDueAndNotWhileThereIsAPause() {
    table.set("hoodie.clustering.async.max.commits", "5").clock().pass(Duration.ofDays(2));
    table.commit("a");
    assertThat(check().findings()).isEmpty();

    table.clock().pass(Duration.ofHours(7));
    onlyFinding(HealthLevel.WARNING, FindingKind.UNSERVED);

    new OperatorRequests(table.open().storage()).pause(table.clock().now());
    assertThat(check().findings()).isEmpty();
  }

  @Test
  void refusalOfAnEnabledServiceIsAProblem() {
    table.set("hoodie.clustering.plan.strategy.sort.columns", "scroe");
    assertThat(onlyFinding(HealthLevel.PROBLEM, FindingKind.REFUSAL).text()).contains("scroe");

    table.set("windrow.services", "compact");

    assertThat(check().findings()).isEmpty();
  }

  @Test
  void folderThatIsGoneIsSaidOnce() {
    new LocalStorage(table.root()).deleteTree(".hoodie");
    assertThat(check().findings()).map(HealthFinding::kind).containsExactly(FindingKind.GONE);
    new LocalStorage(table.root()).deleteTree("");

    assertThat(
            check()
                .with(
                    List.of(
                        HealthFinding.warning(
                            FindingKind.UNPUBLISHED, "No events.", "Read the log.")))
                .findings())
        .singleElement()
        .matches(
            finding -> finding.level() == HealthLevel.PROBLEM && finding.kind() == FindingKind.GONE)
        .extracting(HealthFinding::describe)
        .asString()
        .contains("is gone", "stop watching");
  }

  @Test
  void readOnlyTableRefusesTheLock() {
    List<String> files = table.files();

    assertThatThrownBy(() -> Transaction.begin(table.open().readOnly(), Duration.ZERO))
        .hasMessageContaining("reading only");

    assertThat(table.files()).isEqualTo(files);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0, 600, ''",
    "500, 0, 1, ''",
    "500, 0, 16, Nothing has been ingested",
    "100000, 0, 1, 17 minutes",
    "0, 3, 60, left out 3 records",
    "0, 3, 1500, ''"
  })
  void ingestionIsAWarningWhileItIsStoppedBehindOrLeavesRecordsOut(
      long lag, long deadLetters, int minutesAgo, String words) {
    long at = table.clock().now().minus(Duration.ofMinutes(minutesAgo)).toEpochMilli();
    InstantTime time = Archives.freeTime(table);
    IngestNotes notes =
        new IngestNotes(
            1,
            new CommitOrder(time, 1, time, List.of()),
            "trips",
            "id",
            Map.of(),
            Map.of(0, lag),
            100,
            deadLetters,
            at,
            at,
            List.of(new IngestNotes.Batch(at - 1000, at, 100, deadLetters)),
            List.of(),
            0);

    assertThat(new IngestCheck(table.open(), notes).findings())
        .hasSize(words.isEmpty() ? 0 : 1)
        .allMatch(finding -> finding.text().contains(words));
  }
}

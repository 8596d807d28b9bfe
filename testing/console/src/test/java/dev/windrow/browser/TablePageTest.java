package dev.windrow.browser;

import static dev.windrow.browser.Site.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.client.write.SmallFileWriter;
import dev.windrow.server.ServiceRole;
import dev.windrow.table.TableVersion;
import dev.windrow.table.codec.Json;
import dev.windrow.table.metadata.ClusteringCodec;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.position.CommitOrder;
import dev.windrow.table.position.IngestNotes;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

@NeedsBrowser
class TablePageTest {
  private final Browser browser = Browser.shared();

  @TempDir Path folder;

  private static String baseFile(FileSlice slice) {
    return slice.asInput().baseFile();
  }

  /** Hudi records a group's size in whole megabytes, which for small files is none. */
  private static void scheduleAsHudi(TestTable table) {
    ClusteringGroup group =
        new ClusteringGroup(table.slices().stream().map(FileSlice::asInput).toList(), 1, 0);
    ClusteringPlan plan =
        new ClusteringPlan(List.of(group), List.of(), List.of(), Optional.empty());
    try (Transaction transaction = Transaction.begin(table.open(), Duration.ZERO)) {
      transaction.publish(
          InstantFile.requested(
              transaction.newInstantTime(), Action.clusteringIn(TableVersion.NINE)),
          ClusteringCodec.encode(plan, table.open().storage()));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SIX", "NINE"})
  void sliderListsThatCommitsFilesAndSaysWhenItCompleted(TableVersion version) throws IOException {
    try (Site site = new Site(folder)) {
      TestTable trips = site.table("trips", version);
      InstantTime first;
      try (SmallFileWriter slow = trips.begin("austin")) {
        trips.clock().pass(Duration.ofMinutes(3));
        first = slow.commit();
      }
      String early = baseFile(trips.slices().get(0));
      trips.commit("berlin");
      TimelineInstant commit = trips.timeline().write(first).orElseThrow();
      LocalDateTime completed =
          commit
              .file()
              .completion()
              .flatMap(InstantTime::toDateTime)
              .orElse(LocalDateTime.ofInstant(commit.modifiedAt(), trips.open().timelineZone()));
      assertThat(completed).isAfter(first.toDateTime().orElseThrow().plusMinutes(2));
      String when = completed.format(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss"));
      browser.open(site.watch(trips).pageOf(trips));
      browser.see("#history", "2 of 2");

      browser.see("#slider", "").sendKeys(Keys.HOME);
      browser.see("#history", "Completed " + when + ": 1 file");
      browser.see("#files-title", "that completed " + when);
      assertThat(browser.text("#files")).contains(early).doesNotContain("berlin");

      browser.see("#slider", "").sendKeys(Keys.END);
      browser.see("#files-title", "Live files");
      browser.see("#files", "berlin");
    }
  }

  @Test
  void refusedCancelAndSecondClickChangeNothing() throws IOException {
    try (Site site = new Site(folder)) {
      TestTable trips = site.table("trips").commits(4, "austin");
      Semaphore gate = HeldRewrite.hold(trips);
      HeldRewrite.UNCOUNTED.add(trips.location());
      site.work();
      Client api = site.watch(trips);
      String table = api.pathOf(trips);
      browser.open(api.pageOf(trips));
      assertThat(browser.see(".groups [data-state=running]", "pid").getText())
          .doesNotContain("row");

      browser.press("Cancel");
      gate.release();
      soon().until(() -> trips.timeline().pendingWrites().isEmpty());
      browser.press("Cancel plan");
      browser.see("dialog", "it has completed");
      assertThat(api.get(table).at("/state/paused").asBoolean(true)).isFalse();
      browser.press("Keep");

      browser.press("Pause");
      WebElement resume = browser.see("body:not(.acting) #overview button", "Resume");
      browser.clickAgain(resume);
      assertThat(browser.all(".acting")).isEmpty();
      assertThat(api.get(table).at("/state/paused").asBoolean()).isTrue();
    }
  }

  @Test
  void archivedClusteringKeepsItsFiguresAndNoPlanIsPromised() throws IOException {
    try (Site site = new Site(folder).set("windrow.services", "cluster")) {

      TestTable scores = site.scores();
      Site.write(scores, Operation.BULK_INSERT, "a", 1);
      Site.write(scores, Operation.BULK_INSERT, "b", 1);
      Site.write(scores, Operation.UPSERT, "a", 2);
      Site.write(scores, Operation.UPSERT, "b", 2);
      List<String> replaced =
          scores.slices().stream().flatMap(slice -> slice.asInput().paths().stream()).toList();
      site.work();
      browser.open(site.watch(scores).pageOf(scores));
      String figures = browser.see(".plan[data-state=completed] .result", "→ 1 file").getText();
      assertThat(figures).startsWith("2 files (");

      browser.see("#timeline", "clustering");
      site.stop(ServiceRole.PLANNER);
      Site.write(scores, Operation.UPSERT, "a", 3);
      scores.open().storage().deleteFiles(replaced); // As the clean that precedes an archival.
      scores.archiveAllButLast();
      soon().until(() -> !browser.text("#timeline").contains("clustering"));
      browser.open(site.watch(scores).pageOf(scores));
      browser.see(".plan[data-state=completed] .result", figures);
      browser.see("#figures", "Nothing to rewrite");
      assertThat(browser.text("#figures")).doesNotContain("Due");
    }
  }

  @Test
  void hudisPlanHasItsSizeAndAListThatShrinksShowsItsLastPage() throws IOException {
    try (Site site = new Site(folder)) {
      TestTable trips =
          site.table("fact_customer_orders_enriched_with_payments_and_shipments_daily");
      trips.commits(2, "austin");
      long bytes = trips.slices().stream().mapToLong(FileSlice::baseBytes).sum();
      scheduleAsHudi(trips);
      InstantTime wide =
          trips.commit(IntStream.range(0, 50).mapToObj(city -> "c" + city).toArray(String[]::new));
      Client api = site.watch(trips);
      browser.open(api.pageOf(trips));

      assertThat(api.get(api.pathOf(trips) + "/plans").at("/plans/0/inputBytes").asLong())
          .isEqualTo(bytes);
      assertThat(browser.see(".plan", "scheduled by Hudi").getText())
          .contains("KiB")
          .doesNotContain("(0 B");

      browser.click("summary", "Live files");
      browser.click("#files-Next", "");
      browser.see("#files", "51 to 52 of 52");
      Timeline timeline = trips.timeline();
      timeline
          .write(wide)
          .orElseThrow()
          .entries()
          .forEach(entry -> trips.open().storage().delete(timeline.pathOf(entry.file())));
      soon().until(() -> browser.all("#files .pager").isEmpty());
      browser.see("#files", "city=austin");

      browser.usePhone();
      List<String> lines = browser.lines("#overview h1");
      assertThat(lines.subList(0, lines.size() - 1))
          .isNotEmpty()
          .allMatch(line -> line.endsWith("_"));
    }
  }

  @Test
  void ingestionIsShownAsItsLastCommitRecordsIt() throws IOException {
    try (Site site = new Site(folder)) {
      TestTable trips = site.table("trips").commits(1, "austin");
      try (Transaction transaction = Transaction.begin(trips.open(), Duration.ZERO)) {
        InstantTime time = transaction.newInstantTime();
        long at = trips.clock().now().toEpochMilli();
        IngestNotes notes =
            new IngestNotes(
                1,
                new CommitOrder(time, 1, time, List.of()),
                "rides",
                "id",
                Map.of(),
                Map.of(0, 1200L),
                500,
                7,
                at,
                at,
                List.of(new IngestNotes.Batch(at - 2000, at, 500, 7)),
                List.of(),
                0);
        transaction.publish(InstantFile.requested(time, Action.COMMIT), new byte[0]);
        transaction.publish(InstantFile.inflight(time, Action.COMMIT), new byte[0]);
        transaction.complete(
            InstantFile.inflight(time, Action.COMMIT),
            new CommitMetadata(
                "INSERT", List.of(), List.of(), Map.of(IngestNotes.KEY, Json.print(notes))));
      }
      browser.open(site.watch(trips).pageOf(trips));

      assertThat(browser.see("#ingestion", "rides").getText())
          .contains("1,200 records", "250 a second", "\n7\n");
    }
  }
}

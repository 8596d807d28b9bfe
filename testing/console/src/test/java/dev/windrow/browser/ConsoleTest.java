package dev.windrow.browser;

import static dev.windrow.browser.Site.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.server.ServiceRole;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.TestTable;
import io.javalin.Javalin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

@NeedsBrowser
class ConsoleTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)><b>&amp;\"'";

  private final Browser browser = Browser.shared();

  @TempDir Path folder;

  @Test
  void operatorWatchesOnePlanFinishAndCancelsAnother() throws IOException {
    try (Site site = new Site(folder)) {
      TestTable trips = site.table("trips").commits(3, "austin", "berlin", "chennai");
      Semaphore gate = HeldRewrite.hold(trips);
      site.work();
      browser.open(site.watch(trips).pageOf(trips));
      browser.see("#figures", "In 1 commit");

      trips.commit("austin", "berlin", "chennai", "dakar");
      gate.release();
      browser.see(".groups [data-state=finished]", "city=austin");
      browser.see(".groups [data-state=running]", "24 of 40 rows");
      browser.see(".groups [data-state=running]", "pid " + ProcessHandle.current().pid());
      browser.see(".groups [data-state=waiting]", "city=chennai");
      browser.see("#preview tr", "city=dakar");
      browser.photograph("running");

      gate.release(2);
      browser.see(".plan[data-state=completed]", "→ 3 files");
      browser.see("#sizes", "Before: 13 files");
      browser.see("#sizes", "After: 4 files");
      browser.see("#history", "5 of 5");
      browser.see("#slider", "").sendKeys(Keys.HOME, Keys.ARROW_RIGHT);
      browser.see("#history", ": 6 files");

      trips.commit("austin");
      List<String> rows = trips.rows();
      browser.press("Cluster now");
      browser.see(".groups [data-state=running]", "city=austin");
      InstantTime second = trips.timeline().pendingOwnPlans().get(0).time();
      browser.press("Cancel");
      browser.press("Cancel plan");
      browser.see("#plan-" + second + "[data-state=rolled-back]", "It was cancelled.");
      browser.see("#overview", "Resume");
      browser.see("#timeline", "rollback");
      browser.preferDark();
      browser.photograph("cancelled");

      assertThat(trips.timeline().pendingWrites()).isEmpty();
      assertThat(trips.timeline().hasRollbackOf(second)).isTrue();
      assertThat(trips.rows()).isEqualTo(rows);
      assertThat(browser.errors()).isEmpty();
    }
  }

  @Test
  void operatorSignsInAndAddsATableWhoseNamesStayText() throws IOException {
    try (Site site = new Site(folder).set("windrow.http.token", "0123456789abcdef")) {
      Path location = site.root().resolve(MARKUP);
      TestTable odd = site.table(MARKUP).commits(2, MARKUP, "x".repeat(150));
      // Files are set aside only if the failure names one of them.
      String blamed = odd.slices().get(0).asInput().baseFile();
      HeldRewrite.FAILURES.put(odd.location(), "No room for " + MARKUP + " in " + blamed);
      site.work();
      browser.open(site.watch().address());

      browser.see("input[name=token]", "").sendKeys("wrong", Keys.ENTER);
      browser.see("dialog", "The token is wrong.");
      browser.photograph("sign-in");
      browser
          .see("input[name=token]", "")
          .sendKeys(Keys.chord(Keys.CONTROL, "a"), "0123456789abcdef", Keys.ENTER);
      browser.see("#welcome", "No table is watched yet");
      soon().until(() -> browser.all("dialog[open]").isEmpty());
      browser.press("Add table");
      browser.see("input[name=location]", "").sendKeys(folder.toString(), Keys.ENTER);
      browser.see("dialog", "is not under");
      browser
          .see("input[name=location]", "")
          .sendKeys(Keys.chord(Keys.CONTROL, "a"), "  " + location + " ", Keys.ENTER);
      browser.see("#overview h1", MARKUP);
      soon().until(() -> browser.all("dialog[open]").isEmpty());
      browser.see("#preview", "city=" + MARKUP);
      browser.press("Cluster now");
      browser.see(".plan[data-state=failed]", "No room for " + MARKUP);
      browser.see("#notes", "set aside");
      for (String summary : List.of("Live files", "Events", "Checks")) {
        browser.click("summary", summary);
      }
      browser.see("#files", "city=" + MARKUP);
      browser.see("#events", "InstantChanged");
      browser.see("#checks", MARKUP);
      browser.photograph("failed");
      assertThat(browser.all("main img, b")).isEmpty();

      browser.press("Remove");
      browser.press("Remove");
      browser.see("#welcome", "No table is watched yet");
      browser.press("Sign out");
      browser.see("dialog", "Sign in");
      browser.see("#connection", "Signed out");
      assertThat(browser.text("main")).isBlank();
      assertThat(browser.errors()).allMatch(error -> error.matches(".*status of 40[134].*"));
    }
  }

  @Test
  void formOnAnotherSiteChangesNothing() throws IOException {
    try (Site site = new Site(folder)) {
      TestTable trips = site.table("trips");
      Client api = site.watch(trips);
      String table = api.pathOf(trips);
      String page =
          "<form method=post action='%s/api/v1/tables%s/pause'><button>Send</button></form>"
              .formatted(api.address(), table);
      Javalin other =
          Javalin.create(config -> config.routes.get("/", request -> request.html(page)))
              .start("127.0.0.1", 0);
      try {
        browser.open("http://127.0.0.1:" + other.port());
        browser.press("Send");
        browser.see("body", "another site's page");
      } finally {
        other.stop();
      }
      assertThat(api.get(table).at("/state/paused").asBoolean(true)).isFalse();
    }
  }

  @Test
  void compactionIsShownFailingAndThenCompleted() throws IOException {
    try (Site site =
        new Site(folder)
            .set("hoodie.compact.inline.max.delta.commits", "3")
            .set("windrow.compaction.retry.after", "1s")) {
      TestTable scores = site.scores();
      LongConsumer upsert = score -> Site.write(scores, Operation.UPSERT, "a", score);
      LongStream.of(1, 2).forEach(upsert);
      Client api = site.watch(scores);
      String table = api.pathOf(scores);
      site.start(ServiceRole.PLANNER);
      site.start(ServiceRole.COMMITTER);
      browser.open(api.pageOf(scores));
      browser.see("#figures", "2 of 3 deltacommits");
      assertThat(api.get(table).at("/state/next/1/commitsLeft").asInt()).isEqualTo(1);
      browser.see("#preview", "A slice with logs");

      upsert.accept(3);
      browser.see(".plan[data-state=pending]", "Compaction");
      assertThat(browser.all("[data-action=cancel]")).isEmpty();
      Path base = scores.root().resolve(scores.slices().get(0).asInput().basePath());
      byte[] whole = Files.readAllBytes(base);
      Files.write(base, new byte[whole.length]);
      site.start(ServiceRole.EXECUTOR);
      browser.see("#notes", "stays pending");
      browser.see(".plan[data-state=pending]", base.getFileName().toString());
      browser.photograph("compaction");

      Files.write(base, whole);
      browser.see(".plan[data-state=completed]", "Compaction");
      browser.see("#sizes", "Before: 1 file and 2 logs");
      browser.see("#sizes", "After: 1 file,");
      assertThat(api.get(table + "/plans").at("/plans/0/kind").asText()).isEqualTo("compaction");
      api.awaitHealth(table, "ok");
    }
  }
}

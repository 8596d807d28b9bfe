package dev.windrow.browser;

import static dev.windrow.browser.Site.soon;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.server.ServiceRole;
import dev.windrow.services.staging.Quarantine;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

@NeedsBrowser
class LakePageTest {
  private final Browser browser = Browser.shared();

  @TempDir Path folder;

  private static Path firstFile(TestTable table) {
    return table.root().resolve(table.slices().get(0).asInput().basePath());
  }

  @Test
  void theOneBrokenTableOfThirtyIsSeenFirstAndReachedByKeyboard() throws IOException {
    try (Site site = new Site(folder).set("windrow.health.interval", "2s")) {
      TestTable[] tables = new TestTable[30];
      for (int table = 0; table < tables.length; table++) {
        tables[table] = site.table("t%02d".formatted(table + 1));
      }
      Path lost = firstFile(tables[22].commits(1, "austin", "berlin"));
      site.work();
      Client api = site.watch(tables);
      browser.open(api.address());
      browser.usePhone();
      browser.see("#count-ok", "30");
      // The trend takes its first point up to a second after the counts.
      browser.see("#trend", "No change");

      Files.delete(lost);
      browser.see("#count-problem", "1");
      WebElement first = browser.see(".rows li:first-child", "t23");
      assertThat(first.getText()).contains("Problem", lost.getFileName().toString());
      // Until the workers have joined their groups, banners push the list down.
      soon()
          .untilAsserted(
              () ->
                  assertThat(first.getRect().getY() + first.getRect().getHeight())
                      .as("on a phone's first screen")
                      .isLessThan(800));
      assertThat(browser.all(".rows li")).hasSize(25);
      browser.see("#trend", "Down by 1");

      browser.see("#tables-Next", "").sendKeys(Keys.ENTER);
      browser.see("#tables", "26 to 30 of 30");
      assertThat(browser.focused().getText()).isEqualTo("Next");
      browser.goTo(api.address() + "/#?health=problem&offset=25");
      browser.see(".rows li:only-child", "t23");
      browser.see("#count-problem", "").sendKeys(Keys.ENTER);
      browser.see("#tables", "1 to 25 of 30");

      browser.type("/", "T2 lake");
      soon().until(() -> browser.address().endsWith("search=T2+lake"));
      soon().until(() -> browser.all(".rows li").size() == 10);
      browser.type(Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ARROW_UP, Keys.ENTER);
      browser.see("#overview", "Problem");
      assertThat(browser.focused().getText()).isEqualTo("t23");
      browser.see("#table .back", "").sendKeys(Keys.ENTER);
      assertThat(browser.see("input[name=search]", "").getDomProperty("value"))
          .isEqualTo("T2 lake");
      assertThat(browser.all(".rows li")).hasSize(10);

      assertThat(api.lake("health=ok&offset=28").path("tables").findValuesAsText("name"))
          .containsExactly("t30");
      assertThat(api.get("?offset=22&limit=1").path("tables").findValuesAsText("health"))
          .containsExactly("problem");
      soon().untilAsserted(() -> assertThat(api.get("").findValues("revision")).hasSize(30));
      assertThat(browser.errors()).isEmpty();
    }
  }

  @Test
  void lostAndDamagedFilesAreProblemsEverywhere() throws IOException {
    try (Site site = new Site(folder).set("windrow.set.aside.for", "1s")) {
      TestTable deleted = site.table("deleted").commits(1, "austin", "berlin");
      TestTable truncated = site.table("truncated").commits(1, "austin", "berlin");
      TestTable damaged = site.table("damaged").commits(4, "austin");
      Map<TestTable, Path> files =
          Stream.of(deleted, truncated, damaged)
              .collect(toMap(table -> table, LakePageTest::firstFile));
      Path lost = firstFile(deleted);
      Files.delete(lost);
      Files.write(
          firstFile(truncated), Arrays.copyOf(Files.readAllBytes(firstFile(truncated)), 100));
      byte[] pages = Files.readAllBytes(firstFile(damaged));
      Arrays.fill(pages, 4, 200, (byte) 0xff);
      Files.write(firstFile(damaged), pages);
      site.work();
      Client api = site.watch(deleted, truncated, damaged);
      soon()
          .until(
              () ->
                  api.get(api.pathOf(damaged) + "/plans")
                      .findValuesAsText("state")
                      .contains("failed"));
      site.stop(ServiceRole.PLANNER);
      soon()
          .until(
              () ->
                  Quarantine.on(
                          damaged
                              .open()
                              .tables()
                              .with(Map.of("windrow.set.aside.for", "1s"))
                              .open(damaged.location()))
                      .isEmpty());

      browser.open(api.address());
      browser.see("#count-problem", "3");
      files.forEach(
          (table, file) -> {
            browser.goTo(api.pageOf(table));
            browser.see("#notes .problem", file.getFileName().toString());
            assertThat(browser.text("#notes .problem .remedy")).containsIgnoringCase("restore");
            assertThat(browser.text("#overview")).contains("Problem");
            assertThat(api.get(api.pathOf(table) + "/checks").findValuesAsText("level"))
                .contains("problem");
          });
      assertThatThrownBy(deleted::rows).hasMessageContaining(lost.getFileName().toString());
    }
  }

  @Test
  void goneTableIsSaidOnceAndItsLinkThenLeadsToNoOther() throws IOException {
    try (Site site = new Site(folder)) {
      TestTable gone = site.table("gone").commits(1, "austin");
      Client api = site.watch(site.table("other"));
      api.add(gone.root()).orThrow();
      String page = api.pageOf(gone);
      browser.open(page);
      browser.see("#history", "1 of 1");

      site.drop(gone);
      browser.see("#notes", "is gone");
      browser.see("#notes .remedy", "stop watching it");
      soon()
          .untilAsserted(
              () ->
                  assertThat(browser.text("#table"))
                      .containsOnlyOnce("is gone")
                      .doesNotContain("top folder", "Pause"));
      browser.photograph("gone");

      browser.press("Remove");
      browser.press("Remove");
      browser.see(".rows li:only-child", "other");
      browser.goTo(page);
      browser.see("h1", "This table is not watched");
      assertThat(browser.shows("main button")).isFalse();
    }
  }

  /** Its desktop screenshot of the lake is the picture in the docs. */
  @Test
  void foundTableIsOnlyObservedAndNothingWritesToIt() throws IOException {
    try (Site site =
        new Site(folder)
            .set("windrow.health.small.files", "10")
            .set("windrow.lake.scan.interval", "500ms")) {
      site.set("windrow.lake.roots", site.root().toString());
      TestTable clicks = site.table("web/clicks").commits(5, "austin", "berlin", "chennai");
      TestTable dropped = site.table("web/dropped");
      site.table("finance/ledger").commits(1, "austin", "berlin");
      TestTable drivers = site.table("rides/drivers").commits(1, "austin");
      TestTable refunds = site.table("shop/refunds").commits(1, "austin", "berlin");
      TestTable trips =
          site.table("rides/trips").commits(3, "austin", "berlin", "chennai", "dakar");
      TestTable orders = site.table("shop/orders").commits(1, "austin", "berlin", "chennai");
      Files.delete(firstFile(orders));
      List<String> before = clicks.files();
      Client api = site.watch(trips, orders, drivers, refunds);
      site.work();
      browser.open(api.address());
      browser.see("#lake-size", "7 tables · 4 served, 3 only observed");
      browser.see("#trend", "No change");
      trips.commit("austin", "berlin", "chennai", "dakar");
      site.drop(dropped);
      browser.see("#lake-size", "6 tables");
      browser.see("#trend", "Down by 8");
      browser.see("#connection", "Live");
      browser.photograph("lake");

      browser.see("select[name=mode]", "").sendKeys("Observed");
      soon().until(() -> browser.all(".rows li").size() == 2);
      browser.click(".rows li:first-child a", "clicks");
      browser.see("#observation", "turn 15 files into 3");
      browser.see("#observation pre", "hoodie.write.lock.provider=");
      browser.see("#preview", "city=austin");
      browser.click("summary", "Checks");
      browser.see("#checks", "clicks");
      browser.photograph("observed");
      assertThat(browser.shows("main button, #history")).isFalse();

      String table = api.pathOf(clicks);
      for (String action : List.of("/pause", "/resume", "/cluster", "/plans/1/cancel?pause=true")) {
        assertThat(api.post(table + action).error()).contains("it is only observed");
      }
      assertThat(api.call("DELETE", table, "").error()).contains("windrow.lake.exclude");
      assertThat(api.get(table + "/events").path("total").asInt(-1)).isZero();
      assertThat(api.get(table).path("origin").asText()).isEqualTo("found");
      assertThat(clicks.files()).isEqualTo(before);
      assertThat(browser.errors()).isEmpty();
    }
  }
}

package dev.windrow.browser;

import static dev.windrow.browser.Site.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.server.EmbeddedBroker;
import dev.windrow.server.ServiceRole;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NeedsBrowser
class OutageTest {
  private final Browser browser = Browser.shared();

  @TempDir Path folder;

  @Test
  void missingExecutorAndStoppedBrokerAreNamedWithTheirRemedies() throws IOException {
    try (Site site = new Site(folder).set("windrow.broker.wait", "5s")) {
      TestTable trips = site.table("trips").commits(4, "a", "b");
      Client api;
      try (EmbeddedBroker own = EmbeddedBroker.start(Optional.empty(), 0)) {
        api = site.startPatiently(ServiceRole.TIMELINE_SERVICE, own.address(), trips);
        site.startPatiently(ServiceRole.PLANNER, own.address());
        site.startPatiently(ServiceRole.COMMITTER, own.address());
        browser.open(api.address());

        browser.see("#connection", "No executor");
        browser.see("#outages", "No executor is running, so no file is rewritten.");
        browser.see("#outages", "windrow executor --kafka " + own.address());
        browser.see("#service-executor", "0 running · 2 tasks to do");
        browser.see("#service-planner", "1 running");
        browser.see(".rows a", "Not served");
        browser.see(".rows a", "Plan pending");
        browser.photograph("no-executor");
        site.stop(ServiceRole.PLANNER);
        browser.see("#outages", "No planner is running");
        site.stop(ServiceRole.COMMITTER);
        browser.see("#outages", "No committer is running");
      }

      browser.see("#connection", "Broker down");
      browser.see("#outages", "does not answer, so no table is served");
      browser.see("#outages", "Start it");
      browser.see("#service-executor", "Unknown");
      browser.click(".rows a", "trips");
      browser.see("#history", "The events are in Kafka, which does not answer.");
      browser.press("Cancel");
      browser.press("Cancel plan");
      browser.see("#toast", "Cancelled plan");
      browser.see("#overview", "Resume");
      assertThat(browser.text("body")).doesNotContain("Healthy");
      assertThat(api.callAt("GET", "/services", "").orThrow().at("/broker/state").asText())
          .isEqualTo("down");
    }
  }

  @Test
  void silentServiceIsNamedAndAClickGetsAnAnswer() throws IOException {
    try (Site site = new Site(folder)) {
      TestTable trips = site.table("trips").commits(1, "a");
      site.work();
      browser.open(site.watch(trips).pageOf(trips));
      browser.see("#connection", "Live");
      browser.see("#overview", "Healthy");

      browser.setNetwork(false, Duration.ofMinutes(5));
      browser.press("Pause");
      browser.see("#toast", "did not answer within 8 s");
      browser.see("#connection", "No answer from the service");
      browser.see("#outages", "look at it, and at its log");
      assertThat(browser.text("body")).doesNotContain("Healthy");
      browser.photograph("silent");

      browser.setNetwork(true, Duration.ZERO);
      browser.see("#outages", "cannot be reached. Check that windrow run");
      assertThat(browser.text("body")).doesNotContain("Failed to fetch");

      browser.setNetwork(false, Duration.ZERO);
      browser.see("#connection", "Live");
      // The view is polled apart from the services, and may answer later.
      soon().untilAsserted(() -> assertThat(browser.text("#outages")).isEmpty());
    }
  }
}

package dev.windrow.browser;

import static dev.windrow.browser.Site.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.server.EmbeddedBroker;
import dev.windrow.server.ServiceRole;
import dev.windrow.table.codec.Json;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiTest {
  @TempDir Path folder;

  private static List<String> texts(JsonNode list, String field) {
    return list.valueStream().map(item -> item.path(field).asText()).toList();
  }

  private static JsonNode awaitPlan(Client api, String table, String state) {
    return soon()
        .until(
            () -> api.get(table + "/plans").path("plans").path(0),
            plan -> plan.path("state").asText().equals(state));
  }

  @Test
  void pauseAndRequestReachThePlannerThroughTheTableAndOutlastARestart() throws IOException {
    try (Site site = new Site(folder)) {
      TestTable trips = site.table("trips").commits(3, "a", "b");
      Client first = site.watch(trips);
      String table = first.pathOf(trips);
      assertThat(first.get(table).at("/state/next/0/commitsLeft").asInt()).isEqualTo(1);
      first.post(table + "/pause").orThrow();
      trips.commit("a", "lone");
      List<String> rows = trips.rows();

      Client api = site.watch(trips);
      assertThat(api.get(table).at("/state/next/0/reason").asText())
          .isEqualTo("the table is paused");
      JsonNode preview = api.get(table + "/preview").at("/previews/0");
      assertThat(texts(preview.path("groups"), "inputFiles")).containsExactly("4", "3");
      assertThat(texts(preview.path("skipped"), "partition")).containsExactly("city=lone");
      assertThat(
              api.post(table + "/cluster").orThrow().at("/state/clusteringRequested").asBoolean())
          .isTrue();
      for (Client worker : site.work()) {
        assertThat(worker.fetch("/ready").statusCode()).isEqualTo(200);
        assertThat(worker.fetch("/api/v1/tables").statusCode()).isEqualTo(404);
      }

      JsonNode plan = awaitPlan(api, table, "completed");
      assertThat(plan.path("reason").asText()).isEqualTo("an operator asked for it");
      assertThat(plan.at("/groupCounts/committed").asInt()).isPositive();
      assertThat(plan.at("/groupCounts/dropped").asInt(-1)).isZero();
      assertThat(trips.rows()).containsExactlyInAnyOrderElementsOf(rows);
      assertThat(api.post(table + "/plans/" + plan.path("instant").asText() + "/cancel").error())
          .contains("it has completed");
      assertThat(texts(api.get(table + "/timeline?limit=2").path("instants"), "kind"))
          .containsExactly("clustering", "commit");
      assertThat(api.get(table + "/files?partition=city%3Da").path("files")).hasSize(1);
      assertThat(texts(api.get(table + "/checks").path("checks"), "topic")).contains("trigger");

      trips.commits(4, "a");
      HeldRewrite.FAILURES.put(trips.location(), "The disk is full.");
      api.post(table + "/resume").orThrow();
      soon()
          .untilAsserted(
              () ->
                  assertThat(awaitPlan(api, table, "failed").at("/failures/0/reason").asText())
                      .isEqualTo("The disk is full."));
      api.awaitHealth(table, "warning");
    }
  }

  @Test
  void historyIsReplayedEvenWithTheTableGone() throws IOException {
    try (Site site = new Site(folder)) {
      TestTable trips = site.table("trips");
      InstantTime first = trips.commit("a");
      InstantTime second = trips.commit("a", "b");
      TestTable sound = site.table("sound");
      Client api = site.watch(trips, sound);
      String table = api.pathOf(trips);
      String other = api.pathOf(sound);
      JsonNode files = api.get(table + "/files");
      soon().until(() -> api.get(table + "/history").path("total").asInt() == 2);

      site.drop(trips);

      api.awaitHealth(table, "problem");
      api.awaitHealth(other, "ok");
      assertThat(api.call("GET", table + "/files", "").error()).contains("is not a Hudi table");
      assertThat(texts(api.get(table + "/history").path("commits"), "instant"))
          .containsExactly(second.text(), first.text());
      assertThat(api.get(table + "/files?asOf=" + second)).isEqualTo(files);
      assertThat(api.get(table + "/files?asOf=" + first).path("files")).hasSize(1);
      assertThat(texts(api.get(table + "/events?offset=1&limit=2").path("events"), "fileName"))
          .containsExactly(second + ".inflight", second + ".commit.requested");
    }
  }

  @Test
  void addedTableIsWatchedAfterARestartAndPublishedOnce() throws IOException {
    try (Site site = new Site(folder)) {
      TestTable given = site.table("given");
      TestTable added = site.table("a b/#%2e?").commits(1, "a");
      Client first = site.watch(given);
      String table = "/" + first.add(added.root()).orThrow().path("id").asText();
      assertThat(first.add(" " + added.root() + "/ ").status()).isEqualTo(200);
      soon().until(() -> first.get(table + "/history").path("total").asInt() == 1);

      Client api = site.watch(given);
      assertThat(api.get("").path("tables")).hasSize(2);
      assertThat(api.call("DELETE", api.pathOf(given), "").error()).contains("named by --table");
      api.call("DELETE", table, "").orThrow();
      assertThat(api.call("GET", table, "").status()).isEqualTo(404);
      added.commit("a");

      Client last = site.watch(given);
      assertThat(last.get("").path("tables")).hasSize(1);
      last.add(added.root()).orThrow();
      soon().until(() -> last.get(table + "/history").path("total").asInt() == 2);
      assertThat(last.get(table + "/history").path("findings")).isEmpty();
      assertThat(texts(last.get(table + "/events").path("events"), "offset"))
          .containsExactly("5", "4", "3", "2", "1", "0");
    }
  }

  @Test
  void badInputIsNamed() throws IOException {
    try (Site site = new Site(folder)) {
      TestTable trips = site.table("trips");
      Client api = site.watch(trips);
      String table = api.pathOf(trips);
      for (String path : List.of("/files?limit=1001", "/timeline?offset=-1", "/files?asOf=noon")) {
        Client.Answer answer = api.call("GET", table + path, "");
        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.error()).contains("'" + path.substring(path.indexOf('=') + 1) + "'");
      }
      for (String body :
          List.of("", "[]", "{\"location\": 1}", "{\"location\": \"" + "x".repeat(9_000) + "\"}")) {
        assertThat(api.call("POST", "", body).status()).isEqualTo(400);
      }
      assertThat(api.post(table + "/plans/soon/cancel").status()).isEqualTo(400);
      assertThat(api.post(table + "/plans/1/cancel?pause=maybe").error()).contains("'maybe'");
      assertThat(api.callAt("GET", "/lake?health=fine", "").error()).contains("'fine'", "warning");
      for (String route :
          List.of("/api", "/api/v2/tables", "/api/v1/tables" + table + "/nothing")) {
        HttpResponse<String> unknown = api.fetch(route);
        assertThat(unknown.statusCode()).isEqualTo(404);
        assertThat(Json.parseObject(unknown.body().getBytes(UTF_8)).path("error").asText())
            .contains("no route GET " + route);
      }
      assertThat(api.post(table + "/plans/1/cancel").orThrow().path("cancelled").asBoolean())
          .isFalse();
      assertThat(api.add(site.root().resolve("missing")).error()).contains("is not a Hudi table");
    }
  }

  @Test
  void readinessFollowsTheBroker() throws IOException {
    try (Site site = new Site(folder).set("windrow.broker.wait", "2s")) {
      Client service;
      try (EmbeddedBroker own = EmbeddedBroker.start(Optional.empty(), 0)) {
        site.set("windrow.topic.prefix", "own.");
        service = site.startPatiently(ServiceRole.TIMELINE_SERVICE, own.address());
        soon().until(() -> service.fetch("/ready").statusCode() == 200);
      }
      soon().until(() -> service.fetch("/ready").statusCode() == 503);
      assertThat(service.fetch("/ready").body()).isEqualTo("Kafka does not answer.\n");
      assertThat(service.fetch("/health").statusCode()).isEqualTo(200);
    }
  }
}

package dev.windrow.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.codec.Json;
import dev.windrow.testkit.TestTable;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Calls one service. Every answer of the API is checked against the OpenAPI description. */
record Client(String address, Map<String, String> headers) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  record Answer(int status, JsonNode body) {
    String error() {
      return body.path("error").asText();
    }

    JsonNode orThrow() {
      assertThat(status).as("%s", body).isBetween(200, 202);
      return body;
    }
  }

  Client with(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new Client(address, more);
  }

  HttpResponse<String> fetch(String method, String path, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    headers.forEach(request::header);
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  HttpResponse<String> fetch(String path) {
    return fetch("GET", path, "");
  }

  Answer call(String method, String path, String body) {
    return callAt(method, "/tables" + path, body);
  }

  /** Calls a route by its path below the API's base. */
  Answer callAt(String method, String path, String body) {
    HttpResponse<String> response = fetch(method, "/api/v1" + path, body);
    Answer answer =
        new Answer(response.statusCode(), Json.parseObject(response.body().getBytes(UTF_8)));
    Description.check(method, response.uri().getPath(), answer);
    return answer;
  }

  JsonNode get(String path) {
    return call("GET", path, "").orThrow();
  }

  Answer post(String path) {
    return call("POST", path, "");
  }

  Answer add(Object location) {
    return call("POST", "", Json.object().put("location", location.toString()).toString());
  }

  /** Waits, since an answer has the earlier report if the table's check is slow. */
  void awaitHealth(String table, String health) {
    Site.soon()
        .pollDelay(Duration.ZERO)
        .untilAsserted(() -> assertThat(get(table).path("health").asText()).isEqualTo(health));
  }

  JsonNode lake(String query) {
    return callAt("GET", "/lake?" + query, "").orThrow();
  }

  /** The address of a watched table's page. */
  String pageOf(TestTable table) {
    return address + "/#" + pathOf(table).substring(1);
  }

  /** The path of a watched table, below the list of tables. */
  String pathOf(TestTable table) {
    return "/"
        + get("")
            .path("tables")
            .valueStream()
            .filter(row -> row.path("location").asText().equals(table.location()))
            .findAny()
            .orElseThrow()
            .path("id")
            .asText();
  }
}

package dev.windrow.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.TableVersion;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTest {
  private static final String TOKEN = "0123456789abcdef-token";

  @TempDir Path folder;

  private static void assertEveryRouteAnswers(int status, Client client, String table) {
    assertThat(Description.operations())
        .isNotEmpty()
        .allSatisfy(
            route -> {
              String path =
                  route
                      .get(1)
                      .replace("/api/v1", "")
                      .replace("/{id}", table)
                      .replace("{instant}", "1");
              assertThat(client.callAt(route.get(0), path, "").status()).isEqualTo(status);
            });
  }

  /** The JDK's client does not let its caller choose the Host header. */
  private static String statusLine(Client client, String host) throws IOException {
    URI address = URI.create(client.address());
    try (Socket socket = new Socket(java.net.InetAddress.getLoopbackAddress(), address.getPort())) {
      StringBuilder request =
          new StringBuilder(
              "GET /api/v1/tables HTTP/1.1\r\nConnection: close\r\nHost: "
                  + host
                  + ":"
                  + address.getPort()
                  + "\r\n");
      client.headers().forEach((name, value) -> request.append(name + ": " + value + "\r\n"));
      socket.getOutputStream().write((request + "\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8)
          .lines()
          .findFirst()
          .orElseThrow();
    }
  }

  @Test
  void tokenGuardsEveryRouteButTheProbesAndThePage() throws IOException {
    try (Site site = new Site(folder).set("windrow.http.token", TOKEN)) {
      TestTable trips = site.table("trips");
      Client stranger = site.watch(trips);
      Client operator = stranger.with("Authorization", "Bearer " + TOKEN);
      String table = operator.pathOf(trips);
      List<String> before = trips.files();

      assertEveryRouteAnswers(401, stranger, table);
      assertEveryRouteAnswers(
          401, stranger.with("Authorization", "Bearer " + TOKEN.substring(1)), table);

      assertThat(trips.files()).isEqualTo(before);
      assertThat(List.of("/health", "/ready", "/metrics", "/", "/console/main.js", "/openapi.json"))
          .allSatisfy(path -> assertThat(stranger.fetch(path).statusCode()).isEqualTo(200));
      assertThat(
              stranger.fetch("POST", "/hudi/callback", "{\"basePath\": \"/trips\"}").statusCode())
          .isEqualTo(202);
      assertThat(statusLine(operator, "windrow.test")).contains("200");
      assertThat(operator.add("/" + TOKEN).error()).contains("[hidden]").doesNotContain(TOKEN);
    }
  }

  @Test
  void otherSitesAreRefusedAlsoUnderANameThatLeadsToLoopback() throws IOException {
    try (Site site = new Site(folder)) {
      TestTable trips = site.table("trips");
      Client api = site.watch(trips);
      String table = api.pathOf(trips);
      List<String> before = trips.files();

      for (Client foreign :
          List.of(
              api.with("Origin", "http://other.test"),
              api.with("Origin", "null"),
              api.with("Origin", "http://127.0.0.1:1"),
              api.with("Sec-Fetch-Site", "cross-site"),
              api.with("Sec-Fetch-Site", "same-site"))) {
        assertEveryRouteAnswers(403, foreign, table);
        assertThat(foreign.fetch("POST", "/hudi/callback", "{}").statusCode()).isEqualTo(403);
      }
      for (String host : List.of("other.test", "localhost.other.test", "127.0.0.1.other.test")) {
        assertThat(statusLine(api, host)).contains("403");
      }
      assertThat(api.fetch("/api/v1/tables" + table + "/pause").statusCode()).isBetween(404, 405);

      assertThat(trips.files()).isEqualTo(before);
      assertThat(statusLine(api, "localhost")).contains("200");
      assertThat(api.with("Origin", api.address()).post(table + "/pause").status()).isEqualTo(200);
      assertThat(api.fetch("/").headers().firstValue("Content-Security-Policy").orElseThrow())
          .contains("default-src 'none'", "frame-ancestors 'none'")
          .doesNotContain("unsafe");
      assertThat(api.fetch("/console/ConsolePages.class").statusCode()).isEqualTo(404);
    }
  }

  @Test
  void tablesAreAddedOnlyUnderTheRoots() throws IOException {
    try (Site site = new Site(folder)) {
      TestTable inside = site.table("inside");
      TestTable outside = new TestTable(site.root().resolveSibling("lakeside"), TableVersion.NINE);
      Path link = Files.createSymbolicLink(site.root().resolve("link"), outside.root());
      Client api = site.watch();

      for (Object location :
          List.of(
              outside.root(),
              outside.location(),
              link,
              site.root() + "/../lakeside",
              "inside",
              inside.root() + "/.hoodie/metadata",
              inside.root() + "\n")) {
        assertThat(api.add(location).status()).as("%s", location).isEqualTo(403);
      }
      assertThat(api.get("").path("tables")).isEmpty();

      assertThat(site.set("windrow.table.roots", "").watch(outside).add(inside.root()).error())
          .contains("windrow.table.roots, which is not set");
    }
  }
}

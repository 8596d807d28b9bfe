package dev.windrow.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.windrow.interop.SeaweedFs;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.Storages;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The probe, against a mock server that gets one thing wrong. */
class CarelessServerTest {
  enum Flaw {
    NONE,
    UNIMPLEMENTED,
    IF_NONE_MATCH,
    IF_MATCH,
    COMPLETION,
    ABORT
  }

  private Flaw flaw;
  private volatile boolean exists;
  private volatile boolean aborted;

  @ParameterizedTest
  @CsvSource({
    "NONE,",
    "UNIMPLEMENTED, does not implement conditional writes.",
    "IF_NONE_MATCH, ignores If-None-Match.",
    "IF_MATCH, ignores If-Match.",
    "COMPLETION, when it completes a multipart upload.",
    "ABORT, upload that was aborted."
  })
  void serverIsRefusedForItsFlawAndTheProbeIsDeleted(Flaw flaw, String reason) throws IOException {
    this.flaw = flaw;
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    try {
      Storage storage =
          Storages.at(
              "s3a://mock-" + UUID.randomUUID() + "/t",
              SeaweedFs.hadoopSettings(
                  URI.create("http://127.0.0.1:" + server.getAddress().getPort())));

      Throwable refusal = catchThrowable(storage::requireAtomicCreate);

      if (reason == null) {
        assertThat(refusal).isNull();
      } else {
        assertThat(refusal).hasMessageContainingAll("no atomic way to create", reason);
      }
      assertThat(exists).isFalse();
    } finally {
      server.stop(0);
    }
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      String query = String.valueOf(exchange.getRequestURI().getQuery());
      int status = act(exchange, query);
      byte[] body =
          (status == 200 ? "<Result><UploadId>1</UploadId><ETag>1</ETag></Result>" : "<Error/>")
              .getBytes(UTF_8);
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private int act(HttpExchange exchange, String query) {
    boolean ofUpload = query.contains("uploadId");
    boolean mustBeNew = exchange.getRequestHeaders().containsKey("If-None-Match");
    if (query.contains("uploads") || query.contains("partNumber")) {
      return 200;
    } else if (exchange.getRequestMethod().equals("DELETE")) {
      aborted |= ofUpload;
      exists &= ofUpload;
      return 200;
    } else if (flaw == Flaw.UNIMPLEMENTED) {
      return 501;
    } else if (ofUpload && aborted && flaw != Flaw.ABORT) {
      return 404;
    } else if (mustBeNew
        ? exists && flaw != (ofUpload ? Flaw.COMPLETION : Flaw.IF_NONE_MATCH)
        : flaw != Flaw.IF_MATCH) {
      return 412;
    }
    exists = true;
    return 200;
  }
}

package dev.windrow.embedded;

import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Settings;
import dev.windrow.timeline.HudiCallback;
import dev.windrow.timeline.WatchedTables;
import io.javalin.Javalin;
import io.javalin.util.JavalinException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A process's HTTP port: its meters, its health, and Hudi's callback if it watches tables. */
final class HttpEndpoint implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HttpEndpoint.class);

  /** Hudi's callback carries every write stat of its commit. */
  private static final long MAX_BODY_BYTES = 64L << 20;

  private final Javalin server;

  HttpEndpoint(
      int port,
      Settings settings,
      PrometheusMeterRegistry meters,
      Optional<WatchedTables> watcher) {
    String host = settings.get(HttpSettings.HOST);
    server =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.http.maxRequestSize = MAX_BODY_BYTES;
              config.routes.get("/health", request -> request.result("ok\n"));
              config.routes.get(
                  "/metrics",
                  request ->
                      request
                          .contentType("text/plain; version=0.0.4; charset=utf-8")
                          .result(meters.scrape()));
              watcher.ifPresent(
                  service -> HudiCallback.addRoute(config.routes, service::prompt, settings));
            });
    try {
      server.start(host, port);
    } catch (JavalinException failure) {
      throw new WindrowException(
          "Cannot listen on %s:%d: the port is taken, or the address is not this machine's."
              .formatted(host, port),
          failure);
    }
    LOG.info("Listening on http://{}:{}", host, server.port());
  }

  @Override
  public void close() {
    server.stop();
  }
}

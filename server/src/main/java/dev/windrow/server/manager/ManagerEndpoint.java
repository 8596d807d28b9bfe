package dev.windrow.server.manager;

import dev.windrow.events.lanes.TableRoots;
import dev.windrow.services.ManagerSettings;
import dev.windrow.services.TableService;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Settings;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.util.JavalinException;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The port that Hudi's writers call when they have scheduled a plan. The protocol has no
 * authentication, so nothing else is served here. A writer calls while it holds the table's lock,
 * and fails on any error. So every request of Hudi's gets the same answer, before any I/O.
 */
public final class ManagerEndpoint implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ManagerEndpoint.class);

  private static final Map<String, TableService> ROUTES =
      Map.of(
          "/v1/hoodie/service/compact", TableService.COMPACT,
          "/v1/hoodie/service/cluster", TableService.CLUSTER,
          "/v1/hoodie/service/clean", TableService.CLEAN);

  /** The query lists every pending instant in 20 bytes each, and Jetty's default fits 400. */
  private static final int MAX_REQUEST_BYTES = 256 << 10;

  private static final int MAX_PATH_LENGTH = 4096;

  private final Javalin server;
  private final Handovers handovers;

  private ManagerEndpoint(String host, int port, Handovers handovers) {
    this.handovers = handovers;
    this.server =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.jetty.modifyHttpConfiguration(
                  http -> http.setRequestHeaderSize(MAX_REQUEST_BYTES));
              ROUTES.forEach(
                  (path, service) -> config.routes.get(path, request -> answer(request, service)));
            });
    try {
      server.start(host, port);
    } catch (JavalinException failure) {
      throw new WindrowException(
          "Cannot listen on %s:%d for %s: the port is taken, or the address is not this machine's."
              .formatted(host, port, ManagerSettings.PORT.key()),
          failure);
    }
    LOG.info("Listening for Hudi's table service requests on {}:{}", host, port());
  }

  /**
   * Starts listening, if the settings name a port.
   *
   * @param isServed whether the services may change a table, named as in messages
   * @param remind makes the planner and the committer look at a table now
   */
  public static Optional<ManagerEndpoint> start(
      Tables tables,
      TableRoots roots,
      Predicate<String> isServed,
      Consumer<String> remind,
      MeterRegistry meters) {
    Settings settings = tables.settings();
    return settings
        .get(ManagerSettings.PORT)
        .map(
            port ->
                new ManagerEndpoint(
                    settings.get(ManagerSettings.HOST),
                    port,
                    new Handovers(tables, roots, isServed, remind, meters)));
  }

  int port() {
    return server.port();
  }

  private void answer(Context request, TableService service) {
    String basePath = Objects.toString(request.queryParam("basepath"), "");
    if (basePath.isEmpty() || basePath.length() > MAX_PATH_LENGTH) {
      request
          .status(HttpStatus.BAD_REQUEST)
          .result(
              "Name the table in basepath, in at most %d characters.\n".formatted(MAX_PATH_LENGTH));
      return;
    }
    // Hudi defines CANCEL and REGISTER too, but sends neither. With no instant, nothing is pending.
    if ("REQUEST".equals(request.queryParam("action"))
        && !Objects.toString(request.queryParam("instant"), "").isEmpty()) {
      handovers.offer(basePath, service);
    }
    request.result("Received.\n");
  }

  @Override
  public void close() {
    server.stop();
    handovers.close();
  }
}

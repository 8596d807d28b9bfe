package dev.windrow.server.api;

import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;

import dev.windrow.embedded.HttpSettings;
import dev.windrow.events.Outbox;
import dev.windrow.events.Secrets;
import dev.windrow.events.lanes.DispatcherSettings;
import dev.windrow.events.lanes.TableRoots;
import dev.windrow.server.health.HealthMonitor;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.timeline.WatchedTables;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.router.JavalinDefaultRoutingApi;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The API's routes, which {@code openapi.json} describes. */
public final class HttpApi implements AutoCloseable {
  record TableList(List<String> roots, List<TableSummaries.Summary> tables) {}

  record Removed(String location) {}

  private final Tables tables;
  private final TableRegistry registry;
  private final HealthMonitor health;
  private final ServiceStates services;
  private final LakeOverview lake;
  private final TableSummaries summaries;
  private final InstantReports instants;
  private final PlanReports plans;
  private final ListingCache listings;
  private final HistoryQueries history;
  private final TableActions actions;
  private final RequestPool requests = new RequestPool();

  /** Creates the API, and starts watching the tables that were added through it earlier. */
  public HttpApi(
      Tables tables,
      WatchedTables watcher,
      TableRoots roots,
      Outbox outbox,
      PlanActivity activity,
      HealthMonitor health,
      ServiceStates services) {
    this.health = health;
    this.services = services;
    this.tables = tables;
    this.registry = new TableRegistry(tables, watcher, new WatchList(tables, roots));
    this.summaries = new TableSummaries(tables.platform(), registry, health, requests);
    this.lake = new LakeOverview(registry, health);
    this.instants = new InstantReports(tables.platform());
    this.plans = new PlanReports(tables.platform(), instants, activity);
    this.listings = new ListingCache(tables.platform());
    this.history = new HistoryQueries(tables, watcher, registry, services);
    this.actions = new TableActions(tables, watcher, outbox);
  }

  public void addRoutes(JavalinDefaultRoutingApi server) {
    ApiAccessGuard guard = new ApiAccessGuard(tables.settings().get(HttpSettings.TOKEN));
    JsonRoutes routes = new JsonRoutes(server, guard, Secrets.in(tables.settings()));
    routes.add(
        GET, "/lake", request -> lake.page(LakeOverview.Filter.in(request), PageRange.in(request)));
    routes.add(GET, "/services", request -> services.current());
    routes.add(GET, "/tables", this::list);
    routes.add(POST, "/tables", this::add);
    routes.add(GET, "/tables/{id}", request -> onTable(request, summaries::of));
    routes.add(DELETE, "/tables/{id}", request -> onTable(request, this::remove));
    routes.add(GET, "/tables/{id}/timeline", this::timeline);
    routes.add(GET, "/tables/{id}/files", this::files);
    routes.add(GET, "/tables/{id}/history", request -> page(request, history::commits));
    routes.add(GET, "/tables/{id}/events", request -> page(request, history::events));
    routes.add(GET, "/tables/{id}/plans", request -> read(request, plans::of));
    routes.add(GET, "/tables/{id}/preview", request -> read(request, listings::previews));
    routes.add(GET, "/tables/{id}/checks", request -> read(request, this::checks));
    routes.add(POST, "/tables/{id}/pause", request -> change(request, actions::pause));
    routes.add(POST, "/tables/{id}/resume", request -> change(request, actions::resume));
    routes.add(
        POST,
        "/tables/{id}/cluster",
        request -> change(request.status(HttpStatus.ACCEPTED), actions::cluster));
    routes.add(POST, "/tables/{id}/plans/{instant}/cancel", this::cancel);
    routes.addFallback();
  }

  /** Lists every table, unless the request asks for a page. */
  private TableList list(Context request) {
    List<String> all = registry.locations();
    boolean isPaged = request.queryParam("offset") != null || request.queryParam("limit") != null;
    return new TableList(
        registry.roots(), summaries.ofAll(isPaged ? PageRange.in(request).of(all) : all));
  }

  private Record add(Context request) {
    String location = Parameters.location(request);
    return runWithTimeout(
        location,
        request,
        () -> {
          String table = registry.requireAddable(location);
          registry.add(table);
          requests.noteChange(location);
          return summaries.of(table);
        });
  }

  private Removed remove(String table) {
    registry.remove(table);
    requests.noteChange(table);
    return new Removed(table);
  }

  private Record timeline(Context request) {
    return page(request, (table, range) -> instants.page(registry.openToRead(table), range));
  }

  private Record page(Context request, BiFunction<String, PageRange, Record> query) {
    PageRange range = PageRange.in(request);
    return onTable(request, table -> query.apply(table, range));
  }

  private Record files(Context request) {
    Optional<InstantTime> asOf =
        Optional.ofNullable(request.queryParam("asOf")).map(Parameters::instant);
    Optional<String> partition = Optional.ofNullable(request.queryParam("partition"));
    return page(
        request,
        (table, range) -> {
          FileList all =
              asOf.map(time -> history.files(table, time))
                  .orElseGet(() -> listings.files(registry.openToRead(table)));
          return partition.map(all::in).orElse(all).page(range);
        });
  }

  private Record checks(Table table) {
    return listings.checks(table, HealthJson.findings(health.report(table.location())));
  }

  private Record cancel(Context request) {
    InstantTime plan = Parameters.instant(request.pathParam("instant"));
    boolean andPause =
        Parameters.choice(request, "pause", "true", "false").map(Boolean::valueOf).orElse(false);
    return onTable(
        request,
        table -> {
          Record outcome = actions.cancel(table, plan, andPause);
          requests.noteChange(table);
          return outcome;
        });
  }

  private Record change(Context request, Consumer<String> action) {
    return onTable(
        request,
        table -> {
          action.accept(table);
          requests.noteChange(table);
          return summaries.of(table);
        });
  }

  /** Tries twice, since a plan that is rolled back can leave the timeline while it is read. */
  private Record read(Context request, Function<Table, Record> query) {
    return onTable(
        request,
        table -> {
          try {
            return query.apply(registry.openToRead(table));
          } catch (TransientException changed) {
            return query.apply(registry.openToRead(table));
          }
        });
  }

  private Record onTable(Context request, Function<String, Record> work) {
    String table = registry.find(request.pathParam("id"));
    return runWithTimeout(table, request, () -> work.apply(table));
  }

  private Record runWithTimeout(String table, Context request, Supplier<Record> work) {
    Duration timeout = tables.settings().get(DispatcherSettings.HANG_AFTER);
    return RequestPool.await(
            requests.submit(table, request.method() + " " + request.fullUrl(), work), timeout)
        .orElseThrow(
            () ->
                new TransientException(
                    "There is no answer about %s after %d s. Its storage, its lock or the broker may be slow. The work goes on, so ask again."
                        .formatted(table, timeout.toSeconds())));
  }

  @Override
  public void close() {
    requests.close();
  }
}

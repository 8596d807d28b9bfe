package dev.windrow.timeline.api;

import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;

import dev.windrow.events.Secrets;
import dev.windrow.events.lanes.LaneSettings;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.TransientException;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.timeline.WatchList;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.router.JavalinDefaultRoutingApi;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The API's routes, which {@code openapi.json} describes. */
public final class Api implements AutoCloseable {
  /** The list of tables waits no longer for a slow one. */
  private static final Duration LIST_PATIENCE = Duration.ofSeconds(3);

  private static final int MAX_BODY_BYTES = 8_192;

  record TableList(List<String> roots, List<Record> tables) {}

  record Removed(String location) {}

  private final Tables tables;
  private final Catalog catalog;
  private final Summaries summaries;
  private final Instants instants;
  private final Plans plans;
  private final Listings listings;
  private final Past past;
  private final Actions actions;
  private final Lookups lookups = new Lookups();

  /** Has the watcher take up the tables that were added earlier. */
  public Api(
      Tables tables,
      Watcher watcher,
      WatchList list,
      TableOperations operations,
      Activity activity) {
    this.tables = tables;
    this.catalog = new Catalog(tables, watcher, list, operations);
    this.summaries = new Summaries(tables, catalog, operations, activity);
    this.instants = new Instants(tables.platform());
    this.plans = new Plans(tables.platform(), instants, activity);
    this.listings = new Listings(tables.platform(), operations);
    this.past = new Past(tables.platform(), watcher::logOf, catalog::revision);
    this.actions = new Actions(tables, watcher, operations);
  }

  public void addRoutes(JavalinDefaultRoutingApi server, Guard guard) {
    Routes routes = new Routes(server, guard, Secrets.in(tables.settings()));
    routes.add(GET, "/tables", request -> list());
    routes.add(POST, "/tables", this::add);
    routes.add(GET, "/tables/{id}", request -> about(request, summaries::of));
    routes.add(DELETE, "/tables/{id}", request -> about(request, this::remove));
    routes.add(GET, "/tables/{id}/timeline", this::timeline);
    routes.add(GET, "/tables/{id}/files", this::files);
    routes.add(GET, "/tables/{id}/history", request -> page(request, past::commits));
    routes.add(GET, "/tables/{id}/events", request -> page(request, past::events));
    routes.add(GET, "/tables/{id}/plans", request -> read(request, plans::of));
    routes.add(GET, "/tables/{id}/preview", request -> read(request, listings::previews));
    routes.add(GET, "/tables/{id}/checks", request -> read(request, listings::checks));
    routes.add(POST, "/tables/{id}/pause", request -> change(request, actions::pause));
    routes.add(POST, "/tables/{id}/resume", request -> change(request, actions::resume));
    routes.add(
        POST,
        "/tables/{id}/cluster",
        request -> change(request.status(HttpStatus.ACCEPTED), actions::cluster));
    routes.add(POST, "/tables/{id}/plans/{instant}/cancel", this::cancel);
  }

  private TableList list() {
    Map<String, CompletableFuture<Record>> answers = new LinkedHashMap<>();
    catalog
        .locations()
        .forEach(
            table -> answers.put(table, lookups.ask(table, "summary", () -> summaries.of(table))));
    long deadline = System.nanoTime() + LIST_PATIENCE.toNanos();
    List<Record> rows = new ArrayList<>();
    answers.forEach(
        (table, answer) ->
            rows.add(
                Lookups.await(
                        answer.exceptionally(
                            failure ->
                                summaries.unread(
                                    table,
                                    Health.PROBLEM,
                                    "It cannot be read: " + failure.getMessage())),
                        Duration.ofNanos(deadline - System.nanoTime()))
                    .orElseGet(
                        () ->
                            summaries.unread(
                                table, Health.WARNING, "Its storage is slow to answer."))));
    return new TableList(catalog.roots(), rows);
  }

  private Record add(Context request) {
    String location = locationIn(request);
    return within(
        location,
        request,
        () -> {
          String table = catalog.vet(location);
          catalog.add(table);
          return summaries.of(table);
        });
  }

  private Removed remove(String table) {
    catalog.remove(table);
    return new Removed(table);
  }

  private Record timeline(Context request) {
    return page(request, (table, window) -> instants.page(tables.open(table), window));
  }

  private Record page(Context request, BiFunction<String, Window, Record> question) {
    Window window = Window.in(request);
    return about(request, table -> question.apply(table, window));
  }

  private Record files(Context request) {
    Optional<InstantTime> asOf =
        Optional.ofNullable(request.queryParam("asOf")).map(Api::instantIn);
    Optional<String> partition = Optional.ofNullable(request.queryParam("partition"));
    return page(
        request,
        (table, window) -> {
          FileList all =
              asOf.map(time -> past.files(table, time))
                  .orElseGet(() -> listings.files(tables.open(table)));
          return partition.map(all::in).orElse(all).page(window);
        });
  }

  private Record cancel(Context request) {
    InstantTime plan = instantIn(request.pathParam("instant"));
    return about(request, table -> actions.cancel(table, plan));
  }

  private Record change(Context request, Consumer<String> action) {
    return about(
        request,
        table -> {
          action.accept(table);
          return summaries.of(table);
        });
  }

  private Record read(Context request, Function<Table, Record> question) {
    return about(request, table -> question.apply(tables.open(table)));
  }

  private Record about(Context request, Function<String, Record> work) {
    String table = catalog.find(request.pathParam("id"));
    return within(table, request, () -> work.apply(table));
  }

  private Record within(String table, Context request, Supplier<Record> work) {
    Duration patience = tables.settings().get(LaneSettings.HANG_AFTER);
    return Lookups.await(
            lookups.ask(table, request.method() + " " + request.fullUrl(), work), patience)
        .orElseThrow(
            () ->
                new TransientException(
                    "There is no answer about %s after %d s. The work goes on, so ask again."
                        .formatted(table, patience.toSeconds())));
  }

  private static InstantTime instantIn(String text) {
    if (!InstantTime.isValid(text)) {
      throw new Refusal(HttpStatus.BAD_REQUEST, InstantTime.objectionTo(text));
    }
    return new InstantTime(text);
  }

  private static String locationIn(Context request) {
    try {
      String location =
          Json.text(
              Json.parseObject(request.bodyInputStream().readNBytes(MAX_BODY_BYTES)), "location");
      if (location.isEmpty()) {
        throw new MalformedException("it has no location");
      }
      return location;
    } catch (MalformedException | IOException malformed) {
      throw new Refusal(
          HttpStatus.BAD_REQUEST,
          "The body must be {\"location\": \"PATH\"} in at most 8 KiB, but %s."
              .formatted(malformed.getMessage()));
    }
  }

  @Override
  public void close() {
    lookups.close();
  }
}

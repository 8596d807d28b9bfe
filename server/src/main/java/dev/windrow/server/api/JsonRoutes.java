package dev.windrow.server.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.events.Secrets;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.Json;
import dev.windrow.table.failure.TransientException;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.router.JavalinDefaultRoutingApi;
import java.util.List;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds routes that all pass the same access check and answer in JSON, errors included. */
record JsonRoutes(JavalinDefaultRoutingApi server, ApiAccessGuard guard, Secrets secrets) {
  static final String BASE = "/api/v1";
  static final String UNKNOWN = "/api*";
  private static final Logger LOG = LoggerFactory.getLogger(JsonRoutes.class);

  private record ErrorBody(String error) {}

  void add(HandlerType method, String path, Function<Context, Record> handler) {
    addAt(method, BASE + path, handler);
  }

  /**
   * Answers whatever else is asked of the API. The first route that matches wins, so this is last.
   */
  void addFallback() {
    for (HandlerType method :
        List.of(
            HandlerType.GET,
            HandlerType.POST,
            HandlerType.PUT,
            HandlerType.PATCH,
            HandlerType.DELETE)) {
      addAt(
          method,
          UNKNOWN,
          request -> {
            throw new ApiException(
                HttpStatus.NOT_FOUND,
                "The API has no route %s %s. /openapi.json lists the routes."
                    .formatted(request.method(), request.path()));
          });
    }
  }

  private void addAt(HandlerType method, String path, Function<Context, Record> handler) {
    server.addHttpHandler(
        method,
        path,
        request -> {
          ObjectNode answer = (ObjectNode) Json.toTree(answer(request, handler));
          request
              .contentType("application/json; charset=utf-8")
              .result(hideSecrets(answer).toString());
        });
  }

  private Record answer(Context request, Function<Context, Record> handler) {
    try {
      guard.check(request);
      return handler.apply(request);
    } catch (ApiException refusal) {
      return error(request, refusal.status(), refusal);
    } catch (TransientException temporary) {
      return error(request, HttpStatus.SERVICE_UNAVAILABLE, temporary);
    } catch (WindrowException refusal) {
      return error(request, HttpStatus.CONFLICT, refusal);
    } catch (RuntimeException bug) {
      LOG.error("{} {} failed.", request.method(), request.path(), bug);
      request.status(HttpStatus.INTERNAL_SERVER_ERROR);
      return new ErrorBody("The request failed unexpectedly. The service's log has the cause.");
    }
  }

  private static ErrorBody error(Context request, HttpStatus status, RuntimeException cause) {
    request.status(status);
    return new ErrorBody(String.valueOf(cause.getMessage()));
  }

  /** Redacts secrets that a library's error may quote, in prose only: names must not change. */
  private JsonNode hideSecrets(ObjectNode answer) {
    for (String field : List.of("error", "reason", "outcome", "text", "remedy")) {
      for (JsonNode parent : answer.findParents(field)) {
        ((ObjectNode) parent).put(field, secrets.redact(parent.path(field).asText()));
      }
    }
    for (JsonNode notes : answer.findValues("notes")) {
      for (int note = 0; note < notes.size(); note++) {
        ((ArrayNode) notes).set(note, secrets.redact(notes.get(note).asText()));
      }
    }
    return answer;
  }
}

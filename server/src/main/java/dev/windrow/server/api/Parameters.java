package dev.windrow.server.api;

import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.timeline.InstantTime;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads what a request gives, and refuses by name what is wrong with it. */
final class Parameters {
  private static final int MAX_BODY_BYTES = 8_192;

  private Parameters() {}

  /** Returns a query parameter that is one of these words, unless it is absent or empty. */
  static Optional<String> choice(Context request, String name, String... words) {
    Optional<String> given =
        Optional.ofNullable(request.queryParam(name)).filter(text -> !text.isEmpty());
    if (given.isPresent() && !List.of(words).contains(given.get())) {
      throw new ApiException(
          HttpStatus.BAD_REQUEST,
          "The parameter %s is '%s', but must be %s."
              .formatted(name, given.get(), String.join(" or ", words)));
    }
    return given;
  }

  static InstantTime instant(String text) {
    if (!InstantTime.isValid(text)) {
      throw new ApiException(HttpStatus.BAD_REQUEST, InstantTime.objectionTo(text));
    }
    return new InstantTime(text);
  }

  /** Returns the body's location, without the spaces that come with a pasted path. */
  static String location(Context request) {
    try {
      String location =
          Json.text(
                  Json.parseObject(request.bodyInputStream().readNBytes(MAX_BODY_BYTES)),
                  "location")
              .replaceAll("^ +| +$", "");
      if (location.isEmpty()) {
        throw new MalformedException("it has no location");
      }
      return location;
    } catch (MalformedException | IOException malformed) {
      throw new ApiException(
          HttpStatus.BAD_REQUEST,
          "The body must be {\"location\": \"PATH\"} in at most 8 KiB, but %s."
              .formatted(malformed.getMessage()));
    }
  }
}

package dev.windrow.timeline.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Decides who may use the API. */
public final class Guard {
  private static final String BEARER = "Bearer ";

  /** Names that no other site's name server can point anywhere. */
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(?:localhost|127(?:\\.\\d{1,3}){3}|\\[::1])(?::\\d+)?|::1");

  private final Optional<String> token;

  /** Without a token, the server must listen on loopback alone. */
  public Guard(Optional<String> token) {
    this.token = token;
  }

  /** Judges a host, with or without a port, by its spelling. No name server is asked. */
  public static boolean isLoopback(String host) {
    return LOOPBACK.matcher(host).matches();
  }

  /**
   * Whether a browser says that another site's page made this request. Other clients say nothing.
   */
  public static boolean isCrossSite(Context request) {
    String site = request.header("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin") && !site.equals("none");
    }
    String origin = request.header("Origin");
    return origin != null
        && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.header("Host"));
  }

  void check(Context request) {
    if (isCrossSite(request)) {
      throw new Refusal(HttpStatus.FORBIDDEN, "Requests from another site's page are refused.");
    }
    token.ifPresentOrElse(
        expected -> requireToken(request, expected), () -> requireLoopbackName(request));
  }

  private static void requireToken(Context request, String expected) {
    String header = Objects.toString(request.header("Authorization"), "");
    String sent =
        header.regionMatches(true, 0, BEARER, 0, BEARER.length())
            ? header.substring(BEARER.length()).strip()
            : "";
    if (!MessageDigest.isEqual(sent.getBytes(UTF_8), expected.getBytes(UTF_8))) {
      request.header("WWW-Authenticate", "Bearer realm=\"windrow\"");
      throw new Refusal(
          HttpStatus.UNAUTHORIZED,
          sent.isEmpty()
              ? "Send windrow.http.token in the header 'Authorization: Bearer TOKEN'."
              : "The token is wrong.");
    }
  }

  /**
   * A site that points its own name at 127.0.0.1 is same-origin to the browser, but keeps its name.
   */
  private static void requireLoopbackName(Context request) {
    if (!isLoopback(Objects.toString(request.header("Host"), ""))) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          "Without windrow.http.token the API answers only at localhost, 127.0.0.1 or [::1].");
    }
  }
}

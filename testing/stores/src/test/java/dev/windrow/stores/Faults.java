package dev.windrow.stores;

import dev.windrow.interop.HttpMessage;
import dev.windrow.interop.S3Proxy;
import dev.windrow.interop.S3Proxy.Request;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The ways in which a network or a busy server treats requests, with a record of those it hit. */
final class Faults {
  static final HttpMessage CONFLICT = HttpMessage.error(409, "ConditionalRequestConflict", true);

  private final List<Request> hit = new CopyOnWriteArrayList<>();

  List<Request> hit() {
    return hit;
  }

  /** Changes nothing, and records every request. */
  S3Proxy.Rule noteAll() {
    return (request, server) -> {
      hit.add(request);
      return Optional.of(server.get());
    };
  }

  /** Changes nothing, and records the writes. */
  S3Proxy.Rule noteWrites() {
    return (request, server) -> {
      if (request.isWrite()) {
        hit.add(request);
      }
      return Optional.of(server.get());
    };
  }

  /** Loses the reply to the write of this number, counted from 0. */
  S3Proxy.Rule loseReply(int number) {
    AtomicInteger writes = new AtomicInteger();
    return loseReplies(request -> request.isWrite() && writes.getAndIncrement() == number);
  }

  /** Loses the reply to each write, but not to the retry that follows it. */
  S3Proxy.Rule loseEachFirstReply() {
    Set<String> awaitingRetry = ConcurrentHashMap.newKeySet();
    return loseReplies(
        request ->
            request.isWrite()
                && !awaitingRetry.remove(request.toString())
                && awaitingRetry.add(request.toString()));
  }

  /** Answers 503 to 3% of all requests and 409 to 15% of the other conditional writes. */
  S3Proxy.Rule busyServer(long seed) {
    Random random = new Random(seed);
    return (request, server) -> {
      boolean isThrottled = random.nextInt(100) < 3;
      if (!isThrottled && !(request.isConditionalWrite() && random.nextInt(100) < 15)) {
        return Optional.of(server.get());
      }
      hit.add(request);
      return Optional.of(
          isThrottled ? HttpMessage.error(503, "SlowDown", request.isWrite()) : CONFLICT);
    };
  }

  /** Answers 409 to so many of these requests, which the server never sees. */
  S3Proxy.Rule conflicts(int count, Predicate<Request> which) {
    return (request, server) -> {
      if (which.test(request) && hit.size() < count) {
        hit.add(request);
        return Optional.of(CONFLICT);
      }
      return Optional.of(server.get());
    };
  }

  private S3Proxy.Rule loseReplies(Predicate<Request> which) {
    return (request, server) ->
        which.test(request) ? lose(request, server) : Optional.of(server.get());
  }

  private Optional<HttpMessage> lose(Request request, Supplier<HttpMessage> server) {
    hit.add(request);
    HttpMessage unusedReply = server.get();
    return Optional.empty();
  }
}

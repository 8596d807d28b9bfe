package dev.windrow.table.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;

/** The requests that this process has sent to one table's object store. Thread-safe. */
public final class RequestCounts {
  /** The kinds that stores bill. The steps of a multipart upload count as PUT. */
  public enum Kind {
    GET,
    HEAD,
    LIST,
    PUT,
    COPY,
    DELETE;

    public boolean movesBytes() {
      return this == GET || this == PUT || this == COPY;
    }
  }

  /** The location under which the tables past {@link #MOST_TABLES} are counted together. */
  private static final String OTHERS = "other";

  private static final int MOST_TABLES = 5_000;
  private static final Map<String, RequestCounts> BY_LOCATION = new TreeMap<>();
  private static final List<Consumer<RequestCounts>> OBSERVERS = new ArrayList<>();

  private final String location;
  private final AtomicLongArray requests = new AtomicLongArray(Kind.values().length);
  private final AtomicLongArray bytes = new AtomicLongArray(Kind.values().length);

  private RequestCounts(String location) {
    this.location = location;
  }

  public static synchronized RequestCounts of(String location) {
    boolean hasRoom = BY_LOCATION.size() < MOST_TABLES || BY_LOCATION.containsKey(location);
    return BY_LOCATION.computeIfAbsent(
        hasRoom ? location : OTHERS,
        first -> {
          RequestCounts counts = new RequestCounts(first);
          OBSERVERS.forEach(observer -> observer.accept(counts));
          return counts;
        });
  }

  /** The counts of every table so far, by location. */
  public static synchronized List<RequestCounts> all() {
    return List.copyOf(BY_LOCATION.values());
  }

  /** Shows each table's counts to an observer once, until the returned step is run. */
  public static synchronized Runnable observe(Consumer<RequestCounts> observer) {
    BY_LOCATION.values().forEach(observer);
    OBSERVERS.add(observer);
    return () -> {
      synchronized (RequestCounts.class) {
        OBSERVERS.remove(observer);
      }
    };
  }

  public String location() {
    return location;
  }

  @SuppressWarnings("EnumOrdinal")
  private static int indexOf(Kind kind) {
    return kind.ordinal();
  }

  public void addRequest(Kind kind) {
    requests.incrementAndGet(indexOf(kind));
  }

  public void addBytes(Kind kind, long count) {
    bytes.addAndGet(indexOf(kind), count);
  }

  public long requests(Kind kind) {
    return requests.get(indexOf(kind));
  }

  /** The bytes of files that requests of this kind have read, written or copied. */
  public long bytes(Kind kind) {
    return bytes.get(indexOf(kind));
  }
}

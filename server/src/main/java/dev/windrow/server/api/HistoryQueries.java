package dev.windrow.server.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.events.EventLog;
import dev.windrow.events.StoredEvent;
import dev.windrow.table.Tables;
import dev.windrow.table.codec.Json;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.timeline.WatchedTables;
import dev.windrow.timeline.replay.EventJson;
import dev.windrow.timeline.replay.Replay;
import dev.windrow.timeline.replay.ReplayedInstant;
import dev.windrow.timeline.signing.SignaturePolicy;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Answers history queries from the event log alone, even once the table is archived or gone. */
final class HistoryQueries {
  /**
   * A page of completed writes, most recently completed first.
   *
   * @param findings the first few gaps and hash chain breaks in the event log
   */
  record Commits(int total, List<Commit> commits, List<LogFinding> findings) {}

  /**
   * A completed write.
   *
   * @param writtenAt when its file was written, if its table records no completion times and the
   *     file was seen before it was archived
   */
  record Commit(@JsonUnwrapped ReplayedInstant instant, @Nullable InstantTime writtenAt) {}

  record LogFinding(String kind, String text) {}

  /** A page of events, newest first. */
  record Events(int total, List<ObjectNode> events) {}

  private record Loaded(
      EventLog log, SignaturePolicy policy, Replay replay, List<Commit> commits) {}

  private record AsOf(String table, InstantTime time) {}

  private static final int CACHED_TABLES = 2;
  private static final int CACHED_FILE_LISTS = 4;
  private static final Duration TIME_TO_LIVE = Duration.ofMinutes(10);
  private static final int MAX_FINDINGS = 20;

  /** An event log larger than this is not cached, and is read from Kafka for each query. */
  private static final long MAX_CACHED_BYTES = 16L << 20;

  private final Tables tables;
  private final WatchedTables watcher;
  private final TableRegistry registry;
  private final ServiceStates services;
  private final ExpiringCache<String, Loaded> loaded;
  private final ExpiringCache<AsOf, FileList> fileLists;

  /** Creates the queries. A table's event log is read again whenever its revision changes. */
  HistoryQueries(
      Tables tables, WatchedTables watcher, TableRegistry registry, ServiceStates services) {
    this.services = services;
    this.tables = tables;
    this.watcher = watcher;
    this.registry = registry;
    this.loaded = new ExpiringCache<>(tables.platform(), CACHED_TABLES, TIME_TO_LIVE);
    this.fileLists = new ExpiringCache<>(tables.platform(), CACHED_FILE_LISTS, TIME_TO_LIVE);
  }

  Commits commits(String table, PageRange range) {
    Loaded history = load(table);
    return new Commits(
        history.commits().size(),
        range.of(history.commits()),
        history.replay().findings().stream()
            .limit(MAX_FINDINGS)
            .map(finding -> new LogFinding(finding.kind().label(), finding.toString()))
            .toList());
  }

  FileList files(String table, InstantTime asOf) {
    return fileLists.get(
        new AsOf(table, asOf),
        registry.revision(table),
        () -> FileList.ofSlices(load(table).replay().asOf(asOf).slices()));
  }

  /** Returns a page of events. It counts them first, so that only the page is held in memory. */
  Events events(String table, PageRange range) {
    Loaded history = load(table);
    AtomicInteger total = new AtomicInteger();
    EventJson.forEach(history.log(), history.policy(), false, event -> total.incrementAndGet());
    AtomicInteger newer = new AtomicInteger(total.get());
    Deque<ObjectNode> page = new ArrayDeque<>();
    EventJson.forEach(
        history.log(),
        history.policy(),
        false,
        event -> {
          if (range.contains(newer.decrementAndGet())) {
            page.addFirst(event);
          }
        });
    return new Events(total.get(), List.copyOf(page));
  }

  private Loaded load(String table) {
    return loaded.get(
        table,
        registry.revision(table),
        () -> {
          services.requireBroker();
          EventLog log = cachedIfSmall(watcher.logOf(table));
          SignaturePolicy policy = SignaturePolicy.of(tables.settings(), table);
          Replay replay = Replay.of(log, policy);
          return new Loaded(log, policy, replay, commitsIn(log, policy, replay));
        });
  }

  private static List<Commit> commitsIn(EventLog log, SignaturePolicy policy, Replay replay) {
    List<ReplayedInstant> writes =
        replay.latest().instants().stream().filter(HistoryQueries::isCompletedWrite).toList();
    Map<String, InstantTime> written =
        writes.stream().anyMatch(write -> write.completedAt() == null)
            ? replay.zone().map(zone -> writingTimes(log, policy, zone)).orElse(Map.of())
            : Map.of();
    return writes.stream()
        .sorted(Comparator.comparing(HistoryQueries::completionOrder).reversed())
        .map(
            write ->
                new Commit(
                    write,
                    write.completedAt() == null ? written.get(write.instant().text()) : null))
        .toList();
  }

  private static Map<String, InstantTime> writingTimes(
      EventLog log, SignaturePolicy policy, ZoneId zone) {
    Map<String, InstantTime> times = new HashMap<>();
    EventJson.forEach(
        log,
        policy,
        false,
        event -> {
          long millis = event.path("at").asLong();
          if (millis > 0 && Json.text(event, "state").equalsIgnoreCase(State.COMPLETED.label())) {
            times.putIfAbsent(
                Json.text(event, "instant"),
                InstantTime.of(LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), zone)));
          }
        });
    return times;
  }

  private static InstantTime completionOrder(ReplayedInstant commit) {
    return Objects.requireNonNullElse(commit.completedAt(), commit.instant());
  }

  private static boolean isCompletedWrite(ReplayedInstant instant) {
    return instant.state().equals(State.COMPLETED.label())
        && Action.of(instant.action()).filter(Action::writesData).isPresent();
  }

  private static EventLog cachedIfSmall(EventLog log) {
    List<StoredEvent> cached = new ArrayList<>();
    AtomicLong bytes = new AtomicLong();
    log.forEach(
        record -> {
          if (bytes.addAndGet(record.value().length) <= MAX_CACHED_BYTES) {
            cached.add(record);
          }
        });
    return bytes.get() <= MAX_CACHED_BYTES ? cached::forEach : log;
  }
}

package dev.windrow.timeline.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.events.EventLog;
import dev.windrow.events.StoredEvent;
import dev.windrow.table.Platform;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.timeline.replay.EventLines;
import dev.windrow.timeline.replay.Replay;
import dev.windrow.timeline.replay.ReplayedInstant;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * The answers that come from the event log alone, and so also after archival and with the table
 * gone.
 */
final class Past {
  /**
   * Completed writes, the last to complete first.
   *
   * @param findings the first few gaps and breaks in the log
   */
  record Commits(int total, List<ReplayedInstant> commits, List<Flaw> findings) {}

  record Flaw(String kind, String text) {}

  /** Newest first. */
  record Events(int total, List<ObjectNode> events) {}

  private record Loaded(EventLog log, Replay replay, List<ReplayedInstant> commits) {}

  private record Moment(String table, InstantTime time) {}

  private static final int KEPT_TABLES = 2;
  private static final int KEPT_MOMENTS = 4;
  private static final Duration LIFE = Duration.ofMinutes(10);
  private static final int MAX_FINDINGS = 20;

  /** A longer log is read from Kafka again for each question. */
  private static final long MAX_HELD_BYTES = 16L << 20;

  private final Function<String, EventLog> logs;
  private final Function<String, String> revisions;
  private final Memo<String, Loaded> loaded;
  private final Memo<Moment, FileList> moments;

  /** A table's log is read anew once its revision has changed. */
  Past(Platform platform, Function<String, EventLog> logs, Function<String, String> revisions) {
    this.logs = logs;
    this.revisions = revisions;
    this.loaded = new Memo<>(platform, KEPT_TABLES, LIFE);
    this.moments = new Memo<>(platform, KEPT_MOMENTS, LIFE);
  }

  Commits commits(String table, Window window) {
    Loaded past = load(table);
    return new Commits(
        past.commits().size(),
        window.of(past.commits()),
        past.replay().findings().stream()
            .limit(MAX_FINDINGS)
            .map(finding -> new Flaw(finding.kind().label(), finding.toString()))
            .toList());
  }

  FileList files(String table, InstantTime asOf) {
    return moments.get(
        new Moment(table, asOf),
        revisions.apply(table),
        () -> FileList.ofSlices(load(table).replay().asOf(asOf).slices()));
  }

  /** Counts first, so that only the page is ever in memory. */
  Events events(String table, Window window) {
    EventLog log = load(table).log();
    AtomicInteger total = new AtomicInteger();
    EventLines.forEach(log, false, event -> total.incrementAndGet());
    AtomicInteger newer = new AtomicInteger(total.get());
    Deque<ObjectNode> page = new ArrayDeque<>();
    EventLines.forEach(
        log,
        false,
        event -> {
          if (window.contains(newer.decrementAndGet())) {
            page.addFirst(event);
          }
        });
    return new Events(total.get(), List.copyOf(page));
  }

  private Loaded load(String table) {
    return loaded.get(
        table,
        revisions.apply(table),
        () -> {
          EventLog log = heldIfShort(logs.apply(table));
          Replay replay = Replay.of(log);
          return new Loaded(
              log,
              replay,
              replay.latest().instants().stream()
                  .filter(Past::isCompletedWrite)
                  .sorted(Comparator.comparing(Past::completionOrder).reversed())
                  .toList());
        });
  }

  private static InstantTime completionOrder(ReplayedInstant commit) {
    return Objects.requireNonNullElse(commit.completedAt(), commit.instant());
  }

  private static boolean isCompletedWrite(ReplayedInstant instant) {
    return instant.state().equals(State.COMPLETED.label())
        && Action.of(instant.action()).filter(Action::writesData).isPresent();
  }

  private static EventLog heldIfShort(EventLog log) {
    List<StoredEvent> held = new ArrayList<>();
    AtomicLong bytes = new AtomicLong();
    log.forEach(
        record -> {
          if (bytes.addAndGet(record.value().length) <= MAX_HELD_BYTES) {
            held.add(record);
          }
        });
    return bytes.get() <= MAX_HELD_BYTES ? held::forEach : log;
  }
}

package dev.windrow.timeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.windrow.events.Link;
import dev.windrow.events.Outbox;
import dev.windrow.events.Secrets;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.TimelineMessage.GapKind;
import dev.windrow.events.TimelineMessage.InstantRemoved;
import dev.windrow.events.TimelineMessage.TimelineGap;
import dev.windrow.table.Table;
import dev.windrow.table.TransientException;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.metadata.InstantContent;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineEntry;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares one table's timeline with what the log says of it, and publishes the difference. */
final class TableWatcher {
  /** How long a file may fail to parse before it counts as damaged and not as half written. */
  static final Duration WRITING_TIME = Duration.ofSeconds(30);

  private static final String REFILLED =
      " The log is filled again from the timeline and its archive, without what has left both.";

  private static final Logger LOG = LoggerFactory.getLogger(TableWatcher.class);

  private final ChainWriter chain;
  private Published published = new Published();
  private final Set<String> admittedLosses = new HashSet<>();
  private final AtomicReference<Optional<String>> loss = new AtomicReference<>(Optional.empty());
  private final Set<TimelineEntry> reportedAsDamaged = new HashSet<>();
  private boolean hasLooked;
  private volatile Optional<List<TimelineEntry>> settled = Optional.empty();

  TableWatcher(Outbox outbox) {
    this.chain = new ChainWriter(outbox, this::apply);
  }

  /** Takes in an event that an earlier run published. */
  void recall(TimelineMessage event) {
    chain.recall(event);
  }

  /** Returns whether this is news. Any thread may call. */
  boolean noteLoss(String words) {
    return !Optional.of(words).equals(loss.getAndSet(Optional.of(words)));
  }

  /** Whether the log accounts for exactly this timeline. Any thread may ask. */
  boolean hasPublished(Timeline timeline) {
    return settled.filter(timeline.entries()::equals).isPresent();
  }

  void look(Table table) {
    chain.flush();
    Timeline timeline = table.readTimeline();
    List<TimelineEntry> entries = timeline.entries();
    Set<InstantFile> listed = entries.stream().map(TimelineEntry::file).collect(toSet());
    admitLoss(table, entries, listed);
    List<InstantFile> gone =
        published.files().stream().filter(file -> !listed.contains(file)).toList();
    if (!gone.isEmpty() || (published.files().isEmpty() && (!hasLooked || !entries.isEmpty()))) {
      accountFor(table, gone, listed);
    }
    hasLooked = true;
    reportedAsDamaged.retainAll(new HashSet<>(entries));
    boolean isSettled = true;
    for (TimelineEntry entry : entries) {
      if (!published.has(entry) && !reportedAsDamaged.contains(entry)) {
        isSettled &= publish(table, timeline, entry);
      }
    }
    settled = isSettled ? Optional.of(entries) : Optional.empty();
  }

  /**
   * Files are published oldest first, so a log that has later ones but not the oldest has lost its
   * start: the topic was replaced, and the run that wrote to it died before it could tell.
   */
  private void admitLoss(Table table, List<TimelineEntry> entries, Set<InstantFile> listed) {
    Optional<String> lost = requireNonNull(loss.get());
    if (lost.isEmpty()
        && !hasLooked
        && !published.files().isEmpty()
        && listed.containsAll(published.files())
        && !published.files().contains(entries.get(0).file())) {
      lost =
          Optional.of(
              "The log lacks %s, which is older than its first event."
                  .formatted(entries.get(0).file()));
    }
    lost.map(words -> reasonOf(table, words + REFILLED))
        .filter(reason -> !admittedLosses.contains(reason))
        .ifPresent(reason -> gap(table, GapKind.REFILL, reason));
  }

  /** Says where the missing files went, and fills in what was archived before it was seen. */
  private void accountFor(Table table, List<InstantFile> gone, Set<InstantFile> listed) {
    Set<InstantTime> archived = fillInFromArchive(table, gone, listed);
    if (!gone.isEmpty()
        && gone.size() == published.files().size()
        && gone.stream().anyMatch(file -> file.state() == State.COMPLETED)
        && gone.stream().noneMatch(file -> archived.contains(file.time()))) {
      gap(
          table,
          GapKind.EMPTIED,
          "Every instant up to %s is gone and not in the archive, so later ones may be too."
              .formatted(gone.get(gone.size() - 1).time()));
    }
    long now = table.platform().now().toEpochMilli();
    chain.send(
        gone.stream()
            .<TimelineMessage>map(
                file ->
                    new InstantRemoved(
                        table.location(),
                        file.time(),
                        file.name(),
                        archived.contains(file.time()),
                        now,
                        Link.NONE))
            .toList());
  }

  private Set<InstantTime> fillInFromArchive(
      Table table, List<InstantFile> gone, Set<InstantFile> listed) {
    // What was archived before the oldest write that the log knows as active has been dealt with.
    Optional<InstantTime> oldestWrite =
        published.files().stream()
            .filter(file -> file.action().writesData())
            .map(InstantFile::time)
            .findFirst();
    Set<InstantTime> goneTimes = gone.stream().map(InstantFile::time).collect(toSet());
    Optional<InstantTime> from =
        oldestWrite.map(
            oldest -> gone.get(0).time().isBefore(oldest) ? gone.get(0).time() : oldest);
    Set<InstantTime> archived = new HashSet<>();
    try {
      table
          .archive()
          .forEach(
              time -> goneTimes.contains(time) || oldestWrite.map(time::isAfter).orElse(true),
              from,
              found -> {
                InstantFile file = found.name();
                archived.add(file.time());
                if (!published.accountsFor(file) && !listed.contains(file)) {
                  chain.send(InstantEvents.of(table, found));
                }
              });
    } catch (TransientException tryAgain) {
      throw tryAgain;
    } catch (WindrowException damage) {
      gap(table, GapKind.MISSED, "The archived timeline cannot be read. " + damage.getMessage());
    }
    return archived;
  }

  /** False if the file has to be looked at again. */
  private boolean publish(Table table, Timeline timeline, TimelineEntry entry) {
    InstantFile file = entry.file();
    Optional<byte[]> content = timeline.bytes(file);
    if (content.isEmpty()) {
      gap(table, GapKind.MISSED, "%s left the timeline before it could be read.".formatted(file));
      return false;
    }
    boolean mayBeGrowing = !table.platform().isStale(entry.modified(), WRITING_TIME);
    try {
      if (content.get().length > 0) {
        InstantContent.requireWhole(content.get());
      } else if (mayBeGrowing && !InstantContent.isOftenEmpty(file)) {
        return false;
      }
    } catch (MalformedException damage) {
      if (!mayBeGrowing) {
        gap(
            table,
            GapKind.MISSED,
            "%s is left out because %s.".formatted(file, damage.getMessage()));
        reportedAsDamaged.add(entry);
      }
      return !mayBeGrowing;
    }
    chain.send(InstantEvents.of(table, entry, content.get()));
    return true;
  }

  private void gap(Table table, GapKind kind, String reason) {
    LOG.warn("The event log of {} has a gap. {}", table.location(), reason);
    long now = table.platform().now().toEpochMilli();
    chain.send(
        List.of(new TimelineGap(table.location(), reasonOf(table, reason), now, kind, Link.NONE)));
  }

  private static String reasonOf(Table table, String words) {
    return Secrets.in(table.settings()).asReason(words);
  }

  /** After a gap that admits a loss, the log starts from nothing. */
  private void apply(TimelineMessage event) {
    if (event instanceof TimelineGap gap && gap.kind() == GapKind.REFILL) {
      admittedLosses.add(gap.reason());
      published = new Published();
      reportedAsDamaged.clear();
      hasLooked = false;
      settled = Optional.empty();
    }
    published.apply(event);
  }
}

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
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.InstantContentCheck;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineEntry;
import dev.windrow.timeline.signing.SignaturePolicy;
import dev.windrow.timeline.signing.SigningKeys;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares one table's timeline with the event log, and publishes the differences as events. */
final class TableWatcher {
  /** A file that still fails to parse after this long counts as damaged, not half written. */
  static final Duration WRITE_GRACE_PERIOD = Duration.ofSeconds(30);

  private static final String REFILLED =
      " The log is filled again from the timeline and its archive, without what has left both.";

  private static final Logger LOG = LoggerFactory.getLogger(TableWatcher.class);

  private final ChainWriter chain;
  private PublishedFiles published = new PublishedFiles();
  private final Set<String> reportedGaps = new HashSet<>();
  private final AtomicReference<Optional<String>> loss = new AtomicReference<>(Optional.empty());
  private final Set<TimelineEntry> reportedAsDamaged = new HashSet<>();
  private boolean hasPolled;
  private volatile Optional<List<TimelineEntry>> fullyPublished = Optional.empty();

  TableWatcher(Outbox outbox, SignaturePolicy policy) {
    this.chain = new ChainWriter(outbox, policy, this::apply);
  }

  /** Recovers state from the log. Pass each of its events once, in order, before any poll. */
  void recover(TimelineMessage event) {
    chain.recover(event);
  }

  /** Records that the event log lost records, and returns whether that is new. Thread-safe. */
  boolean noteLoss(String text) {
    return !Optional.of(text).equals(loss.getAndSet(Optional.of(text)));
  }

  /** Whether the event log is up to date with exactly this timeline. Thread-safe. */
  boolean hasPublished(Timeline timeline) {
    return fullyPublished.filter(timeline.entries()::equals).isPresent();
  }

  /** Publishes what is new on a listing of the timeline, and returns that listing. */
  Timeline poll(Table table, Supplier<Timeline> listing) {
    chain.flush();
    if (!hasPolled) {
      reportUnverified(table);
    }
    Timeline timeline = listing.get();
    List<TimelineEntry> entries = timeline.entries();
    Set<InstantFile> listed = entries.stream().map(TimelineEntry::file).collect(toSet());
    reportLogLoss(table, entries, listed);
    List<InstantFile> removed =
        published.files().stream().filter(file -> !listed.contains(file)).toList();
    if (!removed.isEmpty() || (published.files().isEmpty() && (!hasPolled || !entries.isEmpty()))) {
      publishRemovals(table, timeline, removed, listed);
    }
    hasPolled = true;
    reportedAsDamaged.retainAll(new HashSet<>(entries));
    boolean isComplete = true;
    for (TimelineEntry entry : entries) {
      if (!published.has(entry) && !reportedAsDamaged.contains(entry)) {
        isComplete &= publish(table, timeline, entry);
      }
    }
    chain.flush();
    fullyPublished = isComplete ? Optional.of(entries) : Optional.empty();
    return timeline;
  }

  /** Leaves a signed record of what recovery could not verify, before anything else is signed. */
  private void reportUnverified(Table table) {
    chain
        .seal(table.platform().now())
        .ifPresent(
            seal ->
                LOG.warn(
                    "The event log of {} starts with {}, now sealed. If the key is not new, the"
                        + " log was rewritten: run 'windrow audit'.",
                    table.location(),
                    Numbers.count(seal.events(), "unsigned event")));
    if (chain.rejected() > 0) {
      String reason =
          "The timeline service passed over %s without a valid signature."
              .formatted(Numbers.count(chain.rejected(), "event"));
      if (!reportedGaps.contains(reasonOf(table, reason))) {
        publishGap(table, GapKind.MISSED, reason);
      }
    }
    if (chain.lacksKey()) {
      LOG.warn(
          "The event log of {} is signed, but {} is not set. Audits will reject the new events.",
          table.location(),
          SigningKeys.FILES.key());
    }
  }

  /**
   * Publishes a gap if the event log has lost records. Files are published oldest first, so a log
   * that lacks only older ones had its topic replaced under a run that died before reporting it.
   */
  private void reportLogLoss(Table table, List<TimelineEntry> entries, Set<InstantFile> listed) {
    Optional<String> lost = requireNonNull(loss.get());
    if (lost.isEmpty()
        && !hasPolled
        && !published.files().isEmpty()
        && listed.containsAll(published.files())
        && !published.files().contains(entries.get(0).file())) {
      lost =
          Optional.of(
              "The log lacks %s, which is older than its first event."
                  .formatted(entries.get(0).file()));
    }
    lost.map(text -> reasonOf(table, text + REFILLED))
        .filter(reason -> !reportedGaps.contains(reason))
        .ifPresent(reason -> publishGap(table, GapKind.REFILL, reason));
  }

  /** Publishes the removed files, and any instants that were archived before a poll saw them. */
  private void publishRemovals(
      Table table, Timeline timeline, List<InstantFile> removed, Set<InstantFile> listed) {
    Set<InstantTime> archived = fillInFromArchive(table, removed, listed);
    if (!removed.isEmpty()
        && removed.size() == published.files().size()
        && removed.stream().noneMatch(file -> archived.contains(file.time()))
        && removed.stream()
            .anyMatch(
                file -> file.state() == State.COMPLETED && !timeline.hasRollbackOf(file.time()))) {
      publishGap(
          table,
          GapKind.EMPTIED,
          "Every instant up to %s is gone and not in the archive, so later ones may be too."
              .formatted(removed.get(removed.size() - 1).time()));
    }
    long now = table.platform().now().toEpochMilli();
    chain.send(
        removed.stream()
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
      Table table, List<InstantFile> removed, Set<InstantFile> listed) {
    // Instants archived before the oldest write still active in the event log are already handled.
    Optional<InstantTime> oldestWrite =
        published.files().stream()
            .filter(file -> file.action().writesData())
            .map(InstantFile::time)
            .findFirst();
    Set<InstantTime> removedTimes = removed.stream().map(InstantFile::time).collect(toSet());
    Optional<InstantTime> from =
        oldestWrite.map(
            oldest -> removed.get(0).time().isBefore(oldest) ? removed.get(0).time() : oldest);
    Set<InstantTime> archived = new HashSet<>();
    try {
      table
          .archive()
          .forEach(
              time -> removedTimes.contains(time) || oldestWrite.map(time::isAfter).orElse(true),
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
      publishGap(
          table, GapKind.MISSED, "The archived timeline cannot be read. " + damage.getMessage());
    }
    return archived;
  }

  /** Publishes one instant file. Returns false if the next poll must try the file again. */
  private boolean publish(Table table, Timeline timeline, TimelineEntry entry) {
    InstantFile file = entry.file();
    Optional<byte[]> content = timeline.bytes(file);
    if (content.isEmpty()) {
      publishGap(
          table, GapKind.MISSED, "%s left the timeline before it could be read.".formatted(file));
      return false;
    }
    boolean mayBeGrowing = !table.platform().isStale(entry.modified(), WRITE_GRACE_PERIOD);
    try {
      if (content.get().length > 0) {
        InstantContentCheck.requireWhole(content.get());
      } else if (mayBeGrowing && !InstantContentCheck.mayBeEmpty(file)) {
        return false;
      }
    } catch (MalformedException damage) {
      if (!mayBeGrowing) {
        String reason = "%s is left out because %s.".formatted(file, damage.getMessage());
        publishGap(table, GapKind.MISSED, reason);
        reportedAsDamaged.add(entry);
      }
      return !mayBeGrowing;
    }
    chain.sendLater(InstantEvents.of(table, entry, content.get()));
    return true;
  }

  private void publishGap(Table table, GapKind kind, String reason) {
    LOG.warn("The event log of {} has a gap. {}", table.location(), reason);
    long now = table.platform().now().toEpochMilli();
    chain.send(
        List.of(new TimelineGap(table.location(), reasonOf(table, reason), now, kind, Link.NONE)));
  }

  private static String reasonOf(Table table, String text) {
    return Secrets.in(table.settings()).asReason(text);
  }

  /** Applies a stored event. A REFILL gap resets the state, so every file is published again. */
  private void apply(TimelineMessage event) {
    if (event instanceof TimelineGap gap) {
      reportedGaps.add(gap.reason());
    }
    if (event instanceof TimelineGap gap && gap.kind() == GapKind.REFILL) {
      published = new PublishedFiles();
      reportedAsDamaged.clear();
      hasPolled = false;
      fullyPublished = Optional.empty();
    }
    published.apply(event);
  }
}

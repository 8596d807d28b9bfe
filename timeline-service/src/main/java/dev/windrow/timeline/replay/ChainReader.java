package dev.windrow.timeline.replay;

import dev.windrow.events.Link;
import dev.windrow.events.MessageCodec;
import dev.windrow.events.StoredEvent;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.TimelineMessage.GapKind;
import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.events.TimelineMessage.InstantRemoved;
import dev.windrow.events.TimelineMessage.TimelineGap;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.timeline.replay.AuditFinding.Kind;
import dev.windrow.timeline.signing.SignatureCheck.Verdict;
import dev.windrow.timeline.signing.SignaturePolicy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads one table's records in order, verifies their hash chain, and returns each intact event
 * once. An event's predecessor may be anywhere in the log, so repeated, late and branching events
 * do not break the chain. Only that of an authentic event must come first, as it was sent.
 */
final class ChainReader {
  private record UnlinkedEvent(
      Link link, String place, Optional<InstantTime> time, boolean isAuthentic) {}

  private final SignatureFindings signatures;
  private final ChainHashes hashes = new ChainHashes();
  private final Set<Digest> unchainedSeen = new HashSet<>();
  private final Set<Digest> gapsSeen = new HashSet<>();
  private final Set<String> alteredHashes = new HashSet<>();
  private final List<UnlinkedEvent> unlinkedEvents = new ArrayList<>();
  private final List<AuditFinding> findings = new ArrayList<>();
  private Link head = Link.NONE;
  private long events;
  private long duplicates;
  private long unchained;
  private long signed;
  private long verified;

  ChainReader(SignaturePolicy policy) {
    this.signatures = new SignatureFindings(policy);
  }

  Optional<TimelineMessage> read(StoredEvent record) {
    return decode(record).filter(event -> accept(event, record));
  }

  ChainSummary summary() {
    return new ChainSummary(
        events, duplicates, unchained, hashes.branchCount(), signed, verified, head);
  }

  boolean has(String hash) {
    return hashes.has(hash);
  }

  List<AuditFinding> findings() {
    return Stream.of(
            findings.stream(),
            unlinkedEvents.stream()
                .filter(unlinked -> unlinked.isAuthentic() || !hasPredecessor(unlinked.link()))
                .map(this::explain),
            signatures.findings().stream())
        .flatMap(some -> some)
        .distinct()
        .toList();
  }

  static String nameOf(TimelineMessage event, StoredEvent record) {
    return event.link().isChained() ? "event " + event.link().sequence() : record.place();
  }

  private Optional<TimelineMessage> decode(StoredEvent record) {
    String why = "it is not a timeline event";
    try {
      if (MessageCodec.decode(record.value()) instanceof TimelineMessage event) {
        return Optional.of(event);
      }
    } catch (MalformedException damage) {
      why = String.valueOf(damage.getMessage());
    }
    findings.add(
        new AuditFinding(
            Kind.ALTERED_EVENT,
            record.place(),
            "The record cannot be read: %s.".formatted(why),
            Optional.empty()));
    return Optional.empty();
  }

  private boolean accept(TimelineMessage event, StoredEvent record) {
    boolean hadAuthentic = signatures.hasAuthentic();
    Verdict verdict = signatures.judge(event, record, timeOf(event));
    if (verdict.isRejection()) {
      return false;
    }
    if (!event.link().isChained()) {
      return count(acceptUnchained(event, record));
    }
    boolean isAuthentic = verdict == Verdict.AUTHENTIC;
    if (!(isAuthentic || isIntact(event, record)) || !count(link(event, record, isAuthentic))) {
      return false;
    }
    if (event.link().sequence() >= head.sequence() || (isAuthentic && !hadAuthentic)) {
      head = event.link();
    }
    signed += event.link().isSigned() ? 1 : 0;
    verified += isAuthentic ? 1 : 0;
    return true;
  }

  private boolean isIntact(TimelineMessage event, StoredEvent record) {
    if (event.link().matchesHashOf(record.value())) {
      return true;
    }
    alteredHashes.add(event.link().hash());
    String about =
        event instanceof InstantChanged changed ? ", about " + changed.fileName() + "," : "";
    findings.add(
        new AuditFinding(
            Kind.ALTERED_EVENT,
            nameOf(event, record),
            "The record at %s%s does not match its hash.".formatted(record.place(), about),
            timeOf(event)));
    return false;
  }

  private boolean link(TimelineMessage event, StoredEvent record, boolean isAuthentic) {
    Link link = event.link();
    if (!hashes.add(link)) {
      return false;
    }
    if (!link.previous().equals(head.hash()) && !hasPredecessor(link)) {
      Optional<InstantTime> time = isAuthentic ? signatures.latest() : timeOf(event);
      unlinkedEvents.add(new UnlinkedEvent(link, record.place(), time, isAuthentic));
    }
    return true;
  }

  private boolean acceptUnchained(TimelineMessage event, StoredEvent record) {
    if (!(event instanceof TimelineGap ? gapsSeen : unchainedSeen).add(Digest.of(record.value()))) {
      return false;
    }
    if (event instanceof TimelineGap gap && gap.kind() == GapKind.REFILL) {
      unchainedSeen.clear(); // In version 1 a refill repeats earlier events byte for byte.
    }
    if (head.isChained()) {
      findings.add(
          new AuditFinding(
              Kind.UNCHAINED_EVENT,
              record.place(),
              "It follows event %d and has no hash: an older release wrote it, or something other than Windrow."
                  .formatted(head.sequence()),
              timeOf(event)));
    }
    unchained++;
    return true;
  }

  private boolean count(boolean isNew) {
    if (isNew) {
      events++;
    } else {
      duplicates++;
    }
    return isNew;
  }

  private boolean hasPredecessor(Link link) {
    return link.sequence() == 1
        || hashes.has(link.sequence() - 1, link.previous())
        || (!link.isSigned() && alteredHashes.contains(link.previous()));
  }

  private AuditFinding explain(UnlinkedEvent unlinked) {
    long last = unlinked.link().sequence() - 1;
    String successor = "event %d at %s".formatted(last + 1, unlinked.place());
    if (hasPredecessor(unlinked.link())) {
      return new AuditFinding(
          Kind.REORDERED_EVENT,
          "event " + last,
          "It stands after %s, which follows it.".formatted(successor),
          signatures.latest());
    }
    if (hashes.hasAny(last)) {
      return new AuditFinding(
          Kind.ALTERED_EVENT,
          "event " + last,
          "The event with this number is not the one that %s follows.".formatted(successor),
          unlinked.time());
    }
    long first = hashes.before(last) + 1;
    return new AuditFinding(
        Kind.REMOVED_EVENT,
        first == last ? "event " + last : "events %d to %d".formatted(first, last),
        "The chain breaks before %s.".formatted(successor),
        unlinked.time());
  }

  private static Optional<InstantTime> timeOf(TimelineMessage event) {
    if (event instanceof InstantChanged changed) {
      return Optional.of(changed.instant());
    }
    return event instanceof InstantRemoved removed
        ? Optional.of(removed.instant())
        : Optional.empty();
  }
}

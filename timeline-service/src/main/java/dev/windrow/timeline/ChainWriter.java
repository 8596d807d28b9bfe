package dev.windrow.timeline;

import dev.windrow.events.Link;
import dev.windrow.events.MessageCodec;
import dev.windrow.events.Outbox;
import dev.windrow.events.SigningKey;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.TimelineMessage.HistorySealed;
import dev.windrow.timeline.signing.SignatureCheck;
import dev.windrow.timeline.signing.SignatureCheck.Verdict;
import dev.windrow.timeline.signing.SignaturePolicy;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Appends events to one table's hash chain, and signs them if there is a key. */
final class ChainWriter {
  private static final int MAX_BATCH = 100;
  private static final long MAX_BATCH_BYTES = 512 << 10;

  private final Outbox outbox;
  private final Optional<SigningKey> key;
  private final SignatureCheck signatures;
  private final Consumer<TimelineMessage> onStored;
  private final Deque<TimelineMessage> unconfirmed = new ArrayDeque<>();
  private Link head = Link.NONE;
  private long rejected;

  ChainWriter(Outbox outbox, SignaturePolicy policy, Consumer<TimelineMessage> onStored) {
    this.outbox = outbox;
    this.key = policy.keys().current();
    this.signatures = new SignatureCheck(policy);
    this.onStored = onStored;
  }

  /**
   * Records a stored event, unless its signature rejects it. If two watchers have forked the chain,
   * the longer branch wins, but the first authentic event wins over all before it.
   */
  void recover(TimelineMessage event) {
    boolean hadAuthentic = signatures.hasAuthentic();
    Verdict verdict = signatures.judge(event, () -> MessageCodec.encode(event));
    if (verdict.isRejection()) {
      rejected++;
      return;
    }
    if (event.link().sequence() >= head.sequence()
        || (verdict == Verdict.AUTHENTIC && !hadAuthentic)) {
      head = event.link();
    }
    onStored.accept(event);
  }

  /** Returns how many stored events were passed over for their signatures. */
  long rejected() {
    return rejected;
  }

  /** Whether the next event would go unsigned although the last one was signed. */
  boolean lacksKey() {
    return key.isEmpty() && head.isSigned();
  }

  /** Seals the log's unsigned start if that is still to do, and returns the new seal. */
  Optional<HistorySealed> seal(Instant now) {
    flush();
    Optional<HistorySealed> seal = signatures.missingSeal(now);
    seal.ifPresent(event -> send(List.of(event)));
    return seal;
  }

  void send(List<TimelineMessage> events) {
    flush();
    chain(events);
    flush();
  }

  /**
   * Adds events to those that the next {@link #flush} sends, and sends them now if they are many.
   * Each sending wakes the planner, which would otherwise list the timeline once for every file.
   */
  void sendLater(List<TimelineMessage> events) {
    chain(events);
    long bytes =
        unconfirmed.stream()
            .mapToLong(
                event ->
                    event instanceof TimelineMessage.InstantChanged file ? file.fileBytes() : 0)
            .sum();
    if (unconfirmed.size() >= MAX_BATCH || bytes >= MAX_BATCH_BYTES) {
      flush();
    }
  }

  private void chain(List<TimelineMessage> events) {
    Link last = unconfirmed.isEmpty() ? head : unconfirmed.getLast().link();
    for (TimelineMessage event : events) {
      TimelineMessage next = key.isPresent() ? last.append(event, key.get()) : last.append(event);
      unconfirmed.add(next);
      last = next.link();
    }
  }

  /**
   * Resends the same events after a failed send, since any of them may have been stored. Signed
   * events go one at a time, so that only a forger can put one before its predecessor.
   */
  void flush() {
    while (!unconfirmed.isEmpty()) {
      List<TimelineMessage> batch =
          key.isPresent() ? List.of(unconfirmed.element()) : List.copyOf(unconfirmed);
      outbox.send(batch);
      batch.forEach(sent -> recover(unconfirmed.remove()));
    }
  }
}

package dev.windrow.timeline.signing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.windrow.events.Link;
import dev.windrow.events.SigningKey;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.TimelineMessage.HistorySealed;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Judges one table's events in the order of the log, by the same rules for the timeline service and
 * for an audit. Unsigned events count only before the first signed one. They may be older than the
 * key or a forger's, and nothing in the log can tell which. So the service seals them: it signs
 * their digest and the time, which the operator accepts or not. Not thread-safe.
 */
public final class SignatureCheck {
  public enum Verdict {
    /** A configured key signed it, for this table. */
    AUTHENTIC,
    /** It is part of the log's unsigned start, or no key is configured. */
    UNVERIFIED,
    /** It has no signature, but follows an event that has. */
    UNSIGNED,
    UNKNOWN_KEY,
    WRONG_SIGNATURE,
    OTHER_TABLE;

    public boolean isRejection() {
      return this != AUTHENTIC && this != UNVERIFIED;
    }
  }

  private final SignaturePolicy policy;
  private final List<HistorySealed> seals = new ArrayList<>();
  private boolean hasAuthentic;
  private long unsignedEvents;
  private String unsignedDigest = "";

  public SignatureCheck(SignaturePolicy policy) {
    this.policy = policy;
  }

  /** Judges the next event. Its record is asked for only if there are keys. */
  public Verdict judge(TimelineMessage event, Supplier<byte[]> record) {
    if (!policy.hasKeys()) {
      return Verdict.UNVERIFIED;
    }
    if (!event.table().equals(policy.table())) {
      return Verdict.OTHER_TABLE;
    }
    if (!event.link().isSigned()) {
      return hasAuthentic ? Verdict.UNSIGNED : addToUnsignedStart(record.get());
    }
    Optional<SigningKey> key = policy.keys().withId(event.link().keyId());
    if (key.isEmpty()) {
      return Verdict.UNKNOWN_KEY;
    }
    if (!event.link().isSignedBy(key.get(), record.get())) {
      return Verdict.WRONG_SIGNATURE;
    }
    hasAuthentic = true;
    if (event instanceof HistorySealed seal) {
      seals.add(seal);
    }
    return Verdict.AUTHENTIC;
  }

  /** Whether any event so far was authentic. */
  public boolean hasAuthentic() {
    return hasAuthentic;
  }

  /** Returns the number of records in the log's unsigned start. */
  public long unsignedEvents() {
    return unsignedEvents;
  }

  /** Returns the first seal over exactly the unsigned start that the log has now. */
  public Optional<HistorySealed> matchingSeal() {
    return seals.stream().filter(seal -> seal.digest().equals(unsignedDigest)).findFirst();
  }

  /** Returns the first seal, whatever it covers. */
  public Optional<HistorySealed> firstSeal() {
    return seals.stream().findFirst();
  }

  /** Returns the seal to publish, if the log has an unsigned start that none covers. */
  public Optional<HistorySealed> missingSeal(Instant now) {
    return unsignedEvents == 0 || matchingSeal().isPresent()
        ? Optional.empty()
        : Optional.of(
            new HistorySealed(
                policy.table(), unsignedEvents, unsignedDigest, now.toEpochMilli(), Link.NONE));
  }

  private Verdict addToUnsignedStart(byte[] record) {
    byte[] joined =
        ByteBuffer.allocate(unsignedDigest.length() + record.length)
            .put(unsignedDigest.getBytes(US_ASCII))
            .put(record)
            .array();
    unsignedDigest = HexFormat.of().formatHex(Link.sha256(joined, joined.length));
    unsignedEvents++;
    return Verdict.UNVERIFIED;
  }
}

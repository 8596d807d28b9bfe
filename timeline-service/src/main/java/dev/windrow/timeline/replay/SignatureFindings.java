package dev.windrow.timeline.replay;

import dev.windrow.events.StoredEvent;
import dev.windrow.events.TimelineMessage;
import dev.windrow.table.Numbers;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.timeline.replay.AuditFinding.Kind;
import dev.windrow.timeline.signing.SignatureCheck;
import dev.windrow.timeline.signing.SignatureCheck.Verdict;
import dev.windrow.timeline.signing.SignaturePolicy;
import dev.windrow.timeline.signing.SigningKeys;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Checks the signatures of one table's events, and words the findings. A finding takes its time
 * from authentic events only, or a forger could date it before an audit's {@code --since}.
 */
final class SignatureFindings {
  /** Records in a row that were rejected for one reason, which make one finding. */
  private record Run(Kind kind, String why, String firstPlace, long records) {
    AuditFinding finding(Optional<InstantTime> time) {
      String subject =
          records == 1
              ? firstPlace
              : "%s from %s".formatted(Numbers.count(records, "record"), firstPlace);
      return new AuditFinding(kind, subject, why, time);
    }
  }

  private final SignaturePolicy policy;
  private final SignatureCheck check;
  private final List<AuditFinding> dated = new ArrayList<>();

  /** The runs since the last authentic event, which the next one dates. */
  private final Deque<Run> runs = new ArrayDeque<>();

  private Optional<InstantTime> latest = Optional.empty();

  SignatureFindings(SignaturePolicy policy) {
    this.policy = policy;
    this.check = new SignatureCheck(policy);
  }

  /** Judges the next event, which concerns the instant with this time. */
  Verdict judge(TimelineMessage event, StoredEvent record, Optional<InstantTime> time) {
    Verdict verdict = check.judge(event, record::value);
    switch (verdict) {
      case AUTHENTIC -> {
        if (time.isPresent() && latest.map(time.get()::isAfter).orElse(true)) {
          latest = time;
          runs.forEach(run -> dated.add(run.finding(time)));
          runs.clear();
        }
      }
      case UNVERIFIED -> {}
      case UNSIGNED ->
          reject(
              Kind.UNSIGNED_EVENT,
              "No signature, though earlier events have one: it was stripped, or something without"
                  + " the key wrote this.",
              record);
      case UNKNOWN_KEY ->
          reject(
              Kind.UNKNOWN_KEY,
              "Signed with the key %.16s, which is not in %s. If that key was yours, add its file."
                  .formatted(
                      event.link().keyId().replaceAll("[^0-9a-f]", "?"), SigningKeys.FILES.key()),
              record);
      case WRONG_SIGNATURE ->
          reject(Kind.FORGED_EVENT, "The signature does not match: changed or made up.", record);
      case OTHER_TABLE ->
          reject(
              Kind.FOREIGN_EVENT,
              "Stored under this table's key, but about another table.",
              record);
    }
    return verdict;
  }

  /** Returns the time of the latest instant that an authentic event has named. */
  Optional<InstantTime> latest() {
    return latest;
  }

  boolean hasAuthentic() {
    return check.hasAuthentic();
  }

  List<AuditFinding> findings() {
    List<AuditFinding> all = new ArrayList<>(dated);
    runs.forEach(run -> all.add(run.finding(Optional.empty())));
    aboutUnsignedStart().ifPresent(all::add);
    return all;
  }

  private void reject(Kind kind, String why, StoredEvent record) {
    Run last = runs.peekLast();
    if (last != null && last.why().equals(why)) {
      runs.removeLast();
      runs.add(new Run(kind, why, last.firstPlace(), last.records() + 1));
    } else {
      runs.add(new Run(kind, why, record.place(), 1));
    }
  }

  private Optional<AuditFinding> aboutUnsignedStart() {
    if (check.unsignedEvents() == 0) {
      // The removal of chained events also shows as a hole, but that of version 1 events does not.
      return check
          .firstSeal()
          .map(
              seal ->
                  undated(Kind.REMOVED_EVENT, seal.events(), "They were sealed, and are gone."));
    }
    Optional<Instant> sealedAt = check.matchingSeal().map(seal -> Instant.ofEpochMilli(seal.at()));
    if (sealedAt.isPresent()) {
      return sealedAt
          .filter(time -> policy.unsignedUntil().map(time::isAfter).orElse(true))
          .map(this::unaccepted);
    }
    return Optional.of(
        check.hasAuthentic()
            ? undated(
                Kind.FORGED_EVENT,
                check.unsignedEvents(),
                "The timeline service did not sign on from these: they were changed or put in.")
            : undated(
                Kind.UNSIGNED_HISTORY,
                check.unsignedEvents(),
                "No signed event follows: the timeline service has not run with the key yet, or"
                    + " the signatures were stripped."));
  }

  private AuditFinding unaccepted(Instant sealedAt) {
    return undated(
        Kind.UNSIGNED_HISTORY,
        check.unsignedEvents(),
        ("Signing began at %s. If the table was signed before then, its log was rewritten. If"
                + " that is when you first set a key, set %s=%s.")
            .formatted(
                sealedAt.truncatedTo(ChronoUnit.SECONDS),
                SignaturePolicy.UNSIGNED_UNTIL.key(),
                sealedAt.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1)));
  }

  private static AuditFinding undated(Kind kind, long events, String detail) {
    return new AuditFinding(
        kind, Numbers.count(events, "unsigned event") + " at the start", detail, Optional.empty());
  }
}

package dev.windrow.timeline.audit;

import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.timeline.replay.ChainSummary;
import dev.windrow.timeline.replay.Finding;
import dev.windrow.timeline.replay.Finding.Kind;
import dev.windrow.timeline.replay.Replay;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A log checked in itself and against its table.
 *
 * @param comparedFiles the table's instant files that the log also has
 */
public record Audit(ChainSummary chain, long comparedFiles, List<Finding> findings) {
  /**
   * Reads the log, then the table.
   *
   * @param earlierHead a hash that the chain must have, from an earlier audit
   */
  public static Audit of(
      Replay replay, Tables tables, String location, Optional<String> earlierHead) {
    List<Finding> findings = new ArrayList<>(replay.findings());
    earlierHead
        .filter(hash -> !replay.hasEvent(hash))
        .ifPresent(
            hash ->
                findings.add(
                    new Finding(
                        Kind.REMOVED_EVENT,
                        hash,
                        "No event has this hash: the log was cut short or written anew.",
                        Optional.empty())));
    Comparison comparison = new Comparison(replay);
    try {
      comparison.with(tables.open(location));
    } catch (WindrowException failure) {
      findings.add(
          new Finding(
              Kind.UNREADABLE_TABLE,
              location,
              String.valueOf(failure.getMessage()),
              Optional.empty()));
    }
    findings.addAll(comparison.differences());
    return new Audit(
        replay.chain(),
        comparison.comparedFiles(),
        findings.stream()
            .sorted(
                Comparator.comparing(Finding::kind)
                    .thenComparing(finding -> finding.time().map(InstantTime::text).orElse("")))
            .toList());
  }

  /** Whether a timeline service that is a look behind could explain a finding. */
  public boolean mayBeLag() {
    return findings.stream().anyMatch(Audit::mayBeLag);
  }

  /** Without the differences that an earlier audit lacked, which are the table's latest changes. */
  public Audit confirmedBy(Audit earlier) {
    Set<Finding> known = Set.copyOf(earlier.findings);
    return only(finding -> !mayBeLag(finding) || known.contains(finding));
  }

  /** Without the findings that lie before this time. */
  public Audit since(InstantTime start) {
    return only(finding -> finding.time().filter(start::isAfter).isEmpty());
  }

  private Audit only(Predicate<Finding> counts) {
    return new Audit(chain, comparedFiles, findings.stream().filter(counts).toList());
  }

  private static boolean mayBeLag(Finding finding) {
    return finding.kind() == Kind.EXTRA_INSTANT
        || finding.kind() == Kind.MISSING_INSTANT
        || finding.kind() == Kind.CHANGED_INSTANT;
  }
}

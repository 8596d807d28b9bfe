package dev.windrow.services.health;

import dev.windrow.table.timeline.InstantTime;
import java.util.Comparator;
import java.util.Locale;

/**
 * One thing that is wrong with a table.
 *
 * @param text what is wrong, in whole sentences
 * @param remedy what to do about it, in whole sentences
 */
public record HealthFinding(HealthLevel level, FindingKind kind, String text, String remedy) {
  static final Comparator<HealthFinding> WORST_FIRST =
      Comparator.comparing(HealthFinding::level).reversed().thenComparing(HealthFinding::kind);

  public static HealthFinding warning(FindingKind kind, String text, String remedy) {
    return new HealthFinding(HealthLevel.WARNING, kind, text, remedy);
  }

  public static HealthFinding problem(FindingKind kind, String text, String remedy) {
    return new HealthFinding(HealthLevel.PROBLEM, kind, text, remedy);
  }

  /** A plan that failed in whole or in part. The reason may be empty. */
  public static HealthFinding failedPlan(InstantTime plan, boolean inPart, String reason) {
    return warning(
        FindingKind.FAILED_PLAN,
        "Plan %s failed%s. %s".formatted(plan, inPart ? " in part" : "", reason).strip(),
        "Mend the cause, which the committer's log gives. The failed files are then planned"
            + " again.");
  }

  /** Makes a sentence of a clause that has no capital and no full stop. */
  static String sentence(String clause) {
    return clause.substring(0, 1).toUpperCase(Locale.ROOT) + clause.substring(1) + ".";
  }

  /** The text and the remedy. */
  public String describe() {
    return text + " " + remedy;
  }
}

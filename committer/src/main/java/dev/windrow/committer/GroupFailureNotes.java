package dev.windrow.committer;

import dev.windrow.services.plan.DamagedInputsException;
import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.staging.DroppedGroup;
import dev.windrow.services.staging.FailedGroups;
import dev.windrow.services.staging.Manifest;
import dev.windrow.services.staging.Quarantine;
import dev.windrow.services.staging.Winners;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.WriteStat;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells the planner which groups have failed, so that they cost the next plans nothing. */
final class GroupFailureNotes {
  private GroupFailureNotes() {}

  static void store(PendingPlan pending, List<GroupFailure> failures) {
    Table table = pending.table();
    boolean keepsPlan = pending.kind().retriesUnderSameInstant();
    Set<String> plannedLast = new HashSet<>();
    for (GroupFailure failure : failures) {
      List<String> paths = pathsOf(pending, failure);
      if (failure.isFaultOfFiles() && keepsPlan) {
        // A writer could attach a log to it in the next plan, which then could not drop it.
        Quarantine.createLasting(table, paths, failure.reason());
      } else if (failure.isFaultOfFiles()) {
        Quarantine.create(table, paths, failure.reason());
      } else if (keepsPlan) {
        Quarantine.createUndamaged(table, paths, failure.reason());
      } else {
        plannedLast.addAll(paths);
      }
    }
    if (!plannedLast.isEmpty()) {
      new FailedGroups(pending.time(), plannedLast).create(table.storage());
    }
  }

  /** The failure's reason, and what the operator should know or do about damage. */
  static String describe(PendingPlan pending, GroupFailure failure) {
    if (!failure.isFaultOfFiles()) {
      return failure.reason();
    }
    return pending.kind().retriesUnderSameInstant()
        ? failure.reason() + " " + DamagedInputsException.REMEDY
        : "%s The next plans leave out the files of that group for %s."
            .formatted(failure.reason(), Quarantine.PERIOD.key());
  }

  /** The same for a slice that goes on under new names. */
  static String describeCopied(GroupFailure failure, Manifest copies) {
    return "%s The slice was copied unchanged, and now begins with %s.%s"
        .formatted(
            failure.reason(),
            copies.files().get(0).path(),
            failure.isFaultOfFiles() ? " Restore the damaged file under its new name." : "");
  }

  /** Sets aside the copies that a completed plan has put in the place of failed groups. */
  static void storeCopies(Table table, Winners result) {
    for (DroppedGroup copied : result.copied()) {
      result.winners().stream()
          .filter(winner -> winner.group() == copied.group())
          .map(winner -> winner.files().stream().map(WriteStat::path).toList())
          .forEach(paths -> Quarantine.createLasting(table, paths, copied.reason()));
    }
  }

  private static List<String> pathsOf(PendingPlan pending, GroupFailure failure) {
    return pending.group(failure.group()).inputs().stream()
        .flatMap(input -> input.paths().stream())
        .toList();
  }
}

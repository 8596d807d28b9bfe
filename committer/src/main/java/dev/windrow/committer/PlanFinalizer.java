package dev.windrow.committer;

import static java.util.stream.Collectors.toSet;

import dev.windrow.events.Outbox;
import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.PlanMessage.GroupCounts;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.services.plan.PlanKinds;
import dev.windrow.services.staging.DroppedGroup;
import dev.windrow.services.staging.PlanOutcome;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.CommitNotes;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.transaction.Markers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Announces plans that are no longer pending, and deletes their leftovers. It relies on the
 * timeline, so it also handles a commit whose committer never learnt the result.
 */
final class PlanFinalizer {
  private PlanFinalizer() {}

  static List<PlanEnded> finalizeEnded(Table table, Outbox outbox) {
    // The folders are listed first, since a plan is on the timeline before it has a folder.
    List<Staging> folders = Staging.all(table.storage());
    List<PlanEnded> endings = new ArrayList<>();
    for (Staging staging : folders) {
      Timeline timeline = table.readTimeline();
      if (!timeline.isPending(staging.plan()) && Conflicts.reasonToStandStill(timeline).isEmpty()) {
        endings.addAll(clear(table, timeline, staging.current(), outbox));
      }
    }
    return endings;
  }

  private static List<PlanEnded> clear(
      Table table, Timeline timeline, Staging staging, Outbox outbox) {
    staging.deleteAttempts();
    Optional<CommitMetadata> commit = timeline.write(staging.plan()).map(timeline::metadata);
    // Absence alone proves nothing: the plan may have completed and been archived since.
    if (commit.isPresent()
        || (timeline.hasRollbackOf(staging.plan()) && !timeline.isCommitted(staging.plan()))) {
      deleteUnlisted(staging, commit);
    }
    timeline
        .write(staging.plan())
        .filter(done -> !timeline.metadata(done).writeStats().isEmpty())
        .flatMap(done -> PlanKinds.of(timeline, done))
        .ifPresent(kind -> kind.commitRules().afterCompletion(table, staging.plan()));
    commit
        .flatMap(done -> staging.winners())
        .ifPresent(result -> GroupFailureNotes.storeCopies(table, result));
    new Markers(table.storage(), staging.plan()).deleteAll();
    new Heartbeat(table.storage(), staging.plan()).stop();
    List<PlanEnded> ending =
        endingOf(table, timeline, staging, commit, PlanKinds.labelOfEnded(timeline, staging.plan()))
            .stream()
            .toList();
    outbox.send(ending);
    staging.deleteAll();
    return ending;
  }

  /** If Hudi ran or removed the plan, files moved in the meantime would double its rows. */
  private static void deleteUnlisted(Staging staging, Optional<CommitMetadata> commit) {
    Set<String> listed =
        commit.stream()
            .flatMap(done -> done.writeStats().stream())
            .map(WriteStat::path)
            .collect(toSet());
    staging.undoMoves(listed);
  }

  private static Optional<PlanEnded> endingOf(
      Table table,
      Timeline timeline,
      Staging staging,
      Optional<CommitMetadata> commit,
      String kind) {
    long now = table.platform().now().toEpochMilli();
    String location = table.location();
    InstantTime plan = staging.plan();
    if (commit.isPresent()) {
      List<WriteStat> files = commit.get().writeStats();
      Optional<CommitNotes> notes = CommitNotes.of(commit.get());
      if (notes.isPresent() && staging.outcome().isEmpty()) {
        // It has been announced, and a late executor made the folder again.
        return Optional.empty();
      }
      GroupCounts groups = notes.map(GroupCounts::of).orElse(GroupCounts.NONE);
      return Optional.of(
          new PlanEnded(
              location,
              plan,
              groups.endingOfCommit(),
              notes.map(CommitNotes::reason).orElse(""),
              timeline.replacedInputs(plan).size(),
              files.size(),
              files.stream().mapToLong(WriteStat::bytes).sum(),
              files.stream().mapToLong(WriteStat::rows).sum(),
              now,
              kind,
              groups));
    }
    PlanOutcome outcome = staging.outcome().orElse(null);
    if (outcome == null || !outcome.rollsBack()) {
      return Optional.empty();
    }
    Ending ending =
        outcome.decision() == PlanOutcome.Decision.YIELD ? Ending.YIELDED : Ending.FAILED;
    int dropped = outcome.dropped().size();
    GroupCounts groups =
        new GroupCounts(
            0,
            dropped,
            ending == Ending.FAILED ? dropped : 0,
            outcome.dropped().stream().mapToLong(DroppedGroup::wastedBytes).sum());
    return Optional.of(
        new PlanEnded(location, plan, ending, outcome.reason(), 0, 0, 0, 0, now, kind, groups));
  }
}

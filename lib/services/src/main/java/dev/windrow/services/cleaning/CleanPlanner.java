package dev.windrow.services.cleaning;

import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSupport;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.metadata.CleanCodec;
import dev.windrow.table.metadata.CleanNotes;
import dev.windrow.table.metadata.CleanPlan;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.view.FileGroupVersions;
import dev.windrow.table.view.PartitionListings;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Proposes cleans for one table, and puts their plans on its timeline. */
public final class CleanPlanner {
  private static final Logger LOG = LoggerFactory.getLogger(CleanPlanner.class);

  private final Table table;
  private final Retention retention;

  public CleanPlanner(Table table) {
    this.table = table;
    this.retention = Retention.from(table.settings());
  }

  /** What a clean planned now would delete. Lists every partition, and writes nothing. */
  public CleanProposal propose(Timeline timeline) {
    return propose(timeline, Optional.empty());
  }

  /** Lists only the partitions written since the last clean, if that one left nothing behind. */
  public CleanProposal proposeSinceLast(Timeline timeline) {
    return propose(
        timeline,
        lastPlan(timeline)
            .flatMap(CleanPlan::notes)
            .filter(notes -> notes.retention().equals(retention.describe()))
            .flatMap(CleanNotes::sweptBefore)
            .filter(time -> !timeline.isBeforeStart(time)));
  }

  /**
   * Writes the requested instant, unless there is nothing to delete or another clean is pending.
   *
   * @param seen the timeline that the proposal was made from
   */
  public Optional<InstantTime> schedule(CleanProposal proposal, Timeline seen, Duration lockWait) {
    if (proposal.isEmpty()) {
      return Optional.empty();
    }
    try (Transaction transaction = Transaction.begin(table, lockWait)) {
      Timeline timeline = table.readTimeline();
      table.requireNoMaintenance(timeline, "clean");
      if (!Cleaner.pendingOn(timeline).isEmpty()) {
        return Optional.empty();
      }
      CleanProposal current = isStillValid(seen, timeline) ? proposal : propose(timeline);
      if (current.isEmpty()) {
        return Optional.empty();
      }
      byte[] plan =
          CleanCodec.encodePlan(
              toPlan(current, timeline), RetainedSlices.savepointsOn(timeline), table.storage());
      InstantTime time = transaction.newServiceTime();
      transaction.publish(InstantFile.requested(time, Action.CLEAN), plan);
      LOG.debug(
          "Planned clean {} of {}: {}.",
          time,
          table.location(),
          Numbers.count(current.files().size(), "file"));
      return Optional.of(time);
    }
  }

  private CleanProposal propose(Timeline timeline, Optional<InstantTime> since) {
    TableSupport.require(table, timeline, TableOperation.CLEAN);
    CleanBoundary boundary = CleanBoundary.of(table, timeline);
    CleanFileSelector selector =
        new CleanFileSelector(
            retention,
            boundary,
            RetainedSlices.read(timeline),
            timeline.completedWrites(),
            timeline.pendingWrites());
    if (boundary.isClosed()) {
      return selector.select(Stream.empty());
    }
    PartitionListings listings = new PartitionListings(table.storage());
    Function<String, List<FileGroupVersions>> lister =
        FileGroupVersions.lister(table, timeline, listings);
    List<String> partitions =
        since
            .map(from -> partitionsWritten(timeline, from, boundary.limit()))
            .orElseGet(listings::findAll);
    listings.expect(partitions);
    return selector.select(partitions.stream().map(lister).flatMap(List::stream));
  }

  private static List<String> partitionsWritten(
      Timeline timeline, InstantTime from, InstantTime before) {
    return timeline.completedWrites().stream()
        .filter(write -> !write.time().isBefore(from) && write.time().isBefore(before))
        .map(timeline::metadata)
        .flatMap(
            commit ->
                Stream.concat(
                    commit.writeStats().stream().map(WriteStat::group), commit.replaced().stream()))
        .map(FileGroupId::partition)
        .distinct()
        .sorted()
        .toList();
  }

  /** New writes only make more files old. Any other change may make an old file needed again. */
  private static boolean isStillValid(Timeline seen, Timeline now) {
    return Stream.of(Action.CLEAN, Action.SAVEPOINT, Action.RESTORE, Action.ROLLBACK)
            .allMatch(action -> new HashSet<>(seen.with(action)).containsAll(now.with(action)))
        && seen.completedWrites().stream().allMatch(write -> now.isCommitted(write.time()));
  }

  private CleanPlan toPlan(CleanProposal proposal, Timeline timeline) {
    Stream<TimelineInstant> uncleared =
        timeline.instants().stream()
            .filter(
                instant ->
                    instant.action().completesAs() == Action.REPLACE_COMMIT
                        && !proposal.cleared().contains(instant.time()));
    Optional<InstantFile> earliestInstantToRetain =
        Stream.concat(proposal.retained().stream(), uncleared)
            .min(Comparator.comparing(TimelineInstant::time))
            .map(TimelineInstant::file);
    // A longer retention brings back nothing that an earlier clean has deleted.
    Optional<InstantTime> retainedFrom =
        proposal
            .retained()
            .map(TimelineInstant::time)
            .map(
                time ->
                    lastPlan(timeline)
                        .flatMap(CleanPlan::retainedFrom)
                        .filter(time::isBefore)
                        .orElse(time));
    return new CleanPlan(
        retention.policy().name(),
        earliestInstantToRetain,
        timeline.completedWrites().stream().map(TimelineInstant::time).max(InstantTime::compareTo),
        proposal.files().stream().map(FileGroupVersions.DataFile::path).toList(),
        Optional.of(new CleanNotes(retention.describe(), retainedFrom, proposal.sweptBefore())));
  }

  /** The last completed clean's plan. A damaged one is ignored, which only costs a listing. */
  private static Optional<CleanPlan> lastPlan(Timeline timeline) {
    try {
      return Cleaner.lastCompletedOn(timeline)
          .flatMap(clean -> clean.file(State.REQUESTED))
          .flatMap(timeline::bytes)
          .map(CleanCodec::decodePlan);
    } catch (MalformedException damaged) {
      return Optional.empty();
    }
  }
}

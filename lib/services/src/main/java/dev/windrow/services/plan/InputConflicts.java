package dev.windrow.services.plan;

import static java.util.stream.Collectors.toSet;

import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileGroupClaims;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.LogFile;
import dev.windrow.table.view.SliceLookup;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Finds the writes that conflict with a plan whose inputs must stay exactly as it lists them. */
public final class InputConflicts {
  private final SliceLookup live;
  private final FileGroupClaims claims;
  private final Set<FileGroupId> appendedTo;
  private final Set<String> own;
  private final Predicate<LogFile> isAdmitted;

  private InputConflicts(PendingPlan pending, boolean admitsLaterLogs) {
    this.live = SliceLookup.of(pending.table(), pending.timeline());
    live.expect(pending.plan());
    this.claims =
        admitsLaterLogs
            ? FileGroupClaims.ofOtherPlans(pending.time(), pending.timeline())
            : FileGroupClaims.against(pending.time(), pending.timeline());
    this.appendedTo = appendedTo(pending);
    this.own = pending.staging().winnersFiles().collect(toSet());
    this.isAdmitted = log -> admitsLaterLogs && log.instant().isAfter(pending.time());
  }

  /**
   * For each group, names the first input that a writer has replaced, updated or claimed. If later
   * logs are admitted, the log files of later writes may lie on top of the plan's output.
   */
  public static Map<Integer, String> find(PendingPlan pending, boolean admitsLaterLogs) {
    InputConflicts conflicts = new InputConflicts(pending, admitsLaterLogs);
    Map<Integer, String> reasons = new TreeMap<>();
    for (int group = 0; group < pending.plan().groups().size(); group++) {
      int index = group;
      pending.group(group).inputs().stream()
          .flatMap(input -> conflicts.with(input).stream())
          .findFirst()
          .ifPresent(reason -> reasons.put(index, reason));
    }
    return reasons;
  }

  private Optional<String> with(ClusteringGroup.Input input) {
    FileSlice slice = live.latest(input.group()).orElse(null);
    if (slice == null) {
      return Optional.of("File group %s has been replaced or deleted.".formatted(input.group()));
    }
    if (!isAsPlanned(slice, input) || appendedTo.contains(input.group())) {
      return Optional.of("A writer has updated file group %s.".formatted(input.group()));
    }
    return claims
        .claimant(slice)
        .map(
            claimant -> "File group %s is being changed by %s.".formatted(input.group(), claimant));
  }

  private boolean isAsPlanned(FileSlice slice, ClusteringGroup.Input input) {
    Set<String> logs =
        slice.logFiles().stream()
            .filter(log -> !own.contains(slice.group().pathOf(log.name())) && !isAdmitted.test(log))
            .map(LogFile::name)
            .collect(toSet());
    return slice.asInput().baseFile().equals(input.baseFile())
        && logs.equals(Set.copyOf(input.logFiles()));
  }

  /** Where writes share log files, a write can append to a listed log, which no name shows. */
  private static Set<FileGroupId> appendedTo(PendingPlan pending) {
    if (pending.table().version().namesLogsByOwnInstant()) {
      return Set.of();
    }
    return pending.timeline().with(Action.DELTA_COMMIT).stream()
        .filter(TimelineInstant::isCompleted)
        .filter(
            write ->
                write.time().isAfter(pending.time())
                    || pending.notes().pendingWrites().contains(write.time()))
        .flatMap(write -> pending.timeline().metadata(write).writeStats().stream())
        .map(WriteStat::group)
        .collect(toSet());
  }
}

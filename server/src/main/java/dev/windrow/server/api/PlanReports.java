package dev.windrow.server.api;

import dev.windrow.events.PlanMessage.GroupCounts;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.events.ResultMessage;
import dev.windrow.server.api.PlanReport.PlanState;
import dev.windrow.services.staging.PlanRetry;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.CommitNotes;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineEntry;
import dev.windrow.table.timeline.TimelineInstant;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Describes a table's latest plans: those on its timeline and those known only from messages. */
final class PlanReports {
  /** The latest plans: pending ones first, then the rest, each newest first. */
  record Latest(List<PlanReport> plans) {}

  private record Key(String table, TimelineEntry requested) {}

  private record Inputs(String reason, long files, long bytes, Optional<CommitNotes> notes) {
    Inputs(String reason, long files, long bytes) {
      this(reason, files, bytes, Optional.empty());
    }

    Inputs completedBy(CommitMetadata commit) {
      return new Inputs(reason, files, bytes, CommitNotes.of(commit));
    }

    static Inputs of(PlanInputs plan) {
      return new Inputs(plan.reason(), plan.slices(), plan.bytes());
    }
  }

  private static final Inputs UNKNOWN = new Inputs("", 0, 0);
  private static final int CACHED_PLANS = 1_000;
  private static final int CACHED_PENDING_PLANS = 8;

  private final InstantReports instants;
  private final PlanActivity activity;
  private final ExpiringCache<Key, Inputs> completedInputs;
  private final ExpiringCache<Key, PlanInputs> pendingInputs;

  PlanReports(Platform platform, InstantReports instants, PlanActivity activity) {
    this.instants = instants;
    this.activity = activity;
    this.completedInputs = new ExpiringCache<>(platform, CACHED_PLANS, Duration.ofHours(1));
    this.pendingInputs = new ExpiringCache<>(platform, CACHED_PENDING_PLANS, Duration.ofMinutes(1));
  }

  Latest of(Table table) {
    Timeline timeline = table.readTimeline();
    Map<InstantTime, ReceivedPlanMessages> messages = activity.of(table.location());
    NavigableMap<InstantTime, PlanReport> reports = new TreeMap<>(Comparator.reverseOrder());
    messages.forEach(
        (time, ofPlan) -> ofPlan.ended().ifPresent(end -> reports.put(time, ended(end, ofPlan))));
    List<TimelineInstant> newestFirst = new ArrayList<>(timeline.instants());
    Collections.reverse(newestFirst);
    int completed = 0;
    for (TimelineInstant instant : newestFirst) {
      ReceivedPlanMessages ofPlan =
          messages.getOrDefault(instant.time(), new ReceivedPlanMessages());
      if (isPlan(table, timeline, instant)
          && (!instant.isCompleted() || completed++ < PlanActivity.PLANS_PER_TABLE)) {
        reports.put(
            instant.time(),
            instant.isCompleted()
                ? completed(table, timeline, instant, ofPlan)
                : pending(table, timeline, instant, ofPlan));
      }
    }
    return new Latest(
        Stream.concat(
                reports.values().stream().filter(plan -> plan.state() == PlanState.PENDING),
                reports.values().stream()
                    .filter(plan -> plan.state() != PlanState.PENDING)
                    .limit(PlanActivity.PLANS_PER_TABLE))
            .toList());
  }

  private boolean isPlan(Table table, Timeline timeline, TimelineInstant instant) {
    return Timeline.isCompaction(instant)
        || (instant.action().completesAs() == Action.REPLACE_COMMIT
            && instants
                .describe(table, timeline, instant)
                .kind()
                .equals(Plan.Kind.CLUSTERING.label()));
  }

  private PlanReport pending(
      Table table, Timeline timeline, TimelineInstant instant, ReceivedPlanMessages messages) {
    PlanInputs inputs =
        pendingInputs.get(
            new Key(table.location(), instant.entries().get(0)),
            instant,
            () -> inputsOf(table, timeline, instant));
    PlanGroupsReport progress =
        PlanGroupsReport.of(table, instant.time(), inputs.groups(), messages.groups());
    return new PlanReport(
        instant.time(),
        instants.describe(table, timeline, instant).kind(),
        PlanState.PENDING,
        inputs.reason(),
        PlanRetry.afterFailure(table, instant.time())
            .map(retry -> retry.describe(table, instant.time()))
            .orElse(""),
        instant.action() != Action.COMPACTION,
        inputs.slices(),
        inputs.bytes(),
        null,
        inputs.groups().size(),
        progress.finished(),
        progress.groups(),
        failures(messages, progress.failures()),
        null);
  }

  private PlanReport completed(
      Table table, Timeline timeline, TimelineInstant instant, ReceivedPlanMessages messages) {
    Inputs inputs =
        completedInputs.get(
            new Key(table.location(), instant.entries().get(0)),
            instant,
            () ->
                Inputs.of(inputsOf(table, timeline, instant))
                    .completedBy(timeline.metadata(instant)));
    InstantReports.Row row = instants.describe(table, timeline, instant);
    return new PlanReport(
        instant.time(),
        row.kind(),
        PlanState.COMPLETED,
        inputs.reason(),
        inputs.notes().map(CommitNotes::reason).orElse(""),
        false,
        inputs.files(),
        inputs.bytes(),
        row.written(),
        0,
        0,
        List.of(),
        failures(messages, List.of()),
        inputs.notes().map(GroupCounts::of).orElse(null));
  }

  private static PlanInputs inputsOf(Table table, Timeline timeline, TimelineInstant instant) {
    return timeline
        .plan(instant)
        .map(plan -> PlanInputs.of(plan, table.storage()))
        .orElse(PlanInputs.UNKNOWN);
  }

  private static PlanReport ended(PlanEnded end, ReceivedPlanMessages messages) {
    PlanState state =
        switch (end.ending()) {
          case COMPLETED -> PlanState.COMPLETED;
          case YIELDED -> PlanState.ROLLED_BACK;
          case FAILED -> PlanState.FAILED;
        };
    Inputs inputs =
        messages
            .scheduled()
            .map(plan -> new Inputs(plan.reason(), EndedPlans.slices(plan, end), plan.inputBytes()))
            .orElse(UNKNOWN);
    return new PlanReport(
        end.plan(),
        end.kind(),
        state,
        inputs.reason(),
        end.reason(),
        false,
        inputs.files(),
        inputs.bytes(),
        state == PlanState.COMPLETED ? EndedPlans.written(end) : null,
        0,
        0,
        List.of(),
        failures(messages, List.of()),
        end.groups().equals(GroupCounts.NONE) ? null : end.groups());
  }

  /**
   * Merges two sources of failures: messages name the executor and outlast the staging folder,
   * while the staging folder has the failures whose messages were lost.
   */
  private static List<PlanReport.Failure> failures(
      ReceivedPlanMessages messages, List<PlanReport.Failure> staged) {
    Map<String, PlanReport.Failure> byAttempt = new LinkedHashMap<>();
    for (ResultMessage.GroupFailed failed : messages.failures()) {
      byAttempt.put(
          failed.attempt(),
          new PlanReport.Failure(
              failed.group(), failed.attempt(), failed.executor(), failed.reason()));
    }
    staged.forEach(failure -> byAttempt.putIfAbsent(failure.attempt(), failure));
    return List.copyOf(byAttempt.values());
  }
}

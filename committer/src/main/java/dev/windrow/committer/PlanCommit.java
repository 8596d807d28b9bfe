package dev.windrow.committer;

import dev.windrow.services.plan.CommitRules;
import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.staging.DroppedGroup;
import dev.windrow.services.staging.Manifest;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.CommitNotes;
import dev.windrow.table.schema.ColumnIds;
import dev.windrow.table.transaction.RollingMetadata;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds the content of the instant that completes a plan. */
final class PlanCommit {
  private PlanCommit() {}

  static CommitMetadata of(PendingPlan pending, Verdict verdict) {
    Table table = pending.table();
    CommitRules rules = pending.rules();
    // An older schema than today's would hide a column that was added since the plan was made.
    TableSchema today = TableSchema.current(table, pending.timeline());
    Optional<ColumnIds> ofFiles =
        today.ids().map(ids -> new ColumnIds(ids.history().at(pending.time()), ids.history()));
    TableSchema schema = new TableSchema(today.avro(), today.json(), today.supersedes(), ofFiles);
    Map<String, String> extra = new HashMap<>(notes(pending, verdict).toExtraMetadata());
    extra.putAll(
        RollingMetadata.withSchema(table, pending.timeline(), pending.instant().action(), schema));
    return new CommitMetadata(
        pending.plan().kind().operation(),
        verdict.committing().stream().flatMap(winner -> rules.writeStats(winner).stream()).toList(),
        Stream.concat(
                verdict.committing().stream()
                    .flatMap(
                        winner -> rules.replacedGroups(pending.group(winner.group())).stream()),
                verdict.dropped().stream()
                    .flatMap(group -> rules.replacedIfDropped(pending, group.group()).stream()))
            .toList(),
        extra);
  }

  private static CommitNotes notes(PendingPlan pending, Verdict verdict) {
    return new CommitNotes(
        verdict.committing().size() - verdict.copied().size(),
        verdict.lost().size(),
        verdict.failedGroups(),
        verdict.lost().stream().mapToLong(DroppedGroup::wastedBytes).sum(),
        verdict.reason(),
        rate(pending, verdict));
  }

  private static CommitNotes.Rate rate(PendingPlan pending, Verdict verdict) {
    List<ClusteringGroup> rewritten =
        Stream.concat(
                verdict.committing().stream().map(Manifest::group),
                verdict.dropped().stream()
                    .filter(group -> group.wastedBytes() > 0)
                    .map(DroppedGroup::group))
            .map(pending::group)
            .toList();
    // Time spent in rests or earlier rounds says nothing of the executors' speed.
    Duration time =
        pending
            .staging()
            .winnersSince()
            .filter(end -> pending.retry().isEmpty())
            .map(end -> Duration.between(pending.since(), end))
            .filter(taken -> !taken.isNegative())
            .orElse(Duration.ZERO);
    return new CommitNotes.Rate(
        rewritten.size(), rewritten.stream().mapToLong(ClusteringGroup::bytes).sum(), time);
  }
}

package dev.windrow.services.clustering;

import dev.windrow.rewrite.RewriteProgress;
import dev.windrow.services.TableService;
import dev.windrow.services.plan.CommitRules;
import dev.windrow.services.plan.Exclusions;
import dev.windrow.services.plan.GroupRewrite;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanProposer;
import dev.windrow.services.plan.PlanTrigger;
import dev.windrow.services.plan.RewriteResult;
import dev.windrow.table.Table;
import dev.windrow.table.bucket.RingFiles;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.timeline.Timeline;

/** Clustering replaces groups of small files with fewer, larger and optionally sorted ones. */
public record Clustering() implements PlanKind {
  /** The kind of plan that clusters this table. */
  public static PlanKind kindFor(Table table) {
    return RingFiles.areUsedBy(table) ? new BucketResize() : new Clustering();
  }

  @Override
  public Plan.Kind storedAs() {
    return Plan.Kind.CLUSTERING;
  }

  @Override
  public boolean appliesTo(Table table) {
    return !RingFiles.areUsedBy(table);
  }

  @Override
  public boolean isEnabled(Settings settings) {
    return TableService.CLUSTER.isOn(settings);
  }

  @Override
  public boolean adoptsHudiPlans(Settings settings) {
    return settings.get(ClusteringSettings.RUNS_HUDI_PLANS);
  }

  @Override
  public int priority(Timeline timeline) {
    return 1;
  }

  @Override
  public PlanTrigger newTrigger() {
    return new ClusteringTrigger(this);
  }

  @Override
  public PlanProposer proposer(Table table, Exclusions exclusions) {
    return new ClusteringProposer(table, exclusions);
  }

  @Override
  public void checkExecutable(Settings settings) {
    ClusteringRewrite.strategy(settings.get(ClusteringSettings.EXECUTION_STRATEGY));
  }

  @Override
  public RewriteResult rewrite(GroupRewrite group, RewriteProgress progress) {
    return new ClusteringRewrite(group, progress).run();
  }

  @Override
  public CommitRules commitRules() {
    return new ClusteringCommitRules();
  }
}

package dev.windrow.client;

import dev.windrow.client.input.Input;
import dev.windrow.client.replace.ExpiryPlan;
import dev.windrow.client.replace.PartitionNames;
import dev.windrow.client.replace.ReplacePlan;
import dev.windrow.client.replace.ReplacePlanner;
import dev.windrow.client.replace.ReplaceResult;
import dev.windrow.client.write.PartitionDrop;
import dev.windrow.client.write.TableServices;
import dev.windrow.client.write.WriteRunner;
import dev.windrow.table.Interrupts;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSupport;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.Partitions;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Overwrites, drops and expires whole partitions of one table, each as one replacecommit. A preview
 * changes nothing, and gives the plan that the real call then carries out. Threads may share it.
 *
 * <p>A call fails with {@link WriteConflictException} if another write changes one of its
 * partitions meanwhile. The replaced files stay until a clean deletes them.
 */
public final class PartitionClient {
  private final Tables tables;
  private final String location;
  private final TableServices services;

  PartitionClient(Tables tables, String location, TableServices services) {
    this.tables = tables;
    this.location = location;
    this.services = services;
  }

  /** Writes with {@link Operation#INSERT_OVERWRITE} or {@link Operation#INSERT_OVERWRITE_TABLE}. */
  public ReplaceResult<ReplacePlan> overwrite(Operation operation, Input... inputs) {
    return committing(table -> overwriter(table, operation).overwrite(List.of(inputs)));
  }

  public ReplacePlan previewOverwrite(Operation operation, Input... inputs) {
    Table table = tables.open(location);
    ReplacePlan plan = overwriter(table, operation).previewOverwrite(List.of(inputs));
    Partitions.requireCreatable(
        table.storage(),
        plan.partitions().stream()
            .filter(partition -> partition.newRows() > 0)
            .map(ReplacePlan.Partition::path)
            .toList());
    return plan;
  }

  /** Drops the partitions of exactly these paths, such as {@code day=2024-01-31}, or none. */
  public ReplaceResult<ReplacePlan> drop(List<String> paths) {
    return committing(
        table -> {
          ReplacePlanner planner = plannerOf(table);
          return dropIn(table).run(planner, planDrop(table, planner, paths));
        });
  }

  public ReplacePlan previewDrop(List<String> paths) {
    Table table = tables.open(location);
    return planDrop(table, plannerOf(table), paths);
  }

  /**
   * Drops the partitions that are older than the table's settings allow.
   *
   * @param force whether to go on if they are more of the table than {@code
   *     windrow.expire.max.percent}
   */
  public ReplaceResult<ExpiryPlan> expire(boolean force) {
    return committing(
        table -> {
          ReplacePlanner planner = plannerOf(table);
          ExpiryPlan plan = ExpiryPlan.of(table, planner, table.platform().now());
          if (!force) {
            plan.requireWithinLimit(table);
          }
          ReplaceResult<ReplacePlan> done = dropIn(table).run(planner, plan.drop());
          return new ReplaceResult<>(
              new ExpiryPlan(
                  plan.cutoff(), done.plan(), plan.postponed(), plan.percent(), plan.maxPercent()),
              done.commit());
        });
  }

  /** What a forced run would do. The plan says whether it needs force. */
  public ExpiryPlan previewExpiry() {
    Table table = tables.open(location);
    return ExpiryPlan.of(table, plannerOf(table), table.platform().now());
  }

  private <P> ReplaceResult<P> committing(Function<Table, ReplaceResult<P>> work) {
    Table table = tables.open(location);
    services.beforeWrite(table);
    ReplaceResult<P> result = work.apply(table);
    result
        .commit()
        .filter(commit -> !Interrupts.isPending())
        .ifPresent(commit -> services.afterCommit(table, new InstantTime(commit.instant())));
    return result;
  }

  private WriteRunner overwriter(Table table, Operation operation) {
    if (!operation.overwrites()) {
      throw new IllegalArgumentException(operation + " is no overwrite.");
    }
    return new WriteRunner(table, operation, services);
  }

  private PartitionDrop dropIn(Table table) {
    return new PartitionDrop(table, services, table.settings().get(TableSettings.LOCK_WAIT));
  }

  private static ReplacePlanner plannerOf(Table table) {
    Timeline timeline = table.readTimeline();
    table.requireNoMaintenance(timeline, "drop partitions of");
    return new ReplacePlanner(table, timeline, Optional.empty());
  }

  private static ReplacePlan planDrop(Table table, ReplacePlanner planner, List<String> paths) {
    TableSupport.require(table, planner.timeline(), TableOperation.DROP_PARTITION);
    PartitionNames.requirePartitioned(table);
    return planner.requireNoObstacle(
        planner.planDrop(PartitionNames.resolve(table, paths, planner.partitions())));
  }
}

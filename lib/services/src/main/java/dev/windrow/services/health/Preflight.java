package dev.windrow.services.health;

import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.read.ReadPlan;
import dev.windrow.client.replace.ExpirySettings;
import dev.windrow.client.write.TableServices;
import dev.windrow.client.write.WriteRunner;
import dev.windrow.services.TableService;
import dev.windrow.services.archival.Archiver;
import dev.windrow.services.cleaning.CleanPlanner;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.plan.DamagedInputsException;
import dev.windrow.services.plan.Exclusions;
import dev.windrow.services.plan.HudiPlans;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanKinds;
import dev.windrow.services.plan.PlanProposer;
import dev.windrow.services.plan.Proposal;
import dev.windrow.table.BucketIndex;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSupport;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.timeline.Timeline;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks a table before work starts, by calling the same checks that the commands make. */
public final class Preflight {
  private Preflight() {}

  /** Throws unless the table can be clustered as its settings ask. Writes nothing. */
  public static void require(Table table) {
    check(table, table.readTimeline(), Clustering.kindFor(table));
  }

  /** Throws if a service's settings are wrong, or if the table has services and all are refused. */
  public static void requireForServices(Table table) {
    refusedServices(table);
  }

  /** Throws likewise, and returns the refusals of single services, which do not stop the rest. */
  public static Map<TableOperation, RefusalException> refusedServices(Table table) {
    Map<TableOperation, RefusalException> refused = new EnumMap<>(TableOperation.class);
    if (Stream.of(TableService.values()).noneMatch(service -> service.isOn(table.settings()))) {
      return refused;
    }
    Timeline timeline = table.readTimeline();
    List<TableOperation> services = servicesOf(table, timeline);
    for (TableOperation service : services) {
      try {
        check(table, timeline, service);
      } catch (RefusalException refusal) {
        refused.put(service, refusal);
      }
    }
    if (!services.isEmpty() && refused.size() == services.size()) {
      throw refused.values().iterator().next();
    }
    return refused;
  }

  /** The services that the table's settings name, and that a table of its type and index has. */
  static List<TableOperation> servicesOf(Table table, Timeline timeline) {
    return Stream.of(TableService.values())
        .filter(service -> service.isOn(table.settings()))
        .map(TableService::operation)
        .filter(service -> appliesTo(table, service))
        .filter(
            service -> service != TableOperation.CLUSTER || !BucketIndex.isSimple(table, timeline))
        .toList();
  }

  static boolean appliesTo(Table table, TableOperation operation) {
    return kindOf(table, operation).map(kind -> kind.appliesTo(table)).orElse(true);
  }

  /** The checks that list no partition. */
  static void check(Table table, Timeline timeline, TableOperation operation) {
    kindOf(table, operation)
        .ifPresentOrElse(
            kind -> check(table, timeline, kind),
            () -> TableSupport.require(table, timeline, operation));
  }

  /** Runs the proposer's checks, and those of a process that will also rewrite the groups. */
  public static void check(Table table, Timeline timeline, PlanKind kind) {
    kind.proposer(table, Exclusions.NONE).check(timeline);
    kind.checkExecutable(table.settings());
  }

  /** Runs an operation up to its first write, and returns its proposal if it makes plans. */
  static Optional<Proposal> dryRun(
      Table table, Timeline timeline, TableOperation operation, TableServices inline) {
    if (operation != TableOperation.CLEAN && operation != TableOperation.ARCHIVE) {
      check(table, timeline, operation);
    }
    switch (operation) {
      case READ -> ReadPlan.of(table, Query.snapshot());
      case INSERT -> new WriteRunner(table, Operation.INSERT, inline).check();
      case UPSERT -> new WriteRunner(table, Operation.UPSERT, inline).check();
      case CLEAN -> {
        if (!new CleanPlanner(table).propose(timeline).isEmpty()) {
          table.requireNoMaintenance(timeline, "clean");
        }
      }
      case ARCHIVE -> new Archiver(table).dryRun();
      case OVERWRITE -> new WriteRunner(table, Operation.INSERT_OVERWRITE, inline).check();
      case EXPIRE -> ExpirySettings.strategyOf(table);
      case CLUSTER, COMPACT, LOG_COMPACT, CANCEL, DROP_PARTITION -> {}
    }
    return kindOf(table, operation)
        .filter(kind -> appliesTo(table, operation))
        .map(kind -> propose(table, timeline, kind));
  }

  private static Proposal propose(Table table, Timeline timeline, PlanKind kind) {
    new HudiPlans(table, kind).checkNext(timeline);
    PlanProposer proposer = kind.proposer(table, Exclusions.NONE);
    Proposal proposal = proposer.propose(timeline);
    if (table.storage().supports(Capability.COSTLY_REQUESTS)) {
      // To save requests on such storage, a proposer may not have read the footers of its inputs.
      DamagedInputsException.refuseIn(proposal, table, timeline);
    }
    try {
      if (!proposal.isEmpty()) {
        proposer.requireNoHindrance(timeline);
      }
    } catch (TransientException hindered) {
      // The commands wait for a live write, but a restore or an index build outlasts them.
      if (timeline.pendingMaintenance().isPresent()) {
        throw hindered;
      }
    }
    return proposal;
  }

  static Optional<PlanKind> kindOf(Table table, TableOperation operation) {
    if (operation == TableOperation.CLUSTER) {
      return Optional.of(Clustering.kindFor(table));
    }
    return PlanKinds.ALL.stream()
        .filter(
            kind -> kind.operation() == operation && kind.label().equals(kind.storedAs().label()))
        .findFirst();
  }
}

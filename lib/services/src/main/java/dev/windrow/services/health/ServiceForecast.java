package dev.windrow.services.health;

import dev.windrow.client.replace.ExpiryPlan;
import dev.windrow.client.replace.ExpirySettings;
import dev.windrow.client.replace.ReplacePlanner;
import dev.windrow.services.TableService;
import dev.windrow.services.lake.Need;
import dev.windrow.services.plan.DamagedInputsException;
import dev.windrow.services.plan.Exclusions;
import dev.windrow.services.plan.HudiPlans;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.Proposal;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.SettingProblem;
import dev.windrow.table.timeline.Timeline;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a table's enabled services would do now.
 *
 * @param proposals those that are not empty
 */
record ServiceForecast(
    Map<PlanKind, Proposal> proposals,
    Map<TableOperation, String> refused,
    List<HealthFinding> refusals) {
  static ServiceForecast of(Table table, Timeline timeline) {
    Map<PlanKind, Proposal> proposals = new LinkedHashMap<>();
    Map<TableOperation, String> refused = new EnumMap<>(TableOperation.class);
    Map<String, HealthFinding> refusals = new LinkedHashMap<>();
    for (TableOperation service : Preflight.servicesOf(table, timeline)) {
      try {
        Preflight.check(table, timeline, service);
        if (service == TableOperation.EXPIRE && ExpirySettings.applyTo(table)) {
          ReplacePlanner planner = new ReplacePlanner(table, timeline, Optional.empty());
          ExpiryPlan.of(table, planner, table.platform().now()).requireWithinLimit(table);
        }
        Preflight.kindOf(table, service)
            .ifPresent(
                kind -> {
                  new HudiPlans(table, kind).checkNext(timeline);
                  proposals.put(kind, kind.proposer(table, Exclusions.NONE).forecast(timeline));
                });
      } catch (TransientException mayPass) {
        throw mayPass;
      } catch (WindrowException refusal) {
        String reason = String.valueOf(refusal.getMessage());
        refused.put(service, reason);
        refusals.putIfAbsent(reason, findingOf(reason, refusal, service));
      }
    }
    try {
      table.settings().requireSafeFor(SettingProblem.Stops.DELETING);
    } catch (SettingException wrong) {
      String reason = String.valueOf(wrong.getMessage());
      refusals.putIfAbsent(reason, findingOf(reason, wrong, TableOperation.CLEAN));
    }
    proposals.values().removeIf(Proposal::isEmpty);
    return new ServiceForecast(proposals, refused, List.copyOf(refusals.values()));
  }

  private static HealthFinding findingOf(
      String reason, WindrowException refusal, TableOperation service) {
    if (refusal instanceof DamagedInputsException) {
      return HealthFinding.problem(FindingKind.DAMAGED_FILE, reason, DamagedInputsException.REMEDY);
    }
    return HealthFinding.problem(
        FindingKind.REFUSAL,
        reason,
        refusal instanceof SettingException
            ? "Correct the setting. windrow settings shows where it comes from."
            : "Until that is mended, leave %s out of the table's %s."
                .formatted(service.label(), TableService.SETTING.key()));
  }

  List<PlanGain> work() {
    return proposals.entrySet().stream()
        .map(plan -> PlanGain.of(plan.getKey(), plan.getValue()))
        .toList();
  }

  Need need() {
    return proposals.values().stream()
        .map(proposal -> Need.of(proposal.groups()))
        .reduce(Need.NONE, Need::plus);
  }
}

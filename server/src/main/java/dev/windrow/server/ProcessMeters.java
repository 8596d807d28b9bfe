package dev.windrow.server;

import dev.windrow.committer.CommitterService;
import dev.windrow.events.PlanMessage;
import dev.windrow.services.staging.PlanRetry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Creates a process's meter registry. */
final class ProcessMeters {
  private ProcessMeters() {}

  /**
   * Registers these services' meters at zero. Prometheus sees no increase in a counter that first
   * appears with a count, so an alert would miss the first failure.
   */
  static PrometheusMeterRegistry of(Set<ServiceRole> roles) {
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    new JvmMemoryMetrics().bindTo(meters);
    for (ServiceRole role : roles) {
      String service = role.name().toLowerCase(Locale.ROOT).replace('_', '-');
      meters.counter("windrow.table.failures", "service", service);
      meters.counter("windrow.messages.dead", "service", service);
      switch (role) {
        case TIMELINE_SERVICE -> meters.counter("windrow.timeline.callbacks");
        case PLANNER -> {
          Stream.of("plans", "groups").forEach(name -> meters.counter("windrow.planner." + name));
          meters.timer("windrow.planner.commit.to.plan");
        }
        case EXECUTOR -> {
          Stream.of("rows", "bytes.read", "bytes.written")
              .forEach(name -> meters.counter("windrow.executor." + name));
          meters.counter("windrow.executor.tasks", "result", "failed");
          meters.timer("windrow.executor.file.creation");
        }
        case COMMITTER -> {
          meters.counter("windrow.committer.tasks.resent");
          meters.counter(PlanRetry.METER);
          for (String result : List.of("committed", "dropped", "failed")) {
            meters.counter(CommitterService.GROUPS_METER, "result", result);
          }
          meters.counter(CommitterService.WASTE_METER);
          for (PlanMessage.Ending ending : PlanMessage.Ending.values()) {
            meters.counter("windrow.committer.plans", "ending", ending.name());
          }
        }
      }
    }
    return meters;
  }
}

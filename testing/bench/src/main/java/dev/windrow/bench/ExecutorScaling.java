package dev.windrow.bench;

import dev.windrow.table.Numbers;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The sort of the trips table through Kafka, by two executors with a core each and then by one. On
 * two cores the broker and the other services take their time from the pair, and not from the lone
 * one.
 */
final class ExecutorScaling {
  private static final double LEAST_GAIN = 1.7;
  private static final int WARM_UP_LAPS = 2;

  /**
   * Seconds from the plan's appearance, by the times of its files, and CPU seconds up to the last
   * group.
   */
  private record Lap(
      double toLastGroup, double toCommit, long rows, double executorsCpu, double restCpu) {}

  private ExecutorScaling() {}

  static void run(Workshop shop) throws Exception {
    List<Integer> cores = Machine.cores();
    if (cores.size() < 2) {
      throw new IllegalStateException("Two executors need two cores, and there is one.");
    }
    try (Deployment services = new Deployment(shop, Work.SORT.settings())) {
      services.startBroker();
      services.start("planner");
      services.start("committer");
      List<Process> executors =
          List.of(services.startExecutor(cores.get(0)), services.startExecutor(cores.get(1)));
      services.awaitExecutors(2);
      for (int lap = 0; lap < WARM_UP_LAPS; lap++) {
        lap(shop, services, executors); // Services run for long, so their start is left out.
      }
      Lap two = medianLap(shop, services, executors);
      services.stop(executors.get(1));
      services.awaitExecutors(1);
      Lap one = medianLap(shop, services, executors.subList(0, 1));
      double gain = one.toLastGroup() / two.toLastGroup();
      double net =
          one.toLastGroup() / (two.toLastGroup() - (cores.size() == 2 ? two.restCpu() / 2 : 0));
      shop.report()
          .target(
              "Throughput of two executors against one, less the other services' share of their"
                  + " cores",
              "%s (with that share %s)".formatted(Report.factor(net), Report.factor(gain)),
              "at least " + Report.factor(LEAST_GAIN),
              net >= LEAST_GAIN);
    }
  }

  private static Lap medianLap(Workshop shop, Deployment services, List<Process> executors)
      throws Exception {
    List<Lap> laps = new ArrayList<>();
    while (laps.size() < Workshop.RUNS) {
      laps.add(lap(shop, services, executors));
    }
    laps.sort(Comparator.comparingDouble(Lap::toLastGroup));
    Lap lap = laps.get(laps.size() / 2);
    shop.report()
        .add(
            Report.Section.KAFKA,
            Integer.toString(executors.size()),
            Report.seconds(lap.toLastGroup()),
            Report.seconds(lap.toCommit()),
            Numbers.grouped(Math.round(lap.rows() / lap.toLastGroup())),
            Report.seconds(lap.executorsCpu()),
            Report.seconds(lap.restCpu()));
    return lap;
  }

  /** The committer writes the inflight file once it has every group's result. */
  private static Lap lap(Workshop shop, Deployment services, List<Process> executors)
      throws Exception {
    try (Trial trial = shop.trial(Recipe.TRIPS)) {
      Process watcher = services.start("timeline-service", "--table", trial.table().toString());
      List<Process> rest =
          services.running().stream().filter(service -> !executors.contains(service)).toList();
      Instant planned = services.await("the plan", () -> writtenAt(trial, ".clustering.requested"));
      double executorsBefore = cpuOf(executors);
      double restBefore = cpuOf(rest);
      Instant executed =
          services.await("the last group", () -> writtenAt(trial, ".clustering.inflight"));
      double executorsCpu = cpuOf(executors) - executorsBefore;
      double restCpu = cpuOf(rest) - restBefore;
      Instant committed = services.await("the commit", () -> writtenAt(trial, ".replacecommit"));
      services.stop(watcher);
      long rows = RemainingReads.ofAll(trial.verify(Work.SORT).files()).rows();
      return new Lap(
          secondsBetween(planned, executed),
          secondsBetween(planned, committed),
          rows,
          executorsCpu,
          restCpu);
    }
  }

  private static double cpuOf(List<Process> processes) {
    return (double)
            processes.stream()
                .mapToLong(process -> process.info().totalCpuDuration().orElseThrow().toMillis())
                .sum()
        / 1e3;
  }

  private static Optional<Instant> writtenAt(Trial trial, String suffix) throws IOException {
    return LakeFolder.writtenAt(trial.table(), suffix).stream().findFirst();
  }

  private static double secondsBetween(Instant from, Instant to) {
    return Duration.between(from, to).toMillis() / 1e3;
  }
}

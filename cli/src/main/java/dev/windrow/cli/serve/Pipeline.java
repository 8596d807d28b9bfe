package dev.windrow.cli.serve;

import dev.windrow.cli.command.Shutdown;
import dev.windrow.events.Message;
import dev.windrow.events.kafka.KafkaSettings;
import dev.windrow.ingest.IngestJob;
import dev.windrow.ingest.IngestTotals;
import dev.windrow.ingest.IngestWorker;
import dev.windrow.server.EmbeddedBroker;
import dev.windrow.server.IdleDetector;
import dev.windrow.server.ServiceHost;
import dev.windrow.server.ServiceRole;
import dev.windrow.services.lake.LakeSettings;
import dev.windrow.table.Numbers;
import dev.windrow.table.Tables;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs all four services on the given broker, or on one inside this process.
 *
 * @param ingestion what to ingest beside them
 */
record Pipeline(
    Tables tables,
    List<String> locations,
    Optional<String> broker,
    Optional<Path> dataDir,
    Optional<Ingestion> ingestion) {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

  /** A job, and who is told in the end what it has committed. */
  record Ingestion(IngestJob job, Consumer<IngestTotals> report) {}

  /** Returns whether every table became idle, with no failure and before any signal. */
  boolean runUntilIdle(Consumer<Message> observer) {
    try (IdleDetector idle = new IdleDetector(tables, locations)) {
      return run(observer.andThen(idle::observe), idle::isIdle) && !idle.hasFailures();
    }
  }

  /**
   * Serves until a signal, and calls back the first time that all tables are idle.
   *
   * @param onIdle receives the console's address
   * @return false if the tables became idle with a failure
   */
  boolean serve(Consumer<Message> observer, Consumer<String> onIdle) {
    AtomicBoolean wasIdle = new AtomicBoolean();
    try (IdleDetector idle = new IdleDetector(tables, locations)) {
      return !run(
          observer.andThen(idle::observe),
          host -> {
            if (wasIdle.get() || !idle.isIdle(host)) {
              return false;
            }
            if (idle.hasFailures()) {
              return true;
            }
            wasIdle.set(true);
            onIdle.accept(host.address().orElseThrow());
            return false;
          });
    }
  }

  void runUntilSignal() {
    run(message -> {}, host -> false);
  }

  private boolean run(Consumer<Message> observer, Predicate<ServiceHost> isDone) {
    try (Shutdown.Signal signal = new Shutdown.Signal();
        EmbeddedBroker own = broker.isPresent() ? null : EmbeddedBroker.start(dataDir, 0)) {
      String address = own == null ? broker.orElseThrow() : own.address();
      try (ServiceHost host =
          ServiceHost.start(
              EnumSet.allOf(ServiceRole.class),
              own == null ? tables : withStaticMembership(),
              locations,
              address,
              observer)) {
        List<String> lakes = tables.settings().get(LakeSettings.ROOTS);
        if (lakes.isEmpty()) {
          LOG.info(
              "Serving {} through Kafka at {}.", Numbers.count(locations.size(), "table"), address);
        } else {
          LOG.info(
              "Watching the tables under {} through Kafka at {}.",
              String.join(" and ", lakes),
              address);
        }
        BooleanSupplier isIdle =
            () -> {
              host.requireRunning();
              return isDone.test(host);
            };
        return ingestion.isPresent()
            ? ingest(ingestion.get(), host, signal, isIdle)
            : signal.waitFor(isIdle);
      }
    }
  }

  /** The services are not idle while a job that ends by itself has yet to end. */
  private static boolean ingest(
      Ingestion ingestion, ServiceHost host, Shutdown.Signal signal, BooleanSupplier isIdle) {
    IngestWorker worker = IngestWorker.start(ingestion.job().besideServices(), host.meters());
    boolean becameIdle;
    try (worker) {
      becameIdle =
          signal.waitFor(
              () -> {
                host.requireRunning();
                return (worker.isDone() || !ingestion.job().untilIdle()) && isIdle.getAsBoolean();
              });
    }
    ingestion.report().accept(worker.outcome());
    return becameIdle;
  }

  /** A fixed member id lets a run replace a killed one without waiting for its Kafka session. */
  private Tables withStaticMembership() {
    return tables.with(Map.of(KafkaSettings.CLIENT_PREFIX + "consumer.group.instance.id", "run"));
  }
}

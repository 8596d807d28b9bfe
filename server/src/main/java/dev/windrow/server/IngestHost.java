package dev.windrow.server;

import dev.windrow.embedded.HttpSettings;
import dev.windrow.ingest.IngestJob;
import dev.windrow.ingest.IngestWorker;
import dev.windrow.table.settings.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Optional;
import java.util.Set;

/** Runs an ingest worker alone in this process, with its probes and meters. */
public final class IngestHost implements AutoCloseable {
  private final Runnable unbindMeters;
  private final IngestWorker worker;
  private Optional<HttpEndpoint> http = Optional.empty();

  private IngestHost(IngestWorker worker, MeterRegistry meters) {
    this.worker = worker;
    this.unbindMeters = RequestMeters.bindTo(meters);
  }

  public static IngestHost start(IngestJob job) {
    Settings settings = job.tables().settings();
    PrometheusMeterRegistry meters = ProcessMeters.of(Set.of());
    IngestHost host = new IngestHost(IngestWorker.start(job, meters), meters);
    try {
      host.http =
          settings
              .get(HttpSettings.PORT)
              .map(
                  port ->
                      new HttpEndpoint(
                          port, settings, meters, host.worker::whyNotReady, Optional.empty()));
      return host;
    } catch (RuntimeException failure) {
      host.close();
      throw failure;
    }
  }

  public IngestWorker worker() {
    return worker;
  }

  @Override
  public void close() {
    worker.close();
    http.ifPresent(HttpEndpoint::close);
    unbindMeters.run();
  }
}

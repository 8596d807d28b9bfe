package dev.windrow.server;

import dev.windrow.table.storage.RequestCounts;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Locale;

/** Publishes the counts of requests to object stores, by table and kind. */
final class RequestMeters {
  private RequestMeters() {}

  /** Adds each table's meters when it is first opened, until the returned step is run. */
  static Runnable bindTo(MeterRegistry meters) {
    return RequestCounts.observe(
        counts -> {
          for (RequestCounts.Kind kind : RequestCounts.Kind.values()) {
            String[] tags = {
              "table", counts.location(), "kind", kind.name().toLowerCase(Locale.ROOT)
            };
            FunctionCounter.builder(
                    "windrow.storage.requests", counts, own -> (double) own.requests(kind))
                .tags(tags)
                .register(meters);
            if (kind.movesBytes()) {
              FunctionCounter.builder(
                      "windrow.storage.bytes", counts, own -> (double) own.bytes(kind))
                  .tags(tags)
                  .register(meters);
            }
          }
        });
  }
}

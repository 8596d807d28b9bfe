package dev.windrow.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.storage.RequestCounts;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;

class RequestMetersTest {
  @Test
  void tablesOpenedBeforeAndAfterTheStartAreMeteredUntilTheEnd() {
    MeterRegistry meters = new SimpleMeterRegistry();
    RequestCounts.of("s3://lake/before").addRequest(RequestCounts.Kind.LIST);

    Runnable unbind = RequestMeters.bindTo(meters);
    RequestCounts.of("s3://lake/during").addBytes(RequestCounts.Kind.GET, 7);
    unbind.run();
    RequestCounts.of("s3://lake/after").addRequest(RequestCounts.Kind.GET);

    assertThat(
            meters
                .get("windrow.storage.requests")
                .tags("table", "s3://lake/before", "kind", "list")
                .functionCounter()
                .count())
        .isOne();
    assertThat(
            meters
                .get("windrow.storage.bytes")
                .tags("table", "s3://lake/during", "kind", "get")
                .functionCounter()
                .count())
        .isEqualTo(7);
    assertThat(meters.find("windrow.storage.requests").tag("table", "s3://lake/after").meters())
        .isEmpty();
  }
}

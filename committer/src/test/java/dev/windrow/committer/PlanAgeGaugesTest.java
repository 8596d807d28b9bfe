package dev.windrow.committer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.TableVersion;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanAgeGaugesTest {
  @Test
  void idleTablesBeyondAHundredHaveNoGaugeButPendingPlansAlwaysDo(@TempDir Path root) {
    TestTable table = new TestTable(root, TableVersion.NINE).commits(2, "a");
    table.scheduleAsHudi(table.slices());
    table.clock().pass(Duration.ofHours(1));
    SimpleMeterRegistry meters = new SimpleMeterRegistry();
    PlanAgeGauges ages = new PlanAgeGauges(meters, table.clock());

    IntStream.range(0, 150).forEach(idle -> ages.note("t" + idle, List.of()));
    ages.note("t149", table.timeline().pendingWrites());
    assertThat(meters.getMeters()).hasSize(101);
    assertThat(meters.get("windrow.committer.plan.age").tag("table", "t149").gauge().value())
        .isGreaterThanOrEqualTo(3_599);

    ages.note("t149", List.of());
    assertThat(meters.getMeters()).hasSize(100);
  }
}

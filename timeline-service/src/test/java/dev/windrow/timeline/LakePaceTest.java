package dev.windrow.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.PlanMessage;
import dev.windrow.table.TableVersion;
import dev.windrow.testkit.SentMessages;
import dev.windrow.testkit.TestTable;
import dev.windrow.timeline.signing.SigningKeys;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an idle table of a large lake costs the timeline service, the planner and the committer. */
class LakePaceTest {
  private final SentMessages sent = new SentMessages();
  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();

  private void pass(TestTable table, TimelineService service, int seconds) {
    for (int second = 0; second < seconds; second++) {
      table.clock().pass(Duration.ofSeconds(1));
      service.runDueWork();
    }
  }

  @Test
  void idleTableIsNamedOnceAndLookedAtRarelyUntilItChanges(@TempDir Path root) {
    TestTable table = new TestTable(root, TableVersion.NINE).commits(1, "a");
    table.clock().pass(Duration.ofHours(1));
    TimelineService service =
        new TimelineService(
            table.tables(),
            table.location(),
            sent,
            meters,
            SigningKeys.NONE,
            () -> Optional.of(TimelineSettings.idleIntervalInLake(5_000)));

    pass(table, service, 490);
    assertThat(sent.of(PlanMessage.TableWatched.class)).hasSize(1);
    assertThat(meters.timer("windrow.timeline.looks").count()).isEqualTo(10);

    table.commit("a");
    pass(table, service, 50);
    table.commit("a");
    pass(table, service, 30);
    assertThat(service.hasPublished(table.timeline())).isTrue();
    assertThat(sent.of(PlanMessage.TableWatched.class)).hasSizeGreaterThan(1);
  }
}

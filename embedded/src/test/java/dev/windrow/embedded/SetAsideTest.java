package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.PlanMessage;
import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.planner.worker.PlannerService;
import dev.windrow.services.plan.Skip;
import dev.windrow.services.staging.Quarantine;
import dev.windrow.table.TableVersion;
import dev.windrow.testkit.SentMessages;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SetAsideTest {
  private TestTable table;
  private Path victim;
  private byte[] whole;

  @BeforeEach
  void fill(@TempDir Path root) throws IOException {
    table = new TestTable(root, TableVersion.NINE).commits(4, "a", "b");
    victim = root.resolve(table.slices().get(0).asInput().basePath());
    whole = Files.readAllBytes(victim);
  }

  /** The footer stays whole, so that only an executor meets the damage. */
  private void damagePages() throws IOException {
    byte[] damaged = whole.clone();
    Arrays.fill(damaged, 4, 200, (byte) 0xff);
    Files.write(victim, damaged);
  }

  private List<Ending> cluster() {
    return Steps.cluster(table).endings().stream().map(PlanEnded::ending).toList();
  }

  @Test
  void restOfTheTableIsServedAndTheReasonIsGiven() throws IOException {
    damagePages();

    assertThat(Steps.cluster(table).endings())
        .singleElement()
        .matches(ended -> ended.ending() == Ending.COMPLETED && ended.groups().failed() == 1);
    assertThat(table.slices()).hasSize(5);
    assertThat(Steps.cluster(table).proposal().skips())
        .filteredOn(skip -> skip.partition().equals("city=a"))
        .singleElement()
        .extracting(Skip::reason)
        .asString()
        .contains("4 files: set aside until", victim.getFileName().toString());
  }

  @Test
  void groupIsTriedAgainAfterItsTimeOrOnceMended() throws IOException {
    damagePages();
    cluster();

    table.clock().pass(Duration.ofMinutes(61));
    assertThat(cluster()).containsExactly(Ending.FAILED);
    Files.write(victim, whole);
    Files.setLastModifiedTime(victim, FileTime.fromMillis(0));
    assertThat(cluster()).containsExactly(Ending.COMPLETED);
    assertThat(table.strayFiles()).isEmpty();
  }

  @Test
  void plannerServiceLeavesOutOnlyTheFileWithoutAFooter() throws IOException {
    Files.write(victim, Arrays.copyOf(whole, 100));
    SentMessages sent = new SentMessages();
    PlannerService service = new PlannerService(table.tables(), sent, new SimpleMeterRegistry());

    service.handle(new PlanMessage.TableWatched(table.location(), 0));
    service.runDueWork();
    table.clock().pass(Duration.ofSeconds(1));
    service.runDueWork();

    assertThat(sent.of(PlanMessage.PlanScheduled.class))
        .map(PlanMessage.PlanScheduled::inputFiles)
        .containsExactly(7L);
    assertThat(Quarantine.on(table.open())).hasSize(1);
  }
}

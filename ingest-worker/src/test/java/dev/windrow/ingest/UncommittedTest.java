package dev.windrow.ingest;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.TableVersion;
import dev.windrow.table.position.Position;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UncommittedTest {
  @TempDir Path folder;

  @Test
  void workerThatStandsByHasNoPositionToCheck() throws IOException {
    TestTable table = new TestTable(folder, TableVersion.NINE);
    TopicState topic =
        new TopicState("trips", "id", new TreeMap<>(Map.of(0, new TopicState.Bounds(0, 5, 5))));
    Position stored = new Position("trips", Optional.of("id"), Map.of(0, 5L), Map.of());
    Resumption standby = new Resumption(topic, stored, Map.of(), Map.of(), List.of(), false);
    Resumption owner =
        new Resumption(
            topic, stored, Map.of(0, new OffsetAndMetadata(5)), Map.of(), List.of(), false);
    try (ServerSocket broker = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        IngestContext context =
            new IngestContext(
                new IngestJob(
                    table.tables(),
                    table.location(),
                    "trips",
                    "127.0.0.1:" + broker.getLocalPort(),
                    false,
                    TestTable.NO_SERVICES),
                new SimpleMeterRegistry());
        Uncommitted idle = new Uncommitted(context, standby, () -> {});
        Uncommitted reading = new Uncommitted(context, owner, () -> {})) {
      assertThatCode(idle::requireSamePosition).doesNotThrowAnyException();
      assertThatThrownBy(reading::requireSamePosition)
          .hasMessageContaining("the table has no offset for trips-0");
    }
  }
}

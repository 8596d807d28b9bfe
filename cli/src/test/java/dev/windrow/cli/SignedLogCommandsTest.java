package dev.windrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windrow.events.Message;
import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.events.kafka.KafkaCluster;
import dev.windrow.events.kafka.KafkaOutbox;
import dev.windrow.server.EmbeddedBroker;
import dev.windrow.server.ServiceHost;
import dev.windrow.server.ServiceRole;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.testkit.TestTable;
import dev.windrow.timeline.signing.SigningKeys;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A signed log on a real broker, from the key's file to the commands' output. */
@Timeout(240)
@Tag("slow")
class SignedLogCommandsTest {
  private static final String KEY = "c0ffee42".repeat(8);

  private final List<Message> sent = new CopyOnWriteArrayList<>();
  @TempDir Path folder;

  @Test
  void eventThatAnAdministratorChainsOnIsReportedOnlyWithTheKey() throws IOException {
    TestTable table = new TestTable(folder.resolve("trips"), TableVersion.NINE);
    Path file = Files.writeString(folder.resolve("audit.key"), KEY + "\n");
    String withKey = "--set=%s=%s".formatted(SigningKeys.FILES.key(), file);
    table.set(SigningKeys.FILES.key(), file.toString());
    table.set("windrow.topic.partitions", "1");
    try (EmbeddedBroker broker = EmbeddedBroker.start(Optional.empty(), 0)) {
      String on = "--table=" + table.root();
      String at = "--kafka=" + broker.address();
      commitAndPublish(table, broker, 3);
      commitAndPublish(table, broker, 6);
      Invocation clean = Invocation.of("audit", on, at, withKey);
      assertThat(clean.status()).isZero();
      assertThat(clean.out()).contains("Events with a valid signature: 6.");

      InstantChanged last = events().get(5);
      KafkaCluster cluster = KafkaCluster.connect(broker.address(), table.tables().settings());
      try (KafkaOutbox administrator = new KafkaOutbox(cluster, new SimpleMeterRegistry())) {
        administrator.send(List.of(last.link().append(last)));
      }
      assertThat(Invocation.of("audit", on, at).out())
          .contains("the log is whole", "Signed events that were not checked");
      for (String command : List.of("audit", "replay")) {
        Invocation caught = Invocation.of(command, on, at, withKey);
        assertThat(caught.status()).isEqualTo(1);
        assertThat(caught.out() + caught.err()).contains("unsigned-event offset 6");
      }
      assertThat(Invocation.of("settings", table.root(), withKey).out())
          .contains(file.toString())
          .doesNotContain(KEY);

      Files.writeString(file, KEY.substring(1));
      Invocation.of("audit", on, at, withKey).assertOneMessage(2, file.toString(), "63 hex digits");
      Invocation.of("timeline-service", "--lake=" + folder, at, withKey)
          .assertOneMessage(2, file.toString(), "63 hex digits");
    }
  }

  private List<InstantChanged> events() {
    return sent.stream()
        .filter(InstantChanged.class::isInstance)
        .map(InstantChanged.class::cast)
        .toList();
  }

  private void commitAndPublish(TestTable table, EmbeddedBroker broker, int total) {
    table.commit("oslo");
    try (ServiceHost watcher =
        ServiceHost.start(
            Set.of(ServiceRole.TIMELINE_SERVICE),
            Tables.onRealStorage(table.tables().settings(), table.tables().metadataTable()),
            List.of(table.location()),
            broker.address(),
            sent::add)) {
      await().atMost(Duration.ofMinutes(1)).until(() -> events().size() == total);
    }
  }
}

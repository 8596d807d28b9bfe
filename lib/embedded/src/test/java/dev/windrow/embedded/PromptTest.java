package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windrow.events.Message;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.kafka.Prompts;
import dev.windrow.table.Tables;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class PromptTest {
  private static final String BROKER = "windrow.kafka.bootstrap.servers";

  private final List<Message> sent = new CopyOnWriteArrayList<>();

  /** The services would not look again by themselves for a day. */
  @Test
  void eachTimelineServicePublishesItsOwnTablesCommitsAtOnce(@TempDir Path folder) {
    Scores first = new Scores(folder.resolve("first"));
    Scores second = new Scores(folder.resolve("second"));
    try (EmbeddedBroker broker = EmbeddedBroker.start(Optional.empty(), 0);
        ServiceHost one = watch(first, broker);
        ServiceHost other = watch(second, broker)) {
      for (int round = 0; round < 3; round++) {
        for (Scores scores : List.of(first, second)) {
          scores.table.set(BROKER, broker.address());
          scores.table.set("windrow.prompt.wait", "60s");
          scores.upsert(round + " a 1 x");
          await()
              .atMost(Duration.ofMinutes(1))
              .until(
                  () ->
                      (scores == first ? one : other)
                          .hasPublished(scores.table.location(), scores.table.timeline()));
        }
      }
    }
    assertThat(sent)
        .filteredOn(TimelineMessage.InstantChanged.class::isInstance)
        .hasSize(2 * 3 * 3);
  }

  @Test
  void aBrokerThatNeverAnswersCostsNoCommit(@TempDir Path folder) throws IOException {
    Scores scores = new Scores(folder);
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      scores.table.set(BROKER, "127.0.0.1:" + silent.getLocalPort());
      scores.table.set("windrow.prompt.wait", "1s");

      assertThat(scores.upsert("1 a 1 x").inserted()).isEqualTo(1);
      assertThatThrownBy(
              () -> Prompts.send(scores.table.open().settings(), scores.table.location()))
          .hasMessageContaining("did not answer within 1 s");
    }
    assertThat(scores.read()).containsExactly("1 a 1 x");
  }

  private ServiceHost watch(Scores scores, EmbeddedBroker broker) {
    Tables tables =
        scores
            .table
            .tables()
            .with(
                Map.of(
                    "windrow.timeline.poll.interval",
                    "24h",
                    "windrow.topic.partitions",
                    "2",
                    "windrow.broker.wait",
                    "60s"));
    return ServiceHost.start(
        Set.of(Role.TIMELINE_SERVICE),
        tables,
        List.of(scores.table.location()),
        broker.address(),
        sent::add);
  }
}

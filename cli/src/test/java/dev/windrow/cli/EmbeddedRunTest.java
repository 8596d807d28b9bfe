package dev.windrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.embedded.EmbeddedBroker;
import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.events.Topic;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
@Tag("slow")
class EmbeddedRunTest {
  @TempDir Path folder;

  @Test
  void demoClustersThroughKafkaAndItsEventLogOutlivesIt() {
    Invocation demo =
        Invocation.of(
            "demo", "--dir", folder, "--set", "hoodie.time.generator.max_expected_clock_skew_ms=0");

    assertThat(demo.status()).as(demo.err()).isZero();
    assertThat(demo.out()).containsPattern("before +48 .*\nafter +3 ").contains("All 96,000 rows");
    Invocation.of("demo", "--dir", folder).assertOneMessage(1, "exists already");
    try (EmbeddedBroker again = EmbeddedBroker.start(Optional.of(folder), 0)) {
      assertThat(
              new TestBroker(again.address(), () -> {})
                  .read("windrow.", Topic.TIMELINE, InstantChanged.class))
          .hasSize(15);
      Invocation.of("broker", "--port", 0, "--data-dir", folder)
          .assertOneMessage(1, "Another broker is using");
      Invocation.of("broker", "--port", again.address().split(":", -1)[1])
          .assertOneMessage(1, "in use");
    }
  }
}

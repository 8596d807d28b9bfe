package dev.windrow.timeline;

import dev.windrow.table.settings.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The timeline service's settings. */
public final class TimelineSettings {
  static final Setting<Duration> POLL_INTERVAL =
      Setting.duration(
          "windrow.timeline.poll.interval", "2s", "Time between looks at a table's timeline.");
  static final Setting<Optional<String>> CALLBACK_TOPIC =
      Setting.text(
              "hoodie.write.commit.callback.kafka.topic",
              "",
              "Topic of Hudi's Kafka commit callback, whose messages prompt a look at once.")
          .optional();
  static final Setting<Optional<String>> CALLBACK_KEY =
      Setting.text(
              "hoodie.write.commit.callback.http.api.key",
              "",
              "Key that Hudi's HTTP commit callback must send. Empty accepts any.")
          .optional();

  public static final List<Setting<?>> ALL = List.of(POLL_INTERVAL, CALLBACK_TOPIC, CALLBACK_KEY);

  private TimelineSettings() {}
}

package dev.windrow.timeline;

import dev.windrow.services.lake.LakeSettings;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.Storage;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

public final class TimelineSettings {
  static final Setting<Duration> POLL_INTERVAL =
      Setting.duration(
          "windrow.timeline.poll.interval", "2s", "Time between looks at a table's timeline.");
  private static final Setting<Optional<Duration>> IDLE_INTERVAL =
      Setting.duration(
              "windrow.timeline.idle.interval",
              "",
              "Longest time between looks at a timeline that has stopped changing. Empty means 1m"
                  + " on S3, and elsewhere the poll interval, or in a lake 10ms for each table, up"
                  + " to 1m.")
          .optional();
  static final Setting<Optional<String>> CALLBACK_TOPIC =
      Setting.text(
              "hoodie.write.commit.callback.kafka.topic",
              "",
              "Topic of Hudi's Kafka commit callback, whose messages prompt a look at once.")
          .optional();
  public static final Setting<Optional<String>> CALLBACK_KEY =
      Setting.text(
              "hoodie.write.commit.callback.http.api.key",
              "",
              "Key that Hudi's HTTP commit callback must send. Empty accepts any.")
          .optional();

  public static final Setting<String> WATCH_LIST =
      Setting.text(
              "windrow.timeline.watch.list",
              "tables",
              "Names the list of tables added through the API, in ROOT/.windrow. Timeline services"
                  + " that share a root each need their own.")
          .requiring(text -> text.matches("[\\w-]{1,100}"), "letters, digits, '_' and '-'");

  public static final List<Setting<?>> ALL =
      List.of(POLL_INTERVAL, IDLE_INTERVAL, CALLBACK_TOPIC, CALLBACK_KEY, WATCH_LIST);

  private static final Duration LONGEST_IDLE = Duration.ofMinutes(1);

  private TimelineSettings() {}

  /** Returns the longest that a running timeline service usually takes to publish a change. */
  public static Duration timeToPublish(Settings settings, Storage storage) {
    Duration inLake = settings.get(LakeSettings.ROOTS).isEmpty() ? Duration.ZERO : LONGEST_IDLE;
    return idleInterval(settings, storage, inLake).plusSeconds(1);
  }

  /** The idle tables of a lake share a hundred looks a second. */
  static Duration idleIntervalInLake(int tables) {
    return Collections.min(List.of(LONGEST_IDLE, Duration.ofMillis(10L * tables)));
  }

  /** It is never shorter than the poll interval. */
  static Duration idleInterval(Settings settings, Storage storage, Duration inLake) {
    Duration usual = storage.supports(Capability.COSTLY_REQUESTS) ? LONGEST_IDLE : inLake;
    return Collections.max(
        List.of(settings.get(POLL_INTERVAL), settings.get(IDLE_INTERVAL).orElse(usual)));
  }
}

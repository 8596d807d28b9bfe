package dev.windrow.ingest;

import dev.windrow.table.settings.Setting;
import java.time.Duration;
import java.util.List;

/** When a topic's records are committed, and what is done about bad ones. */
public final class IngestSettings {
  static final Setting<Duration> COMMIT_INTERVAL =
      Setting.duration(
          "windrow.ingest.commit.interval",
          "1m",
          "Longest time for which ingested rows wait for their commit.");
  public static final List<Setting<?>> ALL = List.of(COMMIT_INTERVAL);

  private IngestSettings() {}
}

package dev.windrow.server.api;

import dev.windrow.embedded.InlineServices;
import dev.windrow.services.health.Doctor;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.services.staging.Quarantine;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSystemView;
import java.time.Duration;
import java.util.List;

/** Caches responses that list every partition, until the timeline changes or a minute passes. */
final class ListingCache {
  record Previews(List<PlanForecasts.Preview> previews) {}

  record Check(String level, String topic, String text, String remedy) {
    static Check of(Doctor.Finding finding) {
      return new Check(finding.level().label(), finding.topic(), finding.text(), finding.remedy());
    }
  }

  record Checks(List<Check> checks) {}

  private static final int CACHED_TABLES = 4;
  private static final Duration TIME_TO_LIVE = Duration.ofMinutes(1);

  private final ExpiringCache<String, FileList> files;
  private final ExpiringCache<String, Previews> previews;
  private final ExpiringCache<String, Checks> checks;

  ListingCache(Platform platform) {
    this.files = new ExpiringCache<>(platform, CACHED_TABLES, TIME_TO_LIVE);
    this.previews = new ExpiringCache<>(platform, CACHED_TABLES, TIME_TO_LIVE);
    this.checks = new ExpiringCache<>(platform, CACHED_TABLES, TIME_TO_LIVE);
  }

  FileList files(Table table) {
    Timeline timeline = table.readTimeline();
    return files.get(
        table.location(),
        timeline.entries(),
        () -> FileList.ofSlices(new FileSystemView(table, timeline).latestSlices()));
  }

  Previews previews(Table table) {
    Timeline timeline = table.readTimeline();
    return previews.get(
        table.location(),
        List.of(timeline.entries(), Quarantine.on(table)),
        () -> new Previews(PlanForecasts.previews(table, timeline)));
  }

  /** Checks again whenever the findings on the table's health change, so that the two agree. */
  Checks checks(Table table, List<HealthJson.Finding> health) {
    return checks.get(
        table.location(),
        List.of(
            table.readTimeline().entries(),
            new OperatorRequests(table.storage()).isPaused(),
            health),
        () ->
            new Checks(
                Doctor.examine(table.readOnly(), new InlineServices()).stream()
                    .map(Check::of)
                    .toList()));
  }
}

package dev.windrow.timeline.api;

import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.staging.Controls;
import dev.windrow.table.staging.SetAside;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSystemView;
import dev.windrow.timeline.api.TableOperations.Check;
import dev.windrow.timeline.api.TableOperations.Preview;
import java.time.Duration;
import java.util.List;

/**
 * The answers for which every partition is listed. Each is kept until the timeline changes, or for
 * a minute.
 */
final class Listings {
  record Previews(List<Preview> previews) {}

  record Checks(List<Check> checks) {}

  private static final int KEPT_TABLES = 4;
  private static final Duration LIFE = Duration.ofMinutes(1);

  private final TableOperations operations;
  private final Memo<String, FileList> files;
  private final Memo<String, Previews> previews;
  private final Memo<String, Checks> checks;

  Listings(Platform platform, TableOperations operations) {
    this.operations = operations;
    this.files = new Memo<>(platform, KEPT_TABLES, LIFE);
    this.previews = new Memo<>(platform, KEPT_TABLES, LIFE);
    this.checks = new Memo<>(platform, KEPT_TABLES, LIFE);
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
        List.of(timeline.entries(), SetAside.on(table)),
        () -> new Previews(operations.previews(table, timeline)));
  }

  Checks checks(Table table) {
    return checks.get(
        table.location(),
        List.of(table.readTimeline().entries(), new Controls(table.storage()).isPaused()),
        () -> new Checks(operations.examine(table)));
  }
}

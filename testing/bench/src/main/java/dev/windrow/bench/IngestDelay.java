package dev.windrow.bench;

import static java.util.stream.Collectors.joining;

import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The time from sending a record to seeing its commit on the timeline, under steady traffic. Each
 * record carries the time at which it was sent.
 */
final class IngestDelay {
  private static final int RECORDS = 200_000;
  private static final int RECORDS_PER_SECOND = 10_000;
  private static final String INTERVAL = "1s";
  private static final int LOOK_MILLIS = 10;

  private final Path folder;
  private final Table table;

  /** When each commit was first seen, in microseconds since 1970. */
  private final Map<InstantTime, Long> seen = new HashMap<>();

  private long readable;

  private IngestDelay(Path folder) {
    this.folder = folder;
    this.table = LocalTables.open(folder);
  }

  static void run(Workshop shop, String broker) throws Exception {
    Path folder = shop.scratch("steady");
    try (ClickTopic topic = new ClickTopic(broker, "steady");
        Deployment worker = new Deployment(shop, Map.of())) {
      worker.launch(
          topic.ingestInto(folder, "--set", "windrow.ingest.commit.interval=" + INTERVAL),
          shop.scratch("steady.log"));
      IngestDelay delay = new IngestDelay(folder);
      // The first record waits for the worker to start, and is not counted.
      topic.send(click(-1));
      worker.await("the first commit", () -> delay.look(1));
      int records = shop.scaled(RECORDS);
      long start = System.nanoTime();
      for (int sent = 0; sent < records; Thread.sleep(LOOK_MILLIS)) {
        while (sent < Math.min(records, Machine.secondsSince(start) * RECORDS_PER_SECOND)) {
          topic.send(click(sent++));
        }
        var unused = delay.look(records + 1L);
      }
      topic.flush();
      worker.await("the last commit", () -> delay.look(records + 1L));
      shop.report()
          .add(
              Report.Section.DELAY,
              INTERVAL,
              Numbers.grouped(RECORDS_PER_SECOND),
              delay.quantile(0.5),
              delay.quantile(0.99),
              delay.quantile(1));
    }
    Folders.delete(folder);
  }

  private static String click(int id) {
    return "{\"id\":%d,\"ts\":\"%s\",\"page\":\"/products/%d\",\"status\":200}"
        .formatted(id, Instant.now().truncatedTo(ChronoUnit.MICROS), id % 20_000);
  }

  /** Notes the commits that are new, and returns the readable rows once there are enough. */
  private Optional<Long> look(long enough) {
    Timeline timeline = table.readTimeline();
    long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    for (TimelineInstant write : timeline.completedWrites()) {
      if (seen.putIfAbsent(write.time(), now) == null) {
        readable += timeline.metadata(write).writeStats().stream().mapToLong(WriteStat::rows).sum();
      }
    }
    return Optional.of(readable).filter(rows -> rows >= enough);
  }

  private String quantile(double share) throws SQLException {
    String commits =
        seen.entrySet().stream()
            .map(commit -> "('%s', %d)".formatted(commit.getKey(), commit.getValue()))
            .collect(joining(", "));
    String seconds =
        Rows.ask(
            "select quantile_disc(micros - epoch_us(ts), %s) / 1e6 from %s join (values %s) seen(instant, micros) on instant = _hoodie_commit_time where id >= 0"
                .formatted(share, Rows.scan(LocalTables.liveFiles(folder)), commits));
    return String.format(Locale.ROOT, "%.2f s", Double.parseDouble(seconds));
  }
}

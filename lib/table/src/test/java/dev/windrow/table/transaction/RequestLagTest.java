package dev.windrow.table.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.Tables;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.TimelineEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestLagTest {
  private final Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);

  @TempDir Path root;

  private Table table(String version) throws IOException {
    Files.createDirectories(root.resolve(".hoodie"));
    Files.writeString(
        root.resolve(TableProperties.PATH),
        "hoodie.table.name=t\n"
            + "hoodie.table.type=COPY_ON_WRITE\n"
            + "hoodie.table.timeline.timezone=UTC\n"
            + "hoodie.table.version="
            + version);
    return Tables.onRealStorage(Settings.of(Map.of(TableSettings.CLOCK_SKEW.key(), "0")), null)
        .open(root.toString());
  }

  private InstantTime timeAt(int secondsAgo) {
    return InstantTime.of(LocalDateTime.ofInstant(now.minusSeconds(secondsAgo), ZoneOffset.UTC));
  }

  /** A write that took its time so long ago, and showed itself after a lag. */
  private void write(Table table, int secondsAgo, int lagSeconds) {
    String path =
        table.readTimeline().pathOf(InstantFile.requested(timeAt(secondsAgo), Action.COMMIT));
    table.storage().createIfAbsent(path, new byte[0]);
    table.storage().backdate(path, now.minusSeconds(secondsAgo - lagSeconds));
  }

  private static Duration lag(Table table) {
    return RequestLag.of(table, table.readTimeline()).longest();
  }

  @Test
  void lagIsTwiceTheLongestThatIsPlausibleAndAtMostTenSeconds() throws IOException {
    Table table = table("6");
    assertThat(lag(table)).isZero();

    write(table, 500, 1);
    write(table, 400, 3);
    write(table, 300, 200);
    write(table, 200, -5);
    assertThat(lag(table)).isEqualTo(Duration.ofSeconds(6));

    write(table, 100, 30);
    assertThat(lag(table)).isEqualTo(Duration.ofSeconds(10));
  }

  @ParameterizedTest
  @ValueSource(strings = {"6", "9"})
  void completionIsDatedBeforeAWriteThatHasOnlyTakenItsTime(String version) throws IOException {
    Table table = table(version);
    write(table, 100, 30);
    InstantFile plan = InstantFile.inflight(timeAt(50), Action.REPLACE_COMMIT);
    CommitMetadata commit =
        new CommitMetadata(CommitMetadata.CLUSTER, List.of(), List.of(), Map.of());

    try (Transaction transaction = Transaction.begin(table, Duration.ZERO)) {
      transaction.publish(plan, new byte[0]);
      assertThat(transaction.completeService(plan, commit, () -> false)).isFalse();
      assertThat(table.readTimeline().isPending(plan.time())).isTrue();
      assertThat(transaction.completeService(plan, commit, () -> true)).isTrue();
    }

    TimelineEntry done = table.readTimeline().write(plan.time()).orElseThrow().entries().get(1);
    assertThat(done.file().completion().flatMap(table::momentOf).orElse(done.modified()))
        .isBetween(now.minusSeconds(10), Instant.now().minusSeconds(10));
  }

  @Test
  void planOfVersionSixIsDatedAsEarlyAsTheTimelineAllows() throws IOException {
    Table table = table("6");
    write(table, 100, 30);
    write(table, 0, 0);

    try (Transaction transaction = Transaction.begin(table, Duration.ZERO)) {
      assertThat(table.momentOf(transaction.newServiceTime())).contains(now.plusMillis(1));
    }
  }
}

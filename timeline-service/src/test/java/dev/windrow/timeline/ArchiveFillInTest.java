package dev.windrow.timeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.windrow.events.Message;
import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.events.TimelineMessage.InstantRemoved;
import dev.windrow.events.TimelineMessage.TimelineGap;
import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineEntry;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.MemoryEventLog;
import dev.windrow.testkit.SentMessages;
import dev.windrow.testkit.TestTable;
import dev.windrow.timeline.audit.Audit;
import dev.windrow.timeline.replay.AuditFinding;
import dev.windrow.timeline.replay.Replay;
import dev.windrow.timeline.replay.ReplayedInstant;
import dev.windrow.timeline.signing.SignaturePolicy;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveFillInTest {
  private static final MessageType HISTORY_ROW =
      MessageTypeParser.parseMessageType(
          """
          message row {
            optional binary instantTime; optional binary completionTime; optional binary action;
            optional binary metadata; optional binary plan;
          }
          """);

  private final SentMessages sent = new SentMessages();
  private final TableWatcher watcher = new TableWatcher(sent, SignaturePolicy.NONE);
  @TempDir Path root;

  @Test
  void commitArchivedBetweenTwoLooksIsPublishedFromTheArchive() throws IOException {
    TestTable table = new TestTable(root, TableVersion.NINE);
    InstantTime seen = table.commit("a");
    watcher.poll(table.open(), table::timeline);
    InstantTime missed = table.commit("a");
    table.commit("a");
    byte[] content = table.timeline().bytes(completed(table, missed).file()).orElseThrow();
    archive(table, seen, missed);
    sent.clear();

    watcher.poll(table.open(), table::timeline);

    assertThat(sent.of(TimelineGap.class)).isEmpty();
    assertThat(sent.of(InstantChanged.class))
        .filteredOn(InstantChanged::fromArchive)
        .extracting(InstantChanged::instant, InstantChanged::content)
        .containsExactly(tuple(missed, ByteBuffer.wrap(content)));
    assertThat(sent.of(InstantRemoved.class))
        .hasSize(3)
        .allMatch(removed -> removed.instant().equals(seen) && removed.archived());
  }

  @Test
  void commitsArchivedSinceALookAtTheEmptyTableAreReplayedAndAudited() throws IOException {
    TestTable table = new TestTable(root, TableVersion.NINE);
    watcher.poll(table.open(), table::timeline);
    InstantTime first = table.commit("a");
    List<FileSlice> early = table.slices();
    InstantTime second = table.commit("a");
    table.commit("a");
    archive(table, first, second);

    watcher.poll(table.open(), table::timeline);

    Replay replay = Replay.of(MemoryEventLog.of(sent.of(Message.class)));
    assertThat(replay.asOf(first).slices()).isEqualTo(early);
    assertThat(replay.asOf(second).instants())
        .map(ReplayedInstant::archived)
        .containsExactly(false, false);
    assertThat(replay.latest().instants())
        .map(ReplayedInstant::archived)
        .containsExactly(true, true, false);
    assertThat(Audit.of(replay, table.tables(), table.location(), Optional.empty()).findings())
        .isEmpty();

    table.open().storage().deleteTree(table.open().properties().archiveFolder());
    assertThat(Audit.of(replay, table.tables(), table.location(), Optional.empty()).findings())
        .extracting(AuditFinding::kind, AuditFinding::time)
        .containsExactly(
            tuple(AuditFinding.Kind.MISSING_INSTANT, Optional.of(first)),
            tuple(AuditFinding.Kind.MISSING_INSTANT, Optional.of(second)));
  }

  @Test
  void commitChangedBeforeItsArchivalIsFoundInTheArchive() throws IOException {
    TestTable table = new TestTable(root, TableVersion.NINE);
    InstantTime first = table.commit("a");
    InstantTime second = table.commit("a");
    table.commit("a");
    watcher.poll(table.open(), table::timeline);
    InstantFile changed = completed(table, first).file();
    Files.write(
        root.resolve(table.timeline().pathOf(changed)),
        table.timeline().bytes(completed(table, second).file()).orElseThrow());
    archive(table, first, second);
    watcher.poll(table.open(), table::timeline);

    assertThat(
            Audit.of(
                    Replay.of(MemoryEventLog.of(sent.of(Message.class))),
                    table.tables(),
                    table.location(),
                    Optional.empty())
                .findings())
        .extracting(AuditFinding::kind, AuditFinding::subject)
        .containsExactly(tuple(AuditFinding.Kind.CHANGED_INSTANT, changed.name()));
  }

  private static TimelineInstant completed(TestTable table, InstantTime time) {
    return table.timeline().write(time).orElseThrow();
  }

  private void archive(TestTable table, InstantTime first, InstantTime last) throws IOException {
    Path history = Files.createDirectories(root.resolve(table.open().properties().archiveFolder()));
    String name = first + "_" + last + "_0.parquet";
    Timeline timeline = table.timeline();
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(history.resolve(name)))
            .withType(HISTORY_ROW)
            .build()) {
      for (TimelineInstant commit : List.of(completed(table, first), completed(table, last))) {
        writer.write(
            new SimpleGroup(HISTORY_ROW)
                .append("instantTime", commit.time().text())
                .append("completionTime", commit.completionOrder().text())
                .append("action", "commit")
                .append(
                    "metadata",
                    Binary.fromConstantByteArray(timeline.bytes(commit.file()).orElseThrow())));
        for (TimelineEntry entry : commit.entries()) {
          Files.delete(root.resolve(timeline.pathOf(entry.file())));
        }
      }
    }
    Files.writeString(
        history.resolve("manifest_1"), "{\"files\":[{\"fileName\":\"" + name + "\"}]}");
  }
}

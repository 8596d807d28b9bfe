package dev.windrow.processes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.events.PlanMessage;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.Topic;
import dev.windrow.rewrite.Footers;
import dev.windrow.table.TableSchema;
import dev.windrow.table.TableVersion;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.Scores;
import dev.windrow.testkit.TestTable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("thorough")
class LargePlanTest {
  private static final int FILES = 20_000;
  private static final int COLUMNS = 1_000;
  private static final int SLICES = 2_000;

  @Test
  void planOfTwentyThousandFilesAndAThousandColumnsFitsADefaultBroker(@TempDir Path folder)
      throws Exception {
    try (Deployment deployment = new Deployment(folder, "large").unset("windrow.lease");
        Topics topics = new Topics(SharedBroker.address(), deployment)) {
      TestTable table = deployment.sample("t").table();
      addFilesAndColumns(table);

      deployment
          .start("run", "--until-idle", "--kafka", SharedBroker.address(), "--table", table.root())
          .assertExitsWith(0);

      assertThat(topics.read(Topic.PLANS, PlanMessage.PlanScheduled.class))
          .map(PlanMessage.PlanScheduled::inputFiles)
          .containsExactly((long) FILES);
      assertThat(table.slices())
          .singleElement()
          .matches(
              slice ->
                  Footers.rowCount(table.open().storage(), slice.asInput().basePath())
                      == 10L * FILES);
      assertThat(TableSchema.current(table.open(), table.timeline()).avro().getFields())
          .hasSizeGreaterThanOrEqualTo(COLUMNS);
      Map<String, ByteArrayOutputStream> published = new HashMap<>();
      for (TimelineMessage.InstantChanged event :
          topics.read(Topic.TIMELINE, TimelineMessage.InstantChanged.class)) {
        java.nio.channels.Channels.newChannel(
                published.computeIfAbsent(event.fileName(), name -> new ByteArrayOutputStream()))
            .write(event.content());
      }
      assertThat(published).hasSize(15);
      assertThat(published.values())
          .filteredOn(bytes -> bytes.size() > 1 << 20)
          .hasSizeGreaterThan(1);
      published.forEach(
          (name, bytes) ->
              assertThat(table.root().resolve(".hoodie").resolve(name))
                  .hasBinaryContent(bytes.toByteArray()));
    }
  }

  @Test
  void twoThousandSlicesAreCompactedUnderAShortDeadlineWithFewTasks(@TempDir Path folder)
      throws Exception {
    try (Deployment deployment = new Deployment(folder, "slices").unset("windrow.lease");
        Topics topics = new Topics(SharedBroker.address(), deployment)) {
      Scores scores =
          new Scores(
              folder.resolve("t"),
              TableVersion.NINE,
              Scores.PLAIN,
              ClientSettings.TableType.MERGE_ON_READ);
      for (Operation operation : List.of(Operation.BULK_INSERT, Operation.UPSERT)) {
        scores.write(
            operation,
            IntStream.range(0, SLICES)
                .mapToObj(id -> "%d c%d 1 %s".formatted(id, id, operation))
                .toArray(String[]::new));
      }
      List<String> rows = scores.read();

      deployment
          .set("windrow.plan.deadline", "6s")
          .set("hoodie.compact.inline.max.delta.commits", "1")
          .start(
              "run",
              "--until-idle",
              "--kafka",
              SharedBroker.address(),
              "--table",
              scores.table.root())
          .assertExitsWith(0);

      assertThat(scores.table.slices()).hasSize(SLICES).noneMatch(FileSlice::hasLogFiles);
      assertThat(scores.read()).containsExactlyInAnyOrderElementsOf(rows);
      int tasks = topics.values(Topic.TASKS).size();
      System.out.println(tasks + " tasks");
      assertThat(tasks).isBetween(SLICES, SLICES * 3 / 2);
    }
  }

  /** One commit whose files are hard links to an earlier one, and whose schema has more columns. */
  private static void addFilesAndColumns(TestTable table) throws IOException {
    List<FileSlice> slices = table.slices();
    FileSlice model = slices.get(0);
    SchemaBuilder.FieldAssembler<Schema> fields =
        SchemaBuilder.record("row")
            .fields()
            .requiredString("id")
            .requiredLong("score")
            .optionalString("city");
    for (int column = 3; column < COLUMNS; column++) {
      fields = fields.optionalLong("measure_" + column);
    }
    try (Transaction transaction = Transaction.begin(table.open(), Duration.ZERO)) {
      InstantTime time = transaction.newInstantTime();
      List<WriteStat> files = new ArrayList<>();
      while (files.size() < FILES - slices.size()) {
        FileGroupId group = new FileGroupId(model.group().partition(), UUID.randomUUID() + "-0");
        String name = BaseFile.nameOf(group.fileId(), "0-0-0", time);
        Files.createLink(
            table.root().resolve(group.pathOf(name)),
            table.root().resolve(model.asInput().basePath()));
        files.add(new WriteStat(group, name, 10, model.baseBytes(), 0));
      }
      transaction.publish(InstantFile.requested(time, Action.COMMIT), new byte[0]);
      transaction.publish(InstantFile.inflight(time, Action.COMMIT), new byte[0]);
      transaction.complete(
          InstantFile.inflight(time, Action.COMMIT),
          new CommitMetadata(
              "BULK_INSERT",
              files,
              List.of(),
              Map.of(CommitMetadata.SCHEMA_KEY, fields.endRecord().toString())));
    }
  }
}

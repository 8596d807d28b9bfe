package dev.windrow.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.read.ScanReport;
import dev.windrow.client.settings.ClientSettings.TableType;
import dev.windrow.table.TableProperties;
import dev.windrow.table.TableVersion;
import dev.windrow.table.WindrowException;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.Scores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilteredReadTest {
  @TempDir Path folder;

  private static List<String> where(Scores scores, String filter) {
    return scores.read(Query.snapshot().where(filter));
  }

  @Test
  void logsAreMergedBeforeTheFilterWhateverTheBaseFilesBounds() {
    Scores scores =
        new Scores(folder, TableVersion.NINE, Scores.PLAIN.orderBy("ts"), TableType.MERGE_ON_READ);
    scores.upsert("1 a 5 old", "2 a 5 old", "3 a 5 old", "4 a 5 old");
    scores.upsert("1 a 9 zed", "2 a 1 late", "3 a 6 gone");

    assertThat(where(scores, "note = 'zed'")).containsExactly("1 a 9 zed");
    assertThat(where(scores, "note = 'old'")).containsExactlyInAnyOrder("2 a 5 old", "4 a 5 old");
    assertThat(where(scores, "note = 'late' or id = '3'")).isEmpty();
    assertThat(where(scores, "_hoodie_record_key in ('1', '2', '3')"))
        .containsExactlyInAnyOrder("1 a 9 zed", "2 a 5 old");
    assertThat(scores.client().read(Query.snapshot()).count()).isEqualTo(3);
    assertThat(scores.client().read(Query.snapshot().readOptimized()).count()).isEqualTo(4);
    assertThat(
            scores
                .client()
                .read(Query.snapshot().select("id").where("ts > 5").where("note > 'a'"))
                .count())
        .isOne();
  }

  @Test
  void aCountReadsOnlyFootersAndASkippedPartitionNotEvenThose() throws IOException {
    Scores scores = new Scores(folder);
    scores.upsert("1 a 1 x", "2 a 1 x", "3 b 1 x");
    Path file =
        folder.resolve(
            scores.table.files().stream()
                .filter(path -> path.matches("city=a/.*parquet"))
                .findFirst()
                .orElseThrow());
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, 4, 400, (byte) -1);
    Files.write(file, bytes);

    assertThat(scores.client().read(Query.snapshot()).count()).isEqualTo(3);
    assertThatThrownBy(() -> scores.read(Query.snapshot().withMetaColumns()))
        .hasMessageContaining("damaged");
    Files.delete(file);
    assertThat(where(scores, "city > 'a'")).containsExactly("3 b 1 x");
    assertThatThrownBy(() -> where(scores, "city >= 'a'")).hasMessageContaining("absent or old");
  }

  @Test
  void aPathIsNotTrustedUnderAnUnknownKeyGeneratorOrAGlobalIndex() throws IOException {
    Scores scores = new Scores(folder);
    scores.upsert("1 a 1 x", "2 b 1 x");
    Supplier<Long> skipped = () -> reportOf(scores, "city = 'a'").partitions().skipped();

    assertThat(skipped.get()).isOne();
    scores.table.set("hoodie.index.type", "GLOBAL_BLOOM");
    assertThat(skipped.get()).isZero();
    scores.table.set("hoodie.index.type", "BLOOM");
    Path properties = folder.resolve(TableProperties.PATH);
    Files.write(
        properties,
        Files.readAllLines(properties).stream()
            .filter(line -> !line.contains("keygenerator"))
            .toList());
    assertThat(skipped.get()).as("the stored rows show the generator").isOne();
    scores.declare("hoodie.table.keygenerator.class=example.Own");
    assertThat(skipped.get()).isZero();
    assertThat(reportOf(scores, "city = 'a'").files().skipped()).isOne();
    assertThat(reportOf(scores, "id = '1'").probedFiles().total()).isZero();
  }

  @Test
  void bucketsAreSkippedOnlyByACountThatTheirKeysBearOut() throws IOException {
    Scores scores = new Scores(folder);
    scores.table.set("hoodie.index.type", "BUCKET").set("hoodie.bucket.index.num.buckets", "3");
    scores.upsert(IntStream.range(0, 90).mapToObj(id -> id + " a 1 x").toArray(String[]::new));

    assertThat(reportOf(scores, "id = '7'").buckets()).isEqualTo(new ScanReport.Share(2, 3));
    scores.table.set("hoodie.bucket.index.num.buckets", "2");
    assertThat(reportOf(scores, "id = '7'").buckets()).isEqualTo(new ScanReport.Share(2, 3));
    scores.table.set("hoodie.bucket.index.num.buckets", "6");
    for (int id = 0; id < 6; id++) {
      assertThat(where(scores, "id = '%d'".formatted(id))).containsExactly(id + " a 1 x");
    }
    scores.declare(
        "hoodie.record.merge.mode=CUSTOM", "hoodie.compaction.payload.class=example.Own");
    assertThat(where(scores, "id = '7'")).containsExactly("7 a 1 x");
  }

  @Test
  void aKeyOfSeveralColumnsSkipsBucketsOnlyIfTheHashedOnesAreNamed() {
    Scores scores = new Scores(folder, TableVersion.NINE, TableSpec.of(Scores.SCHEMA, "id", "ts"));
    scores.table.set("hoodie.index.type", "BUCKET").set("hoodie.bucket.index.num.buckets", "2");
    scores.upsert(IntStream.range(0, 90).mapToObj(id -> id + " a 2 x").toArray(String[]::new));

    assertThat(reportOf(scores, "id = '7' and ts = 2").buckets().skipped()).isZero();
    scores.table.set("hoodie.bucket.index.hash.field", "id,ts");
    assertThat(reportOf(scores, "id = '7' and ts = 2").buckets().skipped()).isOne();
  }

  @Test
  void bucketsOfAHashRingAreSkippedToo() {
    Scores scores = new Scores(folder, TableVersion.NINE, Scores.PLAIN, TableType.MERGE_ON_READ);
    scores
        .table
        .set("hoodie.index.type", "BUCKET")
        .set("hoodie.index.bucket.engine", "CONSISTENT_HASHING")
        .set("hoodie.bucket.index.num.buckets", "3");
    scores.upsert(IntStream.range(0, 90).mapToObj(id -> id + " a 1 x").toArray(String[]::new));

    for (int id = 0; id < 6; id++) {
      assertThat(reportOf(scores, "id = '%d'".formatted(id)).buckets())
          .isEqualTo(new ScanReport.Share(2, 3));
    }
  }

  @Test
  void aDroppedPartitionColumnHasThePathsValue() throws IOException {
    Scores scores = new Scores(folder);
    scores.upsert("1 a 1 x", "2  1 x");
    assertThat(where(scores, "city = ''")).containsExactly("2  1 x");
    scores.declare("hoodie.datasource.write.drop.partition.columns=true");

    assertThat(where(scores, "city = ''")).isEmpty();
    assertThat(where(scores, "city is null")).containsExactly("2 - 1 x");
    assertThat(where(scores, "city <> 'b'")).containsExactly("1 a 1 x");
  }

  @Test
  void aKeyOfSeveralColumnsIsProbedOnceAllAreListed() {
    Scores scores = new Scores(folder, TableVersion.SIX, TableSpec.of(Scores.SCHEMA, "ts", "id"));
    scores.write(Operation.BULK_INSERT, "a - 1 x", "c - 3 x");
    scores.write(Operation.BULK_INSERT, "b - 2 x");

    assertThat(where(scores, "id in ('b', 'z') and (ts = 2.0 or ts = '9')"))
        .containsExactly("b - 2 x");
    assertThat(reportOf(scores, "id = 'b' and ts = 2").probedFiles().skipped()).isOne();
    assertThat(reportOf(scores, "id = 'b'").probedFiles().total()).isZero();
  }

  @Test
  void aLimitedReadHasNoCheckpointAndNoReadPassesAPendingRestore() {
    Scores scores = new Scores(folder);
    String commit = scores.upsert("1 a 1 x", "2 b 1 x").instant();
    Scan limited = scores.client().read(Query.changesSince("0").limit(1));

    assertThat(Scores.texts(limited)).hasSize(1);
    assertThatThrownBy(limited::checkpoint).hasMessageContaining("limit has no checkpoint");
    assertThat(scores.read(Query.snapshot().limit(0))).isEmpty();
    scores.table.put(
        InstantFile.requested(new InstantTime("" + (Long.parseLong(commit) + 1)), Action.RESTORE));
    for (Query query : List.of(Query.snapshot(), Query.asOf(commit), Query.changesSince("0"))) {
      assertThatThrownBy(() -> scores.client().read(query))
          .hasMessageContainingAll("restore", "pending");
    }
  }

  @Test
  void aFailedExportLeavesNoFile(@TempDir Path outside) {
    Scores scores = new Scores(folder);
    scores.upsert("1 a 1 x");
    String target = outside.resolve("rows.parquet").toString();
    Scan failing =
        scores
            .client(
                (verb, path, hasLanded) -> {
                  if (verb.equals("move")) {
                    throw new WindrowException("Cut short.");
                  }
                })
            .read(Query.snapshot());

    assertThatThrownBy(() -> failing.writeParquet(target)).hasMessage("Cut short.");
    assertThat(outside).isEmptyDirectory();
    assertThat(scores.client().read(Query.snapshot()).writeParquet(target)).isOne();
  }

  private static ScanReport reportOf(Scores scores, String filter) {
    Scan scan = scores.client().read(Query.snapshot().where(filter));
    assertThat(scan.count()).isOne();
    return scan.report().orElseThrow();
  }
}

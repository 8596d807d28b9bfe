package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Query;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.services.clustering.BucketResize;
import dev.windrow.services.health.Doctor;
import dev.windrow.table.TableVersion;
import dev.windrow.table.bucket.HashRing;
import dev.windrow.table.bucket.RingFiles;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The services on tables with buckets. */
class BucketsTest {
  private static final String PREFIX = "hoodie.bucket.index.";

  @TempDir Path folder;
  private Scores scores;

  private void start(TableVersion version, String engine, int count) {
    scores =
        new ServedScores(folder, version, Scores.PLAIN, ClientSettings.TableType.MERGE_ON_READ);
    scores
        .table
        .set("hoodie.index.type", "BUCKET")
        .set("hoodie.index.bucket.engine", engine)
        .set(PREFIX + "num.buckets", Integer.toString(count));
    scores.upsert(rows("first"));
  }

  private static String[] rows(String note) {
    return IntStream.range(0, 60)
        .mapToObj(id -> "%d a %d %s".formatted(id, 100 - id, note))
        .toArray(String[]::new);
  }

  private void splitUpTo(int count) {
    scores
        .table
        .set(PREFIX + "max.num.buckets", Integer.toString(count))
        .set(PREFIX + "split.threshold", "0.000001")
        .set(PREFIX + "merge.threshold", "0");
  }

  private List<String> fileIds() {
    return scores.table.slices().stream().map(slice -> slice.group().fileId()).toList();
  }

  /** A key that is looked for in the wrong bucket would be doubled by this upsert. */
  private void assertRingFitsFiles(int buckets) {
    HashRing ring =
        new RingFiles(scores.table.open().storage(), "city=a")
            .inForce(scores.table.timeline(), scores.table.slices())
            .orElseThrow();
    assertThat(fileIds()).hasSize(buckets).hasSameElementsAs(ring.valuesByFileId().keySet());
    scores.upsert(rows("last"));
    assertThat(scores.read()).containsExactlyInAnyOrder(rows("last"));
  }

  @Test
  void compactionSortsABucketAndKeepsItsId() {
    start(TableVersion.NINE, "SIMPLE", 1);
    scores.upsert(rows("second"));
    List<String> before = fileIds();
    scores.table.set("windrow.compaction.sort.columns", "ts");

    Compactions.compact(scores.table);

    assertThat(fileIds()).isEqualTo(before);
    assertThat(scores.read(Query.snapshot().readOptimized()))
        .containsExactlyElementsOf(
            IntStream.range(0, 60).mapToObj(row -> rows("second")[59 - row]).toList());
  }

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void bucketsAreSplitAndMergedAgain(TableVersion version) {
    start(version, "CONSISTENT_HASHING", 2);
    scores.upsert(rows("logged"));
    splitUpTo(4);

    Compactions.run(scores.table, new BucketResize());

    assertThat(scores.read()).containsExactlyInAnyOrder(rows("logged"));
    assertRingFitsFiles(4);
    scores.table.set(PREFIX + "split.threshold", "3").set(PREFIX + "merge.threshold", "1");

    Compactions.run(scores.table, new BucketResize());

    assertRingFitsFiles(2);
  }

  @Test
  void bucketThatAWriterTouchesKeepsItsNodeWhileTheOtherIsSplit() {
    start(TableVersion.NINE, "CONSISTENT_HASHING", 2);
    splitUpTo(4);
    Compactions.execute(scores.table, Compactions.plan(scores.table, new BucketResize()));
    scores.upsert("7 a 93 touched");
    splitUpTo(3);

    Compactions.run(scores.table, new BucketResize());

    assertThat(scores.read()).hasSize(60).contains("7 a 93 touched");
    assertRingFitsFiles(3);
  }

  @Test
  void doctorNamesSkewedDoubledAndMixedBuckets() {
    scores = new ServedScores(folder);
    scores.table.set("hoodie.index.type", "BUCKET").set(PREFIX + "num.buckets", "2");
    scores.upsert(rows("first"));
    assertThat(findings()).containsExactly("simple, 2 file groups");
    List<FileSlice> slices = scores.table.slices();

    copy(slices.get(0), "00000000-1111-1111-1111-111111111111-0", 1);
    copy(slices.get(1), "abcdefab-1111-1111-1111-111111111111-0", 9);

    assertThat(findings())
        .anyMatch(text -> text.startsWith("1 file group of no bucket, such as city=a/abcdefab"))
        .anyMatch(text -> text.startsWith("1 bucket with two file groups"))
        .anyMatch(
            text -> text.startsWith("1 partition with a skewed bucket, such as city=a/abcdefab"));
  }

  /** Adds a file group of some multiple of a slice's size. Doctor does not open it. */
  private void copy(FileSlice slice, String fileId, int times) {
    scores
        .table
        .open()
        .storage()
        .createIfAbsent(
            slice.group().pathOf(BaseFile.nameOf(fileId, "0-1-1", slice.baseInstant())),
            new byte[times * (int) slice.baseBytes()]);
  }

  private List<String> findings() {
    return Doctor.examine(scores.table.open(), new InlineServices()).stream()
        .filter(finding -> finding.topic().equals("buckets"))
        .map(Doctor.Finding::text)
        .toList();
  }
}

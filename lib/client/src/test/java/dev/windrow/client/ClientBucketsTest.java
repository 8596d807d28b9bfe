package dev.windrow.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.settings.ClientSettings;
import dev.windrow.table.TableVersion;
import dev.windrow.table.bucket.BucketCounts;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The client on tables with the simple bucket index. */
class ClientBucketsTest {
  private static final String COUNT = "hoodie.bucket.index.num.buckets";

  @TempDir Path folder;

  private Scores table(ClientSettings.TableType type) {
    Scores scores = new Scores(folder, TableVersion.NINE, Scores.PLAIN, type);
    scores.table.set("hoodie.index.type", "BUCKET");
    return scores;
  }

  private static String[] rows(String city, String note) {
    return IntStream.range(0, 40)
        .mapToObj(id -> "%d %s 1 %s".formatted(id, city, note))
        .toArray(String[]::new);
  }

  private static List<String> bucketsIn(Scores scores, String city) {
    return scores.table.slices().stream()
        .filter(slice -> slice.group().partition().equals("city=" + city))
        .map(slice -> slice.group().fileId().substring(0, 8))
        .sorted()
        .toList();
  }

  private static void assertRefused(Scores scores, String... words) {
    List<String> files = scores.table.files();
    assertThatThrownBy(() -> scores.upsert("1 a 2 new")).hasMessageContainingAll(words);
    assertThat(scores.table.files()).isEqualTo(files);
  }

  @ParameterizedTest
  @EnumSource(ClientSettings.TableType.class)
  void eachKeyStaysInItsBucketWhateverTheOperation(ClientSettings.TableType type) {
    Scores scores = table(type);
    scores.table.set(COUNT, "3");

    scores.write(Operation.BULK_INSERT, rows("a", "first"));
    scores.write(Operation.INSERT, rows("a", "second"));
    scores.upsert(rows("a", "third"));

    assertThat(bucketsIn(scores, "a")).containsExactly("00000000", "00000001", "00000002");
    assertThat(scores.read()).containsExactlyInAnyOrder(rows("a", "third"));
  }

  @Test
  void writeWithoutTheCountIsRefused() {
    assertRefused(table(ClientSettings.TableType.MERGE_ON_READ), "bucket index", COUNT);
  }

  @Test
  void storedKeysShowAWrongCount() {
    Scores scores = table(ClientSettings.TableType.MERGE_ON_READ);
    scores.table.set(COUNT, "3");
    scores.upsert(rows("a", "first"));

    scores.table.set(COUNT, "4");
    assertRefused(scores, "stores the key", COUNT);
    scores.table.set(COUNT, "2");
    assertRefused(scores, "none of its partition's 2 buckets", COUNT);
  }

  @Test
  void fileGroupOfAWriterWithoutTheIndexIsRefused() {
    Scores scores = new Scores(folder);
    scores.upsert(rows("a", "first"));
    scores.table.set("hoodie.index.type", "BUCKET").set(COUNT, "3");

    assertRefused(scores, "none of its partition's 3 buckets");
  }

  @Test
  void storedCountsComeBeforeTheSettings() {
    Scores scores = table(ClientSettings.TableType.COPY_ON_WRITE);
    scores.table.set(COUNT, "7");
    String config =
        """
        {"expressions": "city=a.*,4", "defaultBucketNumber": 2, "rule": "regex"}
        """;
    scores
        .table
        .open()
        .storage()
        .createIfAbsent(
            BucketCounts.FOLDER + "/00000000000000000.hashing_config", config.getBytes(UTF_8));

    scores.upsert(rows("a", "first"));
    scores.upsert(rows("b", "first"));

    assertThat(bucketsIn(scores, "a")).hasSize(4);
    assertThat(bucketsIn(scores, "b")).hasSize(2);
  }
}

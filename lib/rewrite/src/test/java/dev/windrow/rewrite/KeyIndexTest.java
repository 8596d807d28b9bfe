package dev.windrow.rewrite;

import static dev.windrow.rewrite.Workbench.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.util.bloom.BloomFilter;
import org.apache.hadoop.util.bloom.DynamicBloomFilter;
import org.apache.hadoop.util.bloom.Filter;
import org.apache.hadoop.util.bloom.Key;
import org.apache.hadoop.util.hash.Hash;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hudi's filters are Hadoop's, with a bound on their rows, so Hadoop's classes can judge them. */
class KeyIndexTest {
  private static final String FILTER = "org.apache.hudi.bloomfilter";

  private Workbench bench;

  @BeforeEach
  void makeBench(@TempDir Path folder) {
    bench = new Workbench(folder);
  }

  @ParameterizedTest
  @CsvSource({"1000,43133", "1520,65562", "60000,2587966"})
  void aDynamicFilterHasTheBitsThatHadoopSets(int entries, int bits) throws IOException {
    List<String> keys = randomKeys(2500);
    bench.settings.put("hoodie.index.bloom.num_entries", Integer.toString(entries));

    assertThat(footerFor(keys))
        .containsEntry("hoodie_bloom_filter_type_code", "DYNAMIC_V0")
        .containsEntry(
            FILTER, serialized(new DynamicBloomFilter(bits, 30, Hash.MURMUR_HASH, entries), keys));
  }

  @Test
  void aSimpleFilterHasNoTypeCode() throws IOException {
    List<String> keys = randomKeys(300);
    bench.settings.putAll(
        Map.of(
            "hoodie.index.bloom.num_entries", "1000", "hoodie.bloom.index.filter.type", "SIMPLE"));

    assertThat(footerFor(keys))
        .doesNotContainKey("hoodie_bloom_filter_type_code")
        .containsEntry(FILTER, serialized(new BloomFilter(43_133, 30, Hash.MURMUR_HASH), keys));
  }

  @Test
  void aFilterPastItsMaximumStopsGrowingAndStillKnowsEveryKey() throws IOException {
    List<String> keys = randomKeys(3000);
    bench.settings.putAll(
        Map.of(
            "hoodie.index.bloom.num_entries",
            "600",
            "hoodie.bloom.index.filter.dynamic.max.entries",
            "1000",
            "hoodie.parquet.block.size",
            "8KiB"));

    byte[] bytes = Base64.getDecoder().decode(footerFor(keys).get(FILTER));
    Filter filter = new DynamicBloomFilter();
    filter.readFields(new DataInputStream(new ByteArrayInputStream(bytes)));

    assertThat(ByteBuffer.wrap(bytes).getInt(21)).as("rows").isEqualTo(2);
    assertThat(keys).allMatch(key -> filter.membershipTest(new Key(key.getBytes(UTF_8))));
    assertThat(filter.membershipTest(new Key("absent".getBytes(UTF_8)))).isFalse();
  }

  @Test
  void theKeyRangeIsInTheOrderOfJavaStrings() {
    assertThat(footerFor(List.of("98", "😀", "\uFFFD", "198", "é")))
        .containsEntry("hoodie_min_record_key", "198")
        .containsEntry("hoodie_max_record_key", "\uFFFD");
  }

  @Test
  void aTableWithoutMetaFieldsGetsNoFilterOrRange() {
    bench.populatesMetaFields = false;

    assertThat(footerFor(List.of("a"))).isEmpty();
  }

  private Map<String, String> footerFor(List<String> keys) {
    bench.addRows(
        "optional binary _hoodie_record_key (STRING); required int32 n;",
        keys.size(),
        (row, i) -> row.append("_hoodie_record_key", keys.get(i)).append("n", i));
    return Judge.footerEntries(bench.rewriteToOne(table("n", "'int'")));
  }

  private static List<String> randomKeys(int count) {
    Random random = new Random(1);
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                i
                    + "k".repeat(random.nextInt(i % 50 == 0 ? 400 : 5))
                    + "é".repeat(random.nextInt(3)))
        .toList();
  }

  private static String serialized(Filter filter, List<String> keys) throws IOException {
    keys.forEach(key -> filter.add(new Key(key.getBytes(UTF_8))));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    filter.write(new DataOutputStream(bytes));
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }
}

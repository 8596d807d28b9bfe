package dev.windrow.rewrite;

import static dev.windrow.rewrite.Workbench.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.util.bloom.DynamicBloomFilter;
import org.apache.hadoop.util.bloom.Filter;
import org.apache.hadoop.util.bloom.Key;
import org.apache.hadoop.util.hash.Hash;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each input's filter also holds a key that no row has, which only a join carries over. Its stated
 * key range is too narrow.
 */
class JoinedKeysTest {
  private static final String FILTER = "org.apache.hudi.bloomfilter";
  private static final String MARK = "in no row";
  private static final int BITS = 43_133;

  private final List<String> keys = new ArrayList<>();
  private Workbench bench;

  @BeforeEach
  void makeBench(@TempDir Path folder) {
    bench = new Workbench(folder);
    bench.settings.put("hoodie.index.bloom.num_entries", "1000");
    bench.settings.put("hoodie.bloom.index.filter.dynamic.max.entries", "2000");
  }

  @ParameterizedTest
  @CsvSource({"3,300,false", "4,450,true", "12,1200,false"})
  void filtersOfTheOutputsShapeAreJoined(int files, int rows, boolean sorts) throws IOException {
    IntStream.range(0, files).forEach(file -> addInput(rows, BITS, entries -> {}));

    Map<String, String> footer =
        Judge.footerEntries(
            sorts
                ? bench.rewriteToOne(table("n", "'int'"), "n")
                : bench.rewriteToOne(table("n", "'int'")));

    assertThat(keys).allMatch(filterIn(footer));
    assertThat(MARK).matches(filterIn(footer));
    assertThat(footer)
        .containsEntry("hoodie_min_record_key", Collections.min(keys))
        .containsEntry("hoodie_max_record_key", Collections.max(keys));
    if (keys.size() <= 2000) {
      assertThat(IntStream.range(0, 10_000).mapToObj(absent -> "absent" + absent))
          .noneMatch(filterIn(footer));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"shape", "empty", "damaged", "missing", "left out", "uneven"})
  void keysAreHashedIfAnInputDoesNotFit(String fault) throws IOException {
    addInput(fault.equals("uneven") ? 600 : 300, BITS, entries -> {});
    addInput(fault.equals("uneven") ? 600 : 300, BITS, entries -> {});
    addInput(
        fault.equals("uneven") ? 600 : 300,
        fault.equals("shape") ? BITS + 1 : BITS,
        entries -> {
          switch (fault) {
            case "empty" -> entries.put(FILTER, serialized(BITS, List.of()));
            case "damaged" -> entries.put(FILTER, entries.get(FILTER).substring(4));
            case "missing" -> entries.remove(FILTER);

            default -> {}
          }
        });
    if (fault.equals("left out")) {
      bench.inputs.set(
          0, new InputFile(bench.inputs.get(0).path(), 0, BitSet.valueOf(new long[] {1})));
      keys.remove(0);
    }

    Predicate<String> filter =
        filterIn(Judge.footerEntries(bench.rewriteToOne(table("n", "'int'"))));

    assertThat(keys).allMatch(filter);
    assertThat(MARK).matches(filter.negate());
  }

  private void addInput(int rows, int bits, Consumer<Map<String, String>> change) {
    List<String> own =
        IntStream.range(keys.size(), keys.size() + rows)
            .mapToObj(key -> "a key of a usual length " + key)
            .toList();
    keys.addAll(own);
    Map<String, String> entries =
        new HashMap<>(
            Map.of(
                FILTER,
                serialized(bits, Stream.concat(own.stream(), Stream.of(MARK)).toList()),
                "hoodie_bloom_filter_type_code",
                "DYNAMIC_V0",
                "hoodie_min_record_key",
                Collections.min(own),
                "hoodie_max_record_key",
                Collections.min(own)));
    change.accept(entries);
    bench.writerOptions = options -> options.withExtraMetaData(entries);
    bench.addRows(
        "optional binary _hoodie_record_key (STRING); required int32 n;",
        rows,
        (row, i) -> row.append("_hoodie_record_key", own.get(i)).append("n", -i));
  }

  private static String serialized(int bits, List<String> keys) {
    Filter filter = new DynamicBloomFilter(bits, 30, Hash.MURMUR_HASH, 1000);
    keys.forEach(key -> filter.add(new Key(key.getBytes(UTF_8))));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      filter.write(new DataOutputStream(bytes));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  private static Predicate<String> filterIn(Map<String, String> footer) throws IOException {
    Filter filter = new DynamicBloomFilter();
    filter.readFields(
        new DataInputStream(
            new ByteArrayInputStream(Base64.getDecoder().decode(footer.get(FILTER)))));
    return key -> filter.membershipTest(new Key(key.getBytes(UTF_8)));
  }
}

package dev.windrow.rewrite.sort;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PairSorterTest {

  @ParameterizedTest
  @ValueSource(longs = {1, 2_000, 300_000, 1L << 30})
  void sortsStablyInAnyMemoryAndCanBeReadTwice(long memory, @TempDir Path folder) {
    Random random = new Random(memory);
    List<String> added =
        IntStream.range(0, 3_000)
            .mapToObj(
                n ->
                    "%c %d%s"
                        .formatted('a' + random.nextInt(20), n, ".".repeat(n == 7 ? 200_000 : 40)))
            .toList();

    try (PairSorter sorter = new PairSorter(memory, folder)) {
      added.forEach(text -> sorter.add(text.substring(0, 1).getBytes(UTF_8), text.getBytes(UTF_8)));

      for (int pass = 0; pass < 2; pass++) {
        assertThat(sorter)
            .extracting(pair -> new String(pair.value(), UTF_8))
            .isEqualTo(
                added.stream().sorted(Comparator.comparing(text -> text.charAt(0))).toList());
      }
    }
    assertThat(folder).isEmptyDirectory();
  }
}

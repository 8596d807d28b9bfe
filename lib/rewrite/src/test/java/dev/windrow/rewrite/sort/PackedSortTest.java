package dev.windrow.rewrite.sort;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackedSortTest {
  @ParameterizedTest
  @CsvSource({"100,40", "5000,40", "5000,3", "5000,0"})
  void aRangeIsSortedAndTheRestIsLeft(int rows, int keyBits) {
    Random random = new Random(1);
    long[] packed =
        LongStream.range(0, rows).map(row -> random.nextLong(1L << keyBits) << 23 | row).toArray();
    long[] expected = packed.clone();
    Arrays.sort(expected, 7, rows - 7);

    PackedSort.sort(packed, 7, rows - 7, 23);

    assertThat(packed).isEqualTo(expected);
  }
}

package dev.windrow.rewrite.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.rewrite.column.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PageCompressorTest {
  @ParameterizedTest
  @ValueSource(strings = {"keys", "doubles", "counters"})
  void zstdPagesComeBackAndAreAboutAsSmallAsAtTheDefaultLevel(String kind) throws IOException {
    Random random = new Random(1);
    PageCompressor compressor = new PageCompressor(Codec.ZSTD);
    long chosen = 0;
    long usual = 0;
    for (int turn = 0; turn < 8; turn++) {
      Bytes page = new Bytes();
      for (int row = 0; row < 20_000; row++) {
        byte[] value =
            switch (kind) {
              case "keys" -> Long.toHexString(random.nextLong()).getBytes(UTF_8);
              case "doubles" ->
                  ByteBuffer.allocate(8).putDouble(37 + random.nextInt(1_000_000) / 1e6).array();
              default -> ("20240101_3_" + random.nextInt(100_000)).getBytes(UTF_8);
            };
        page.add(value, 0, value.length);
      }

      byte[] compressed = compressor.compress(page);

      Bytes back = new Bytes();
      Codec.ZSTD.decompress(compressed, 0, compressed.length, back, page.size);
      assertThat(back.toArray()).isEqualTo(page.toArray());
      Codec.ZSTD.compress(page, back);
      chosen += compressed.length;
      usual += back.size;
    }
    assertThat((double) chosen / usual).isLessThan(1.04);
  }
}

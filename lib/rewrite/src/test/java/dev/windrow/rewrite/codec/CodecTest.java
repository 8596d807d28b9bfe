package dev.windrow.rewrite.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.windrow.rewrite.column.Bytes;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CodecTest {
  private final Bytes page = new Bytes();

  @BeforeEach
  void fillPage() {
    new Random(1).ints(100_000, 0, 1000).forEach(page::addInt);
  }

  @ParameterizedTest
  @EnumSource
  void restoresAPageAndRefusesAnotherSize(Codec codec) throws IOException {
    Bytes packed = new Bytes();
    Bytes restored = new Bytes();

    codec.compress(page, packed);
    codec.decompress(packed.array, 0, packed.size, restored, page.size);

    assertThat(restored.toArray()).isEqualTo(page.toArray());
    assertThatThrownBy(
            () -> codec.decompress(packed.array, 0, packed.size, new Bytes(), page.size + 1))
        .isInstanceOf(IOException.class);
  }

  @Test
  void bothGzipsReadEachOthersMembersInARow() throws IOException {
    assumeTrue(Gzip.FASTEST == Gzip.LIBDEFLATE);
    Bytes members = new Bytes();
    for (Gzip gzip : Gzip.values()) {
      byte[] packed = new byte[2 * page.size];
      members.add(packed, 0, gzip.compress(page.array, page.size, packed));
    }

    for (Gzip gzip : Gzip.values()) {
      byte[] restored = new byte[2 * page.size];
      assertThat(gzip.decompress(members.array, 0, members.size, restored, 0, restored.length))
          .isEqualTo(restored.length);
      assertThat(Arrays.copyOf(restored, page.size)).isEqualTo(page.toArray());
      assertThat(Arrays.copyOfRange(restored, page.size, restored.length))
          .isEqualTo(page.toArray());
    }
  }
}

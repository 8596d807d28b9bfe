package dev.windrow.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlatformTest {

  @Test
  void noRandomIdLooksLikeThatOfABucket() {
    assertThat(Stream.generate(Platform.system()::randomUuid).limit(40_000).map(UUID::toString))
        .noneMatch(id -> id.startsWith("000"));
  }
}

package dev.windrow.table.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.codec.Json;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

class ReplaceRequestTest {
  @Test
  void aStoredDropOfTheFirstFormatIsWindrowsAndNoClustering() throws IOException {
    try (InputStream sample =
        ReplaceRequestTest.class.getResourceAsStream("drop-1.replacecommit.requested")) {
      byte[] bytes = sample.readAllBytes();

      assertThat(ReplaceRequest.ownOperation(bytes)).contains("DELETE_PARTITION");
      assertThat(ClusteringCodec.decode(bytes)).isEmpty();
    }
  }

  @Test
  void hudisDropIsNotWindrows() {
    byte[] hudis =
        TimelineRecords.SCHEMAS.write(
            "HoodieRequestedReplaceMetadata",
            Json.object().put("operationType", "DELETE_PARTITION"));

    assertThat(ReplaceRequest.ownOperation(hudis)).isEmpty();
    assertThat(ReplaceRequest.ownOperation(new byte[0])).isEmpty();
  }
}

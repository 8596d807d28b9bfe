package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Query;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.table.TableProperties;
import dev.windrow.table.TableVersion;
import dev.windrow.testkit.Scores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Upserts, reads and compaction share each payload's rule. Real Hudi judges it in interop. */
class PayloadsTest {
  private static final String PAYLOAD =
      "hoodie.record.merge.mode=CUSTOM"
          + " hoodie.compaction.payload.class=org.apache.hudi.common.model.";
  private static final String PARTIAL = "hoodie.table.partial.update.mode=";
  private static final String PROPERTY = "hoodie.record.merge.property.hoodie.";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "EIGHT|" + PAYLOAD + "PartialUpdateAvroPayload|5 old;6 -|6 old",
        "EIGHT|" + PAYLOAD + "PartialUpdateAvroPayload|5 -;4 late|5 late",
        "EIGHT|" + PAYLOAD + "OverwriteNonDefaultsWithLatestAvroPayload|5 old;4 -|4 old",
        "NINE|" + PARTIAL + "IGNORE_DEFAULTS|5 old;6 -;7 -|7 old",
        "NINE|"
            + PARTIAL
            + "FILL_UNAVAILABLE "
            + PROPERTY
            + "write.partial.update.unavailable.value=same|5 old;6 same|6 old",
        "NINE|"
            + PARTIAL
            + "FILL_UNAVAILABLE "
            + PROPERTY
            + "write.partial.update.unavailable.value=same|5 old;6 -|6 -",
        "NINE|"
            + PROPERTY
            + "payload.delete.field=note "
            + PROPERTY
            + "payload.delete.marker=D|5 old;6 D|''",
        "NINE|"
            + PROPERTY
            + "payload.delete.field=note "
            + PROPERTY
            + "payload.delete.marker=D|5 old;4 D|5 old"
      })
  void bothTableTypesEndWithTheSameRow(
      TableVersion version, String properties, String history, String last) throws IOException {
    String[] expected =
        last.isEmpty() ? new String[] {"2 a 1 other"} : new String[] {"1 a " + last, "2 a 1 other"};
    for (ClientSettings.TableType type : ClientSettings.TableType.values()) {
      Path root = folder.resolve(type.name());
      Scores scores = new ServedScores(root, version, Scores.PLAIN.orderBy("ts"), type);
      Files.writeString(
          root.resolve(TableProperties.PATH),
          properties.replace(' ', '\n') + "\n",
          StandardOpenOption.APPEND);
      scores.upsert("2 a 1 other");

      for (String change : history.split(";", -1)) {
        scores.upsert("1 a " + change);
      }

      assertThat(scores.read()).as("%s", type).containsExactlyInAnyOrder(expected);
      if (type == ClientSettings.TableType.MERGE_ON_READ) {
        Compactions.compact(scores.table);
        assertThat(scores.read(Query.snapshot().readOptimized()))
            .containsExactlyInAnyOrder(expected);
      }
    }
  }
}

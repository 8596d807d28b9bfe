package dev.windrow.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.TableProperties;
import dev.windrow.table.TableVersion;
import dev.windrow.table.WindrowException;
import dev.windrow.testkit.Scores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Partitions of Hudi's timestamp key generator. */
class ClientTimePartitionsTest {
  @TempDir Path folder;

  private Scores table(String column, String settings) throws IOException {
    Scores scores =
        new Scores(
            folder, TableVersion.NINE, TableSpec.of(Scores.SCHEMA, "id").partitionBy(column));
    Files.writeString(
        folder.resolve(TableProperties.PATH),
        "hoodie.table.keygenerator.type=TIMESTAMP\n",
        StandardOpenOption.APPEND);
    for (String setting : settings.split(" ", -1)) {
      String[] pair = setting.split("=", 2);
      scores.table.set("hoodie.keygen.timebased." + pair[0], pair[1]);
    }
    return scores;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ts|timestamp.type=EPOCHMILLISECONDS timezone=GMT+8:00|1 a 1578283932000"
            + " x|ts=2020-01-06T12",
        "ts|timestamp.type=UNIX_TIMESTAMP timezone=UTC|1 a 1578283932 x|ts=2020-01-06T04",
        "ts|timestamp.type=SCALAR timestamp.scalar.time.unit=DAYS timezone=UTC|1 a 20000"
            + " x|ts=2024-10-04T00",
        "ts|timestamp.type=EPOCHMILLISECONDS timezone=UTC|1 a - x|ts=1970-01-01T00",
        "note|timestamp.type=DATE_STRING input.dateformat=yyyy-MM-dd,yyyyMMddHH input.timezone=UTC"
            + " output.timezone=America/New_York|1 a 1 2020040113|note=2020-04-01T09"
      })
  void timeBecomesAFolder(String column, String settings, String row, String partition)
      throws IOException {
    Scores scores = table(column, settings + " output.dateformat=yyyy-MM-dd'T'HH");

    scores.upsert(row);

    assertThat(scores.table.slices())
        .extracting(slice -> slice.group().partition())
        .containsExactly(partition);
    assertThat(scores.read()).containsExactly(row);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ts|output.dateformat=yyyy timezone=UTC|timestamp.type",
        "ts|timestamp.type=UNIX_TIMESTAMP output.dateformat=yyyy|timezone",
        "ts|timestamp.type=UNIX_TIMESTAMP timezone=UTC output.dateformat=qq|no pattern of"
            + " Joda-Time's",
        "ts|timestamp.type=DATE_STRING|does not fit the type",
        "note|timestamp.type=DATE_STRING input.dateformat=yyyy output.dateformat=yyyy|soon"
      })
  void whatGivesNoTimeIsNamed(String column, String settings, String cause) throws IOException {
    Scores scores = table(column, settings);

    assertThatThrownBy(() -> scores.upsert("1 a 5 soon"))
        .isInstanceOf(WindrowException.class)
        .hasMessageContaining(cause);
    assertThat(scores.read()).isEmpty();
  }
}

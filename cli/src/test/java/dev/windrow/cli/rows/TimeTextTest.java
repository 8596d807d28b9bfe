package dev.windrow.cli.rows;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Random;
import org.apache.avro.LogicalType;
import org.apache.avro.Schema;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeTextTest {
  @ParameterizedTest
  @CsvSource({
    "timestamp-millis,MILLIS,SSSSSS'Z'",
    "local-timestamp-micros,MICROS,SSSSSS",
    "timestamp-nanos,NANOS,SSSSSSSSS'Z'"
  })
  void aTimestampIsWhatTheJdkFormats(String label, ChronoUnit unit, String fraction) {
    TimeText text =
        TimeText.of(new LogicalType(label).addToSchema(Schema.create(Schema.Type.LONG)))
            .orElseThrow();
    DateTimeFormatter formatter =
        DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss." + fraction, Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    Random random = new Random(1);

    for (int draw = 0; draw < 2000; draw++) {
      long number = random.nextLong() >> random.nextInt(Long.SIZE);
      assertThat(text.format(number)).isEqualTo(formatter.format(Instant.EPOCH.plus(number, unit)));
    }
  }
}

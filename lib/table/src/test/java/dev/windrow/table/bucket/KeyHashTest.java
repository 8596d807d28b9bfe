package dev.windrow.table.bucket;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected values are those of Hudi 0.15.0 and 1.2.0. */
class KeyHashTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "42|id|157|157",
        "trip-7|id|174|174",
        "id:42,city:oslo|id,city|106|106",
        "id:42,city:oslo|city,id|106|106",
        "id:42,city:oslo|id|157|157",
        "id:__null__,city:oslo|id,city|40|40",
        "id:42|id|157|92",
        "2024-01-01 10:00:00|ts|1|158",
        "id:a,b,city:oslo|id,city|197|49"
      })
  void keyHasItsReleasesBucket(String key, String fields, int older, int newer) {
    NumberedBuckets buckets = new NumberedBuckets(256);
    List<String> names = List.of(fields.split(",", -1));

    assertThat(buckets.bucketOfKey(key, new KeyHash(KeyParser.AT_COMMAS, names)))
        .isEqualTo("%08d", older);
    assertThat(buckets.bucketOfKey(key, new KeyHash(KeyParser.AT_NAMES, names)))
        .isEqualTo("%08d", newer);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"42|425741723", "id:42,city:oslo|1168832299"})
  void keyHasHudisPlaceOnARing(String key, int place) {
    for (KeyParser parser : KeyParser.values()) {
      assertThat(new KeyHash(parser, List.of("id", "city")).onRing(key)).isEqualTo(place);
    }
  }
}

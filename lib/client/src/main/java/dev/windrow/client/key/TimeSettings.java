package dev.windrow.client.key;

import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** The settings of Hudi's timestamp key generator, which a table's properties may hold as well. */
public final class TimeSettings {
  private static final String PREFIX = "hoodie.keygen.timebased.";
  private static final String OLDER_PREFIX = "hoodie.deltastreamer.keygen.timebased.";

  /** What a partition column's values mean. */
  enum Type {
    UNIX_TIMESTAMP,
    EPOCHMILLISECONDS,
    EPOCHMICROSECONDS,
    SCALAR,
    DATE_STRING,
    MIXED
  }

  static final Setting<Optional<Type>> TYPE =
      Setting.choice(
              PREFIX + "timestamp.type",
              Type.class,
              "",
              "Under a timestamp key generator, what the partition column holds: UNIX_TIMESTAMP,"
                  + " EPOCHMILLISECONDS, EPOCHMICROSECONDS, SCALAR, DATE_STRING or MIXED.")
          .optional();
  static final Setting<TimeUnit> UNIT =
      Setting.choice(
          PREFIX + "timestamp.scalar.time.unit",
          TimeUnit.class,
          "SECONDS",
          "The unit of a SCALAR. A date column needs DAYS.");
  static final Setting<String> INPUT_PATTERNS =
      Setting.text(PREFIX + "input.dateformat", "", "The Joda-Time patterns of a DATE_STRING.");
  static final Setting<String> PATTERN_DELIMITER =
      Setting.text(
          PREFIX + "input.dateformat.list.delimiter.regex", ",", "What separates those patterns.");
  static final Setting<String> OUTPUT_PATTERN =
      Setting.text(
          PREFIX + "output.dateformat", "", "The Joda-Time pattern of the partition path.");
  static final Setting<String> ZONE =
      Setting.text(PREFIX + "timezone", "", "The zone of both the input and the path.");
  static final Setting<String> INPUT_ZONE =
      Setting.text(PREFIX + "input.timezone", "", "The zone of a DATE_STRING without an offset.");
  static final Setting<String> OUTPUT_ZONE =
      Setting.text(PREFIX + "output.timezone", "", "The zone of the partition path.");
  static final Setting<List<String>> TYPED_FIELDS =
      Setting.list(
          "hoodie.datasource.write.partitionpath.field",
          "",
          "Under the custom key generator, the partition columns as city:SIMPLE,ts:TIMESTAMP, if"
              + " the table does not record their types.");

  public static final List<Setting<?>> ALL =
      List.of(
          TYPE,
          UNIT,
          INPUT_PATTERNS,
          PATTERN_DELIMITER,
          OUTPUT_PATTERN,
          ZONE,
          INPUT_ZONE,
          OUTPUT_ZONE,
          TYPED_FIELDS);

  private final Function<Setting<?>, Optional<String>> texts;
  private final Optional<ZoneId> writersZone;
  private final Function<String, WindrowException> refusal;

  private TimeSettings(
      Function<Setting<?>, Optional<String>> texts,
      Optional<ZoneId> writersZone,
      Function<String, WindrowException> refusal) {
    this.texts = texts;
    this.writersZone = writersZone;
    this.refusal = refusal;
  }

  /** The table's properties come first, then the settings, each under either of Hudi's prefixes. */
  static TimeSettings ofKeyGenerator(Table table) {
    return new TimeSettings(
        setting -> {
          List<String> keys = List.of(setting.key(), setting.key().replace(PREFIX, OLDER_PREFIX));
          return Stream.concat(
                  keys.stream().map(table.properties()::get),
                  keys.stream().map(table.settings()::given))
              .flatMap(Optional::stream)
              .findFirst();
        },
        table
            .settings()
            .given(TableSettings.WRITER_ZONE.key())
            .map(given -> table.settings().get(TableSettings.WRITER_ZONE)),
        reason -> KeyScheme.refusal(table, reason));
  }

  /** Only what the table records counts, so that all its writers agree. */
  static TimeSettings ofDerivedColumn(
      Map<String, String> recorded, Function<String, WindrowException> refusal) {
    return new TimeSettings(
        setting -> Optional.ofNullable(recorded.get(setting.key())), Optional.empty(), refusal);
  }

  <T> T get(Setting<T> setting) {
    return Settings.of(
            texts.apply(setting).map(text -> Map.of(setting.key(), text)).orElse(Map.of()))
        .get(setting);
  }

  /** The zone of the writers' JVMs, if the operator has named it. */
  Optional<ZoneId> writersZone() {
    return writersZone;
  }

  WindrowException refusal(String reason) {
    return refusal.apply(reason);
  }
}

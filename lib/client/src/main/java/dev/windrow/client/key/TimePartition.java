package dev.windrow.client.key;

import dev.windrow.rewrite.batch.IndexedColumn;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Setting;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;
import org.joda.time.format.DateTimeFormatterBuilder;
import org.joda.time.format.DateTimeParser;
import org.jspecify.annotations.Nullable;

/** Makes a partition's folder from a time, as Hudi's timestamp key generator does. */
public final class TimePartition {
  /** Hudi takes a null for this number in the input's unit. */
  private static final long NULL_TIME = 1;

  private final FieldText field;
  private final boolean isInteger;
  private final Optional<DateTimeFormatter> input;
  private final DateTimeFormatter output;
  private final TimeUnit unit;
  private final boolean keepsOffsets;
  private final String ofNull;
  private final boolean printsFractions;
  private @Nullable Printed last;

  private record Printed(long tick, String folder) {}

  /** Refuses settings that are missing, malformed, or unfit for the column. */
  TimePartition(TimeSettings settings, FieldText field) {

    TimeSettings.Type type =
        settings.get(TimeSettings.TYPE).orElseThrow(() -> lacking(settings, TimeSettings.TYPE));
    boolean isText = type == TimeSettings.Type.DATE_STRING || type == TimeSettings.Type.MIXED;
    if (isText != (field.field().avro().getType() == Schema.Type.STRING)) {
      throw settings.refusal(
          "%s is %s, which does not fit the type of the partition column %s"
              .formatted(TimeSettings.TYPE.key(), type, field.name()));
    }
    Optional<DateTimeZone> inputZone = zone(settings, TimeSettings.INPUT_ZONE);
    Optional<DateTimeZone> outputZone = zone(settings, TimeSettings.OUTPUT_ZONE);
    // Hudi falls back on the zone of its JVM, which only the operator knows.
    Supplier<DateTimeZone> ofWriters =
        () ->
            settings
                .writersZone()
                .map(zone -> DateTimeZone.forTimeZone(TimeZone.getTimeZone(zone)))
                .orElseThrow(() -> lacking(settings, TimeSettings.ZONE));
    this.field = field;
    this.printsFractions = settings.get(TimeSettings.OUTPUT_PATTERN).contains("S");
    this.isInteger =
        field.leaf().decimal() == null
            && Set.of(PrimitiveTypeName.INT32, PrimitiveTypeName.INT64)
                .contains(field.leaf().physical());
    this.unit =
        switch (type) {
          case EPOCHMILLISECONDS -> TimeUnit.MILLISECONDS;
          case EPOCHMICROSECONDS -> TimeUnit.MICROSECONDS;
          case SCALAR -> settings.get(TimeSettings.UNIT);
          default -> TimeUnit.SECONDS;
        };
    DateTimeFormatter printer =
        pattern(settings, TimeSettings.OUTPUT_PATTERN, settings.get(TimeSettings.OUTPUT_PATTERN));
    if (isText) {
      List<DateTimeFormatter> patterns =
          Stream.of(
                  settings
                      .get(TimeSettings.INPUT_PATTERNS)
                      .split(settings.get(TimeSettings.PATTERN_DELIMITER), -1))
              .map(text -> pattern(settings, TimeSettings.INPUT_PATTERNS, text.strip()))
              .toList();
      DateTimeFormatter any =
          new DateTimeFormatterBuilder()
              .append(
                  null,
                  patterns.stream()
                      .map(DateTimeFormatter::getParser)
                      .toArray(DateTimeParser[]::new))
              .toFormatter()
              .withLocale(Locale.ENGLISH);
      // With no zone at all, a text is printed as it was read, so any zone will do.
      this.input =
          Optional.of(
              any.withZone(
                  inputZone.orElseGet(
                      () -> outputZone.isPresent() ? ofWriters.get() : DateTimeZone.UTC)));
      this.keepsOffsets = inputZone.isEmpty() && outputZone.isEmpty();
      this.output = outputZone.map(printer::withZone).orElse(printer);
      this.ofNull =
          patterns
              .get(0)
              .withZone(inputZone.or(() -> outputZone).orElse(DateTimeZone.UTC))
              .print(NULL_TIME);
    } else {
      this.input = Optional.empty();
      this.keepsOffsets = false;
      this.output = printer.withZone(outputZone.orElseGet(ofWriters));
      this.ofNull = Long.toString(NULL_TIME);
    }
  }

  /** Throws {@link IllegalArgumentException} for a value that is no time. */
  String of(RowBatch batch, int row) {
    IndexedColumn column = batch.indexed(field.leaf().index());
    if (isInteger && column.hasValue(row)) {
      return print(unit.toMillis(column.value(row)));
    }
    String text = Objects.requireNonNullElse(field.in(batch, row), ofNull);
    if (input.isPresent()) {
      DateTime time = input.get().parseDateTime(text);
      return output.print(keepsOffsets ? withOwnOffset(text, time) : time);
    }
    return output.print(unit.toMillis(new BigDecimal(text).longValue()));
  }

  /** The rows of a stream are close in time, so most fall into the second of the row before. */
  private String print(long millis) {
    long tick = printsFractions ? millis : Math.floorDiv(millis, 1000);
    Printed printed = last;
    if (printed == null || printed.tick != tick) {
      printed = new Printed(tick, output.print(millis));
      last = printed;
    }
    return printed.folder;
  }

  private DateTime withOwnOffset(String text, DateTime time) {
    Duration offset =
        Duration.ofMillis(
            input.orElseThrow().parseLocalDateTime(text).toDateTime(DateTimeZone.UTC).getMillis()
                - time.getMillis());
    return time.withZone(DateTimeZone.forOffsetMillis(Math.toIntExact(offset.toMillis())));
  }

  private static DateTimeFormatter pattern(
      TimeSettings settings, Setting<String> setting, String text) {
    if (text.isEmpty()) {
      throw lacking(settings, setting);
    }
    try {
      return DateTimeFormat.forPattern(text).withLocale(Locale.ENGLISH);
    } catch (IllegalArgumentException malformed) {
      throw settings.refusal(
          "%s has '%s', which is no pattern of Joda-Time's (%s)"
              .formatted(setting.key(), text, malformed.getMessage()));
    }
  }

  private static Optional<DateTimeZone> zone(TimeSettings settings, Setting<String> own) {
    return Stream.of(settings.get(TimeSettings.ZONE), settings.get(own))
        .filter(id -> !id.isEmpty())
        .findFirst()
        .map(id -> DateTimeZone.forTimeZone(TimeZone.getTimeZone(id)));
  }

  private static WindrowException lacking(TimeSettings settings, Setting<?> setting) {
    return settings.refusal(
        "its key generator makes partitions from times, so set %s as its writers do"
            .formatted(setting.key()));
  }
}

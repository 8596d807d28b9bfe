package dev.windrow.testkit;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/**
 * Seeded rows with awkward values, and filters over them that Windrow and Spark both parse. Each
 * filter can also test a record, by code that shares nothing with Windrow's.
 */
public final class RandomFilters {
  public static final Schema SCHEMA =
      new Schema.Parser()
          .parse(
              """
              {"type": "record", "name": "sample", "fields": [
                {"name": "id", "type": "string"},
                {"name": "n", "type": ["null", "int"], "default": null},
                {"name": "big", "type": ["null", "long"], "default": null},
                {"name": "f", "type": ["null", "float"], "default": null},
                {"name": "d", "type": ["null", "double"], "default": null},
                {"name": "fare", "type": ["null", {"type": "bytes", "logicalType": "decimal", "precision": 20, "scale": 2}], "default": null},
                {"name": "day", "type": ["null", {"type": "int", "logicalType": "date"}], "default": null},
                {"name": "at", "type": ["null", {"type": "long", "logicalType": "timestamp-micros"}], "default": null},
                {"name": "s", "type": ["null", "string"], "default": null},
                {"name": "b", "type": ["null", "boolean"], "default": null},
                {"name": "tags", "type": ["null", {"type": "array", "items": "string"}], "default": null},
                {"name": "city", "type": ["null", "string"], "default": null}]}
              """);

  private static final List<String> COMPARED =
      List.of("id", "n", "big", "f", "d", "fare", "day", "at", "s", "b", "city");
  private static final List<String> NUMBERS = List.of("n", "big", "f", "d", "fare");
  private static final List<String> OPERATORS = List.of("=", "=", "<>", "<", "<=", ">", ">=");

  /**
   * In the order of their bytes, which is not Java's. The last are longer than a page index keeps.
   */
  private static final List<String> PREFIXES =
      List.of("", "\u0001", "A_", "a", "é", "\uFFFD", "😀", "😀" + "x".repeat(70));

  private static final List<Double> ODD_NUMBERS =
      List.of(Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  private final Random random;
  private final int rows;
  private final List<@Nullable String> cities;

  /** A filter, and its answer for a row, which is empty for SQL's null. */
  public record Condition(String sql, Function<GenericRecord, Optional<Boolean>> answer) {
    public boolean matches(GenericRecord row) {
      return answer.apply(row).orElse(false);
    }
  }

  /** A constant, and its value in the form of {@link #valueOf}. */
  private record Constant(String sql, Optional<Object> value) {}

  /** For a table of so many rows in these partitions. */
  public RandomFilters(long seed, int rows, List<@Nullable String> cities) {
    this.random = new Random(seed);
    this.rows = rows;
    this.cities = cities;
  }

  /**
   * A row whose values mostly grow with its place, so that statistics can skip some. Keys do not.
   */
  public GenericRecord row(int number, int place) {
    GenericRecord row = new GenericData.Record(SCHEMA);
    for (Schema.Field field : SCHEMA.getFields()) {
      boolean isNull = (place / 40 + field.pos()) % 9 == 0 || random.nextInt(150) == 0;
      row.put(field.pos(), isNull ? null : stored(field.name(), place + random.nextInt(5), 200));
    }
    row.put("id", stored("id", number, 1));
    row.put("city", cities.get(number % cities.size()));
    return row;
  }

  private @Nullable Object stored(String column, int place, int rarity) {
    int signed = place - rows / 2;
    double number = random.nextInt(rarity) == 0 ? pick(ODD_NUMBERS) : signed / 10.0;
    return switch (column) {
      case "id" -> "k" + Math.floorMod(place * 7919, 10_007);
      case "n" -> signed;
      case "big" -> signed * 1_000_000_007L;
      case "f" -> (float) number;
      case "d" -> number;
      case "fare" -> ByteBuffer.wrap(BigInteger.valueOf(signed * 55L).toByteArray());
      case "day" -> signed / 3;
      case "at" -> signed * 21_600_000_000L + (place % 3 == 0 ? 1 : 0);
      case "s" ->
          PREFIXES.get(Math.floorMod(place * PREFIXES.size() / rows, PREFIXES.size()))
              + (place % 50 == 0 ? "" : place);
      case "b" -> place / 100 % 2 == 0;
      case "tags" -> Collections.nCopies(Math.floorMod(place, 3), "t" + place);
      default -> pick(cities);
    };
  }

  public Condition next() {
    return condition(random.nextInt(4));
  }

  private Condition condition(int depth) {
    if (depth == 0) {
      return test(pick(COMPARED));
    }
    Condition first = condition(depth - 1);
    return switch (random.nextInt(8)) {
      case 0 -> not(first, "not (%s)".formatted(first.sql));
      case 1 ->
          new Condition(
              "(%s) is not true".formatted(first.sql), row -> Optional.of(!first.matches(row)));
      case 2, 3 -> join(first, "or", condition(random.nextInt(depth)));
      default -> join(first, "and", condition(random.nextInt(depth)));
    };
  }

  private Condition test(String column) {
    String not = random.nextInt(4) == 0 ? "not " : "";
    UnaryOperator<Condition> negation = test -> not.isEmpty() ? test : not(test, test.sql);
    Constant first = constant(column);
    Constant second = constant(column);
    switch (random.nextInt(12)) {
      case 0 -> {
        String tested = random.nextInt(4) == 0 ? "tags" : column;
        return negation.apply(
            new Condition(
                "%s is %snull".formatted(tested, not),
                row -> Optional.of(row.get(tested) == null)));
      }
      case 1, 2 -> {
        return negation.apply(
            new Condition(
                "%s %sbetween %s and %s".formatted(column, not, first.sql, second.sql),
                join(compare(column, ">=", first), "and", compare(column, "<=", second)).answer));
      }
      case 3, 4 -> {
        // Spark would compare all of a list as text if some of it were.
        if (!NUMBERS.contains(column) || !(first.sql + second.sql).contains("'")) {
          return negation.apply(
              new Condition(
                  "%s %sin (%s, %s)".formatted(column, not, first.sql, second.sql),
                  join(compare(column, "=", first), "or", compare(column, "=", second)).answer));
        }
      }
      case 5 -> {
        String pattern = pick(PREFIXES) + pick(List.of("%", "_", "%1", "1%", "%1_3%", "__%", ""));
        Pattern regex = Pattern.compile(pattern.replace("%", ".*").replace('_', '.'));
        return negation.apply(
            new Condition(
                "s %slike '%s'".formatted(not, pattern),
                row -> valueOf(row, "s").map(text -> regex.matcher((String) text).matches())));
      }
      case 6 -> {
        return new Condition(
            "%s <=> %s".formatted(column, first.sql),
            row ->
                Optional.of(
                    compare(column, "=", first)
                        .answer
                        .apply(row)
                        .orElse(first.value.isEmpty() && row.get(column) == null)));
      }
      case 7 -> {
        String left = pick(NUMBERS);
        String right = pick(NUMBERS);
        String operator = pick(OPERATORS);
        return new Condition(
            left + " " + operator + " " + right,
            row -> holds(valueOf(row, left), operator, valueOf(row, right)));
      }
      default -> {}
    }
    return compare(column, pick(OPERATORS), first);
  }

  private Constant constant(String column) {
    Object value =
        random.nextInt(40) == 0 ? null : stored(column, random.nextInt(rows + 20) - 10, 4);
    if (value == null) {
      return new Constant("null", Optional.empty());
    }
    Object plain = plain(column, value);
    if (plain instanceof Double number) {
      return new Constant(
          Double.isFinite(number)
              ? new BigDecimal(number.toString()).toPlainString() + "e0"
              : "'" + number + "'",
          Optional.of(number));
    } else if (plain instanceof BigDecimal number) {
      BigDecimal near = random.nextInt(4) == 0 ? number.add(new BigDecimal("0.005")) : number;
      return new Constant(near.toPlainString(), Optional.of(near));
    } else if (plain instanceof Instant time) {
      Instant day = time.truncatedTo(ChronoUnit.DAYS);
      return random.nextBoolean()
          ? new Constant(
              "date '%s'".formatted(LocalDate.ofInstant(day, ZoneOffset.UTC)), Optional.of(day))
          : new Constant(
              "timestamp '%s'"
                  .formatted(
                      time.atOffset(ZoneOffset.ofHours(2))
                          .format(DateTimeFormatter.ISO_OFFSET_DATE_TIME)),
              Optional.of(time));
    }
    return new Constant(
        plain instanceof String ? "'" + plain + "'" : plain.toString(), Optional.of(plain));
  }

  private static Condition compare(String column, String operator, Constant constant) {
    return new Condition(
        column + " " + operator + " " + constant.sql,
        row -> holds(valueOf(row, column), operator, constant.value));
  }

  private static Optional<Boolean> holds(
      Optional<Object> left, String operator, Optional<Object> right) {
    return left.flatMap(one -> right.map(other -> order(one, other)))
        .map(order -> operator.contains(order < 0 ? "<" : order > 0 ? ">" : "="));
  }

  private static int order(Object one, Object other) {
    if (one instanceof Double || other instanceof Double) {
      double left = ((Number) one).doubleValue();
      double right = ((Number) other).doubleValue();
      return left == right ? 0 : Double.compare(left, right);
    } else if (one instanceof BigDecimal number) {
      return number.compareTo((BigDecimal) other);
    } else if (one instanceof Instant time) {
      return time.compareTo((Instant) other);
    }
    return Arrays.compare(
        one.toString().codePoints().toArray(), other.toString().codePoints().toArray());
  }

  private static Optional<Object> valueOf(GenericRecord row, String column) {
    return Optional.ofNullable(row.get(column)).map(value -> plain(column, value));
  }

  /** A Double, BigDecimal, Instant, Boolean or String. */
  private static Object plain(String column, Object value) {
    return switch (column) {
      case "n", "big" -> BigDecimal.valueOf(((Number) value).longValue());
      case "f", "d" -> ((Number) value).doubleValue();
      case "fare" ->
          new BigDecimal(
              new BigInteger(
                  value instanceof GenericFixed fixed
                      ? fixed.bytes()
                      : ((ByteBuffer) value).array()),
              2);
      case "day" -> Instant.EPOCH.plus((Integer) value, ChronoUnit.DAYS);
      case "at" -> Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS);
      default -> value;
    };
  }

  private static Condition not(Condition other, String sql) {
    return new Condition(sql, row -> other.answer.apply(row).map(answer -> !answer));
  }

  private static Condition join(Condition one, String word, Condition other) {
    Optional<Boolean> decisive = Optional.of(word.equals("or"));
    return new Condition(
        "(%s %s %s)".formatted(one.sql, word, other.sql),
        row -> {
          Optional<Boolean> first = one.answer.apply(row);
          Optional<Boolean> second = other.answer.apply(row);
          return first.equals(decisive) || second.equals(decisive)
              ? decisive
              : first.flatMap(known -> second);
        });
  }

  private <T extends @Nullable Object> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

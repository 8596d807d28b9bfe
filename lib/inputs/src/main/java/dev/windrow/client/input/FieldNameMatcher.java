package dev.windrow.client.input;

import dev.windrow.rewrite.schema.MetaColumns;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** Finds a record's fields by the names that inputs give them. Not thread-safe. */
public final class FieldNameMatcher {
  private static final Pattern NO_NAME = Pattern.compile("[^\\p{L}\\p{Nd}_]+");
  private static final Pattern EDGES =
      Pattern.compile("^[^\\p{L}\\p{Nd}_]++|(?<=[\\p{L}\\p{Nd}_])[^\\p{L}\\p{Nd}_]++$");
  private static final int MAX_REMEMBERED = 100_000;

  private final Schema record;
  private final Map<String, Optional<Schema.Field>> byFold = new HashMap<>();
  private final Map<String, Optional<Schema.Field>> remembered = new HashMap<>();

  public FieldNameMatcher(Schema record) {
    this.record = record;
    for (Schema.Field field : record.getFields()) {
      byFold.merge(fold(field.name()), Optional.of(field), (one, other) -> Optional.empty());
    }
  }

  /** Finds the field of this name, or else the only one that differs in case and punctuation. */
  public Optional<Schema.Field> find(String name) {
    if (remembered.size() > MAX_REMEMBERED) {
      remembered.clear();
    }
    return remembered.computeIfAbsent(
        name,
        first ->
            Optional.ofNullable(record.getField(name))
                .or(() -> byFold.getOrDefault(fold(name), Optional.empty())));
  }

  /** Whether a record has the field with a dotted path. */
  static boolean has(Schema record, String path) {
    Optional<Schema> type = Optional.of(record);
    for (String name : path.split("\\.", -1)) {
      type =
          type.map(AvroTypes::withoutNull)
              .filter(parent -> parent.getType() == Schema.Type.RECORD)
              .flatMap(
                  parent ->
                      parent.getFields().stream()
                          .filter(field -> fold(field.name()).equals(fold(name)))
                          .findFirst())
              .map(Schema.Field::schema);
    }
    return type.isPresent();
  }

  /** Makes a name valid in Avro: {@code Fare (EUR)} becomes {@code Fare_EUR}. */
  public static String legal(String name) {
    String plain =
        NO_NAME
            .matcher(EDGES.matcher(Normalizer.normalize(name, Normalizer.Form.NFC)).replaceAll(""))
            .replaceAll("_");
    return plain.isEmpty() || Character.isDigit(plain.charAt(0)) ? "_" + plain : plain;
  }

  static String fold(String name) {
    return legal(name).toLowerCase(Locale.ROOT);
  }

  static boolean isMeta(String name) {
    return MetaColumns.NAMES.contains(name) || name.equals(MetaColumns.OPERATION);
  }

  /** Runs code with Avro's name validation off, since a file's columns may have any name. */
  @SuppressWarnings("deprecation") // Avro has no other way to make such a field outside its parser.
  static <T> T unchecked(Supplier<T> code) {
    NameValidator before = Schema.getNameValidator();
    Schema.setNameValidator(NameValidator.NO_VALIDATION);
    try {
      return code.get();
    } finally {
      Schema.setNameValidator(before);
    }
  }
}

package dev.windrow.table;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of partition columns that a table keeps in its paths alone. */
public final class PartitionValues {
  /** The folder name that stands for a null or empty value. */
  public static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";

  private static final Pattern ESCAPE = Pattern.compile("%([0-9A-Fa-f]{2})");

  private PartitionValues() {}

  /** The values by column, empty for null. There are none unless the table drops the columns. */
  public static Map<String, Optional<String>> dropped(Table table, String partition) {
    TableProperties properties = table.properties();
    List<String> fields = properties.partitionFields();
    if (fields.isEmpty()
        || !properties.isOn("hoodie.datasource.write.drop.partition.columns", false)) {
      return Map.of();
    }
    return spelledBy(properties, partition)
        .orElseThrow(
            () ->
                new WindrowException(
                    "Cannot tell the values of %s from the partition %s."
                        .formatted(fields, table.storage().locationOf(partition))));
  }

  /** What a path spells for each partition column, unless it has another number of folders. */
  public static Optional<Map<String, Optional<String>>> spelledBy(
      TableProperties properties, String partition) {
    List<String> fields = properties.partitionFields();
    List<String> segments =
        fields.size() == 1 ? List.of(partition) : List.of(partition.split("/", -1));
    if (segments.size() != fields.size()) {
      return Optional.empty();
    }
    Map<String, Optional<String>> values = new LinkedHashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      values.put(fields.get(i), value(properties, fields.get(i), segments.get(i)));
    }
    return Optional.of(values);
  }

  private static Optional<String> value(TableProperties properties, String field, String segment) {
    boolean isNamed =
        properties.isOn("hoodie.datasource.write.hive_style_partitioning", false)
            && segment.startsWith(field + "=");
    String text = isNamed ? segment.substring(field.length() + 1) : segment;
    if (text.equals(NULL_VALUE)) {
      return Optional.empty();
    }
    return Optional.of(
        properties.isOn("hoodie.datasource.write.partitionpath.urlencode", false)
            ? ESCAPE.matcher(text).replaceAll(escape -> unescaped(escape.group(1)))
            : text);
  }

  private static String unescaped(String hex) {
    return Matcher.quoteReplacement(Character.toString(Integer.parseInt(hex, 16)));
  }
}
